"""The table given with --meta: titles, dates, urls and tags by file name."""

import datetime
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from knockon.extraction.readers.columns import USUAL_NAMES
from knockon.extraction.readers.dates import date_reader
from knockon.extraction.readers.screening import storable
from knockon.extraction.readers.tables import read_table
from knockon.ontology.errors import Unreadable, UsageError
from knockon.ontology.records import Document

_FILE_COLUMN = "file|filename|path|filepath|name|document|id"
_FIELDS = ("title", "date", "url", "source")


@dataclass(frozen=True)
class FileMeta:
    title: str
    date: datetime.date | None
    url: str
    source: str
    tags: dict[str, str]


MetaTable = dict[tuple[str, ...], FileMeta]  # by the last parts of a file's path, in lower case


def read_meta(path: Path, day_first: bool | None = None) -> MetaTable:
    table: MetaTable = {}
    try:
        rows = list(read_table(path, [_FILE_COLUMN], [USUAL_NAMES[field].replace(" ", "|") for field in _FIELDS]))
        read_date = date_reader(day_first, lambda: (row.cells["date"] for row in rows))
        for row in rows:
            cells = {storable(name): storable(cell) for name, cell in row.cells.items()}
            file, title, date, url, source = (cells.pop(name) for name in ("file", *_FIELDS))
            where = f"Line {row.line} of {path.name}"
            try:
                entry = FileMeta(title, read_date(date), url, source, {k: v for k, v in cells.items() if k and v})
            except ValueError:
                raise UsageError(f"{where} has the date {date!r}: write it like 2024-03-31.") from None
            if file and table.setdefault(_parts(file), entry) != entry:
                raise UsageError(f"{where} describes {file} a second time: keep one row, or write folder/name.")
    except Unreadable as error:
        raise UsageError(str(error)) from error
    return table


def meta_for(path: Path, table: MetaTable) -> FileMeta | None:
    parts = _parts(str(path))
    endings = [parts[start:] for start in range(len(parts))] + [_parts(path.stem)]
    return next((table[ending] for ending in endings if ending in table), None)


def with_meta(document: Document, path: Path, entry: FileMeta | None) -> Document:
    """The table outranks what a file says of itself, but for a row of a file it only fills gaps."""
    if entry is None:
        return document
    is_row = document.id != path.name
    fields = {
        name: value for name in _FIELDS if (value := getattr(entry, name)) and not (is_row and getattr(document, name))
    }
    return replace(document, **fields, meta=entry.tags | document.meta if is_row else document.meta | entry.tags)


def _parts(path: str) -> tuple[str, ...]:
    parts = unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
