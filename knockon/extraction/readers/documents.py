"""One file's documents, whatever its format."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from knockon.extraction.readers.columns import Columns, likely_names
from knockon.extraction.readers.json_rows import json_rows
from knockon.extraction.readers.limits import Refused
from knockon.extraction.readers.markdown import read_markdown
from knockon.extraction.readers.parquet import parquet_rows
from knockon.extraction.readers.rows import content_id, row_documents
from knockon.extraction.readers.screening import check_text, storable
from knockon.extraction.readers.streams import extension, read_lines, read_text, refusing_failures
from knockon.extraction.readers.tables import Row, read_sheets
from knockon.extraction.reserved import STANDARD_INPUT
from knockon.ontology.records import Document, Skipped


# These three wait to import their libraries until a file needs them.
def _pdf(path: Path, _: Columns) -> Document:
    from knockon.extraction.readers.pdf.document import read_pdf

    return read_pdf(path)


def _word(path: Path, _: Columns) -> Document:
    from knockon.extraction.readers.word import read_word

    return read_word(path)


def _web_page(path: Path, columns: Columns) -> Document:
    from knockon.extraction.readers.web_page import read_web_page

    return read_web_page(path, columns.day_first)


_ONE_DOCUMENT: dict[str, Callable[[Path, Columns], Document]] = {
    ".txt": lambda path, _: Document("", read_text(path)),
    ".md": lambda path, columns: read_markdown(read_text(path), columns.day_first),
    ".html": _web_page,
    ".docx": _word,
    ".pdf": _pdf,
}
_SHEETS_OF_ROWS: dict[str, Callable[[Path, Columns], Iterator[Iterator[Row]]]] = {
    ".jsonl": lambda path, columns: iter([json_rows(path, columns)]),
    ".parquet": lambda path, _: iter([parquet_rows(path)]),
    ".csv": lambda path, columns: read_sheets(path, likely_names(columns)),
}
_READ_ALIKE = {
    ".text": ".txt",
    ".markdown": ".md",
    ".htm": ".html",
    ".xhtml": ".html",
    ".json": ".jsonl",
    ".ndjson": ".jsonl",
    ".tsv": ".csv",
    ".xlsx": ".csv",
    ".xlsm": ".csv",
}


def read_documents(path: Path, columns: Columns = Columns()) -> Iterator[Document | Skipped]:  # noqa: B008
    """Stream a file's documents. Bad content never raises: it is `Skipped`, with no row if the whole file is."""
    try:
        with refusing_failures(path):
            items = _standard_input(columns) if str(path) == STANDARD_INPUT else _file(path, columns, _folder(path))
            yield next(items, None) or Skipped(str(path), "no text", f"{path.name} holds no text.")
            yield from items
    except Refused as refusal:
        yield Skipped(str(path), refusal.reason, refusal.detail)


def unsupported(path: Path) -> Skipped | None:
    kind = _format(path)
    if kind in _ONE_DOCUMENT or kind in _SHEETS_OF_ROWS:
        return None
    formats = "PDF, HTML, DOCX, CSV, TSV, XLSX, JSON, JSON Lines, Parquet, Markdown or .txt"
    return Skipped(str(path), "unsupported type", f"To have {path.name} read, save it as {formats}.")


def is_table(path: Path) -> bool:
    return _format(path) in _SHEETS_OF_ROWS


def _format(path: Path) -> str:
    found = extension(path)
    return _READ_ALIKE.get(found, found)


def _folder(path: Path) -> dict[str, str]:
    name = (path if path.is_absolute() else path.resolve()).parent.name
    return {"folder": storable(name)} if name else {}


def _file(path: Path, columns: Columns, meta: dict[str, str]) -> Iterator[Document | Skipped]:
    kind = _format(path)
    if kind in _SHEETS_OF_ROWS:
        yield from row_documents(lambda: _SHEETS_OF_ROWS[kind](path, columns), path, columns, meta)
    elif skipped := unsupported(path):
        yield skipped
    else:
        found = _ONE_DOCUMENT[kind](path, columns)
        check_text(found.text, path.name)
        title = found.title and storable(found.title)
        yield replace(found, id=storable(path.name), text=storable(found.text), title=title, meta=meta)


def _standard_input(columns: Columns) -> Iterator[Document | Skipped]:
    """Read through a file, since settling the order of day and month may take a second pass."""
    with tempfile.TemporaryDirectory(prefix="knockon-") as folder:
        path = Path(folder, "stdin.txt")
        with path.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        start = "".join("".join(line[:20].split()) for line in islice(filter(str.strip, read_lines(path)), 2))
        if is_json := start.startswith(('{"', "[{")):
            path = path.rename(path.with_suffix(".jsonl"))
        for item in _file(path, columns, {}):
            if isinstance(item, Skipped):
                yield replace(item, file=STANDARD_INPUT)
            else:  # the stream has no name, and the next one must not replace this one
                yield item if is_json else replace(item, id=content_id(item.text))
