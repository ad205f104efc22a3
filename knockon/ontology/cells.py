"""Text for a spreadsheet's cells."""


def safe_cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return "'" + text if text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@")) else text
