"""The bulk of the record: texts, and the mentions found in them.

Both are keyed by the text's hash and know nothing of files, so a document that is moved, renamed, retitled or
copied costs no model time. Parts that an interrupted build finished are picked up by the next.
"""

import os
import uuid
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knockon.extraction.extractor import Extractor
from knockon.kg.store import PARTS, UNFINISHED, Manifest
from knockon.kg.workers import Workers
from knockon.ontology.concepts import phrase_text
from knockon.ontology.errors import KnockonError
from knockon.ontology.hashing import short_hash
from knockon.ontology.progress import Progress
from knockon.ontology.records import Statement

CHARACTERS_PER_PART = 400_000  # a few seconds of one core
PARTS_OF_ONE_SIZE = 4000  # then they grow, since a reader maps every part and Linux allows a process 65,530 maps

STATEMENTS = pa.schema(
    [(name, pa.string()) for name in ("text_hash", "sentence", "cause", "effect", "cue", "relation", "stance")]
    + [(name, pa.int64()) for name in ("sentence_start", "cause_start", "cause_end", "effect_start", "effect_end")]
    + [("confidence", pa.float64())]
)


def texts_path(folder: Path, part: str) -> Path:
    return folder / PARTS / f"{part}.texts.parquet"


def mentions_path(folder: Path, part: str, signature: str) -> Path:
    return folder / PARTS / f"{part}.{signature}.parquet"


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            return file.read(columns, use_threads=False)
    except (OSError, pa.ArrowInvalid) as error:
        raise KnockonError(f"{path} is missing or damaged; restore it, or build the graph in a new folder.") from error


def write_table(table: pa.Table, path: Path) -> None:
    """The file appears whole. Each writer has a draft of its own, since Spark may run one task twice at once."""
    draft = path.with_name(f"{path.name}.{uuid.uuid4().hex}{UNFINISHED}")
    try:
        with draft.open("wb") as file:
            pq.write_table(table, file, compression="zstd", write_statistics=False)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def extract_part(texts: Path, mentions: Path, extractor: Extractor) -> None:
    """The unit of work of every build: one part's texts to its mentions."""
    table = read_table(texts)
    found = zip(table["text_hash"].to_pylist(), extractor.statements(table["text"].to_pylist()), strict=True)
    rows = [statement_row(text_hash, statement) for text_hash, statements in found for statement in statements]
    write_table(pa.Table.from_pylist(rows, STATEMENTS), mentions)


def statement_row(text_hash: str, statement: Statement) -> dict[str, object]:
    row = vars(statement) | {"text_hash": text_hash}
    for role, span in (("cause", statement.cause), ("effect", statement.effect)):
        row |= {role: phrase_text(span.text), f"{role}_start": span.start, f"{role}_end": span.end}
    return row


class TextParts:
    """The text parts of a folder that is being written: each text is in exactly one."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder = folder
        self._waiting: dict[str, str] = {}
        self._waiting_characters = 0
        self.part_of: dict[str, str] = {}
        self._texts_of: dict[str, list[str]] = {}
        on_disk = sorted(path.name.partition(".")[0] for path in (folder / PARTS).glob("[!.]*.texts.parquet"))
        for part in dict.fromkeys(manifest.parts + on_disk):
            hashes = read_table(texts_path(folder, part), ["text_hash"])["text_hash"].to_pylist()
            if self.part_of.keys().isdisjoint(hashes):
                self._note(part, hashes)

    def add(self, text_hash: str, text: str) -> None:
        self._pack(text_hash, text, len(text))

    def holding(self, wanted: set[str], signature: str, workers: Workers, progress: Progress) -> list[str]:
        """The parts that hold the wanted texts and no others, rewritten where they must be."""
        self._flush()
        parts, reduced = [], []
        for part, hashes in list(self._texts_of.items()):
            kept = [text_hash for text_hash in hashes if text_hash in wanted]
            if len(kept) == len(hashes):
                parts.append(part)
            elif kept:
                parts.append(short_hash(*kept))
                self._note(parts[-1], kept)
                reduced.append(((part, kept), 1))
        workers.run(partial(_reduce, self._folder, signature), reduced, "Taking texts out", progress)
        return parts

    def _pack(self, text_hash: str, content: str, characters: int) -> None:
        if text_hash not in self.part_of and text_hash not in self._waiting:
            self._waiting[text_hash] = content
            self._waiting_characters += characters
            if self._waiting_characters >= CHARACTERS_PER_PART * (1 + len(self._texts_of) // PARTS_OF_ONE_SIZE):
                self._flush()

    def _flush(self) -> None:
        if hashes := list(self._waiting):
            name = short_hash(*hashes)
            self._write(texts_path(self._folder, name), self._waiting)
            self._note(name, hashes)
            self._waiting, self._waiting_characters = {}, 0

    def _write(self, path: Path, by_hash: dict[str, str]) -> None:
        write_table(pa.table({"text_hash": list(by_hash), "text": list(by_hash.values())}), path)

    def _note(self, part: str, hashes: list[str]) -> None:
        self._texts_of[part] = hashes
        self.part_of |= dict.fromkeys(hashes, part)


def _reduce(folder: Path, signature: str, task: tuple[str, list[str]]) -> None:
    part, kept = task
    name = short_hash(*kept)
    for old, new in (
        (mentions_path(folder, part, signature), mentions_path(folder, name, signature)),
        (texts_path(folder, part), texts_path(folder, name)),
    ):
        if old.exists():
            table = read_table(old)
            write_table(table.filter(pc.is_in(table["text_hash"], pa.array(kept))), new)
