"""Which documents a graph holds and which files they came from. The only place with absolute paths."""

import datetime
import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from knockon.extraction.readers.screening import storable
from knockon.kg.parts import read_table, write_table
from knockon.ontology.hashing import short_hash
from knockon.ontology.records import Document, Skipped, Span

FRAMES = Path("dataframe:")  # a Spark DataFrame stands in the catalogue as a file in this folder
ROWS_AT_ONCE = 10_000  # as dictionaries, rows take far more memory than as entries or in a table
ENTRIES = pa.schema(
    [("path", pa.binary())]  # a file's name need not be valid text
    + [(name, pa.string()) for name in ("file", "key", "part", "id", "text_hash", "title", "url", "source")]
    + [("date", pa.date32()), ("meta", pa.map_(pa.string(), pa.string())), ("pages", pa.list_(pa.int64()))]
    + [("added", pa.timestamp("s")), ("gone", pa.bool_())]
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A document less its text. Two entries are equal when a file says the same of them."""

    id: str
    text_hash: str
    title: str | None
    url: str | None
    source: str | None
    date: datetime.date | None
    meta: tuple[tuple[str, str], ...]
    pages: tuple[int, ...]
    added: datetime.datetime = field(compare=False)
    gone: bool = field(default=False, compare=False)  # no longer in its file, and kept until a prune

    @classmethod
    def of(cls, document: Document, added: datetime.datetime) -> "Entry":
        described = document.title, document.url, document.source, document.date
        meta = tuple(sorted(document.meta.items()))
        return cls(document.id, short_hash(document.text), *described, meta, tuple(document.pages), added)

    def row(self) -> dict[str, Any]:
        return {slot: getattr(self, slot) for slot in self.__slots__}


@dataclass
class File:
    """A file as it was last read."""

    content_hash: str = ""
    settled: bool = False  # the entries are all that reading it again would give
    columns: dict[str, str | bool | None] = field(default_factory=dict)  # as the user named them
    described: dict[str, Any] = field(default_factory=dict)  # its row of a --meta table
    is_meta_table: bool = False  # it was given as --meta, and so holds no documents
    skipped: list[Skipped] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)


Catalogue = dict[str, File]  # by absolute path


def is_there(path: str | Path) -> bool:
    """Only what is known to be absent is not: a file in a folder that cannot be opened has not gone."""
    if Path(path).parent == FRAMES:
        return True
    try:
        Path(path).stat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True


def document_key(file_name: str, document_id: str, text_hash: str, earlier: int = 0) -> str:
    """The same wherever the file lies. `earlier` counts the documents before it that are alike in all three."""
    return short_hash(file_name, document_id, text_hash, earlier)


def mention_id(key: str, cause: Span, effect: Span) -> str:
    """The one that sql/mentions.sql gives it in the document with this key."""
    return hashlib.sha256(f"{key}:{cause.start}:{cause.end}:{effect.start}:{effect.end}".encode()).hexdigest()[:16]


def read_catalogue(version: Path) -> Catalogue:
    catalogue = {}
    for row in read_table(version / "files.parquet").to_pylist():
        state = json.loads(row["state"])
        skipped = [Skipped(**one) for one in state["skipped"]]
        catalogue[os.fsdecode(row["path"])] = File(**state | {"skipped": skipped})
    table = read_table(version / "documents.parquet")
    for path, entry in zip(table["path"].to_pylist(), entries_in(table), strict=True):
        catalogue[os.fsdecode(path)].entries.append(entry)
    return catalogue


def entries_in(table: pa.Table) -> Iterator[Entry]:
    for batch in table.select(Entry.__slots__).to_batches(ROWS_AT_ONCE):
        shared: dict[Any, Any] = {}  # neighbours have much of their meta in common
        for row in batch.to_pylist():
            meta = tuple(shared.setdefault(item, item) for item in row["meta"])
            yield Entry(**row | {"meta": meta, "pages": tuple(row["pages"])})


def write_catalogue(catalogue: Catalogue, part_of: dict[str, str], version: Path) -> None:
    states = [
        json.dumps(vars(file) | {"skipped": [asdict(skipped) for skipped in file.skipped], "entries": []})
        for file in catalogue.values()
    ]
    paths = pa.array(map(os.fsencode, catalogue), pa.binary())
    write_table(pa.table({"path": paths, "state": pa.array(states, pa.string())}), version / "files.parquet")
    rows, tables = _rows(catalogue, part_of), [ENTRIES.empty_table()]
    while some := list(islice(rows, ROWS_AT_ONCE)):
        tables.append(pa.Table.from_pylist(some, ENTRIES))
    write_table(pa.concat_tables(tables), version / "documents.parquet")


def _rows(catalogue: Catalogue, part_of: dict[str, str]) -> Iterator[dict[str, Any]]:
    alike: Counter[tuple[str, str, str]] = Counter()
    for path, file in sorted(catalogue.items()):
        name = Path(path).name
        for entry in file.entries:
            identity = name, entry.id, entry.text_hash
            placed = {"path": os.fsencode(path), "file": storable(name), "part": part_of[entry.text_hash]}
            yield entry.row() | placed | {"key": document_key(*identity, alike[identity])}
            alike[identity] += 1
