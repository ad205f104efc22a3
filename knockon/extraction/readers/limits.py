"""How large input may be, and the error that refuses input."""

from pathlib import Path

from knockon.ontology.errors import Unreadable

MB = 1_000_000
LARGEST_DOCUMENT = 100 * MB  # a text, Markdown or HTML file, or one line of a file of rows
LARGEST_LOADED = 250 * MB  # formats that are held in memory whole: PDF, DOCX, XLSX, JSON
LARGEST_STREAMED = 50_000 * MB  # JSON Lines, CSV, Parquet
MOST_PAGES = 10_000
LARGEST_EXPANSION = 100  # prose packs to a tenth at best


class Refused(Unreadable):
    """Unreadable, with the few words that a summary counts it under."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return self.detail


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Refused("too large", f"{what} is over the limit of {limit // MB:,} MB: split it into smaller ones.")


def check_unpacked_size(path: Path, unpacked: int, limit: int) -> None:
    """A packed file may grow to the size of one document however well it packs, and past that only as prose does."""
    check_size(unpacked, limit, f"Unpacked, {path.name}")
    if unpacked > max(LARGEST_DOCUMENT, LARGEST_EXPANSION * path.stat().st_size):
        raise Refused(
            "too large",
            f"{path.name} unpacks to over {LARGEST_EXPANSION} times its size: save it unpacked or in parts.",
        )
