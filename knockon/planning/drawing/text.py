"""How much room text needs, with no font at hand."""

import unicodedata

FONT_SIZE, LINE_HEIGHT = 14, 17
MOST_LINES = 6


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A little more than Arial or Helvetica takes."""
    return size * sum(map(_width, text))


def wrapped(text: str, width: float, size: float = FONT_SIZE, most: int = MOST_LINES) -> tuple[str, ...]:
    lines = [""]
    for word in text.split():
        if lines[-1]:
            fits = text_width(f"{lines[-1]} {word}", size) <= width
            lines[-1:] = [f"{lines[-1]} "] if fits else [lines[-1], ""]
        for character in word:
            if text_width(lines[-1] + character, size) > 1.25 * width:
                lines.append("")
            lines[-1] += character
        if len(lines) > most:
            return (*lines[: most - 1], lines[most - 1][:-1] + "…")
    return tuple(lines)


def _width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if character in "mwMW@%…→" or unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in "ijlftrI.,:;'!|()- ":
        return 0.34
    return 0.75 if character.isupper() else 0.58 if character.isascii() else 0.66
