"""Rows of any format as documents."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from knockon.extraction.readers.columns import Columns, roles, with_text_column
from knockon.extraction.readers.dates import DateReader, date_reader
from knockon.extraction.readers.limits import Refused
from knockon.extraction.readers.screening import check_text, storable
from knockon.extraction.readers.tables import Row
from knockon.ontology.records import Document, Skipped

_HEAD_ROWS = 200  # columns are chosen by these
_HEAD_CHARACTERS = 20_000_000

Sheets = Callable[[], Iterator[Iterator[Row]]]  # can be called again, to scan the dates


def row_documents(sheets: Sheets, path: Path, columns: Columns, meta: dict[str, str]) -> Iterator[Document | Skipped]:
    def date_column() -> Iterator[str]:
        for row in chain.from_iterable(sheets()):
            yield row.cells.get(roles(tuple(row.cells), columns).get("date", "date"), "")

    read_date = date_reader(columns.day_first, date_column)
    content_ids: set[str] = set()
    for rows in sheets():
        head = _head(rows)
        chosen = with_text_column(columns, head, path) if any(row.cells for row in head) else columns
        if head and all(row.fault for row in head) and len(head) == _HEAD_ROWS:
            raise Refused("corrupt", f"No row of {path.name} can be read. Row {head[0].line}: {head[0].fault}")
        for row in chain(head, rows):
            for item in _read_row(row, chosen, read_date, str(path), meta):
                yield _with_content_id(item, content_ids) if isinstance(item, Document) and not item.id else item


def _head(rows: Iterator[Row]) -> list[Row]:
    head, characters = [], 0
    for row in islice(rows, _HEAD_ROWS):
        head.append(row)
        characters += sum(map(len, row.cells.values()))
        if characters > _HEAD_CHARACTERS:
            break
    return head


def _read_row(
    row: Row, columns: Columns, read_date: DateReader, file: str, file_meta: dict[str, str]
) -> Iterator[Document | Skipped]:
    if row.fault:
        yield Skipped(file, "bad row", row.fault, row.line)
        return
    names = roles(tuple(row.cells), columns)
    cells = {role: storable(row.cells[name]) for role, name in names.items()}
    text = cells.pop("text", "")
    try:
        check_text(text, f"Its {columns.text!r}")
    except Refused as refusal:
        yield Skipped(file, refusal.reason, refusal.detail, row.line)
        return
    fields = {role: cell.strip() or None for role, cell in cells.items()}
    meta = file_meta | {
        storable(name): storable(value)
        for name, cell in row.cells.items()
        if name and name not in names.values() and (value := cell.strip())
    }
    date = None
    try:
        date = read_date(written) if (written := fields.get("date")) else None
    except ValueError:
        detail = f"The text was read, but not its date {cells['date'][:40]!r}: write it like 2024-03-31."
        yield Skipped(file, "date not understood", detail, row.line)
    yield Document(
        fields.get("id") or "", text, fields.get("title"), date, fields.get("url"), fields.get("source"), meta
    )


def _with_content_id(document: Document, taken: set[str]) -> Document:
    """Other columns count only where they alone tell rows apart, so that adding or renumbering one changes no id."""
    digest = content_id(document.text, document.title, document.date, document.url)
    if digest in taken:
        others = sorted(item for item in document.meta.items() if item[0] != "folder")
        digest = content_id(digest, document.source, others)
    taken.add(digest)
    return replace(document, id=digest)


def content_id(*content: object) -> str:
    return hashlib.blake2b("\0".join(map(str, content)).encode(), digest_size=8).hexdigest()
