"""Reading on executors, with no text passing through the driver.

Executors put each file's entries and texts in staged files. The driver reads only the entries, and packs the texts
that are new into parts by their hashes and lengths, just as a local build would. Executors then write those parts.
"""

import os
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from knockon.kg.catalogue import ENTRIES, Entry, entries_in
from knockon.kg.parts import CHARACTERS_PER_PART, TextParts, read_table, write_table
from knockon.kg.reading import Found, Reader, Request, content_hash, read_file
from knockon.kg.spark.cluster import Cluster
from knockon.kg.spark.frames import Frame
from knockon.kg.store import Manifest
from knockon.ontology.hashing import short_hash
from knockon.ontology.progress import Progress
from knockon.ontology.records import Skipped

BYTES_PER_TASK, LEAST_BYTES_OF_A_FILE = 4_000_000, 20_000
STAGED = pa.schema(
    [*map(ENTRIES.field, Entry.__slots__), ("request", pa.int64()), ("characters", pa.int64()), ("text", pa.string())]
)
Numbered = list[tuple[int, Request]]


class StagedParts(TextParts):
    """Packs the names of staged files in place of texts, and leaves the writing to `gather`."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder, manifest)
        self._planned: list[tuple[Path, dict[str, str]]] = []

    def add_staged(self, text_hash: str, staged: str, characters: int) -> None:
        self._pack(text_hash, staged, characters)

    def gather(self, cluster: Cluster, progress: Progress) -> None:
        self._flush()
        cluster.run(_gather, [(plan, 1) for plan in self._planned], "Storing texts", progress)
        self._planned = []

    def _write(self, path: Path, by_hash: dict[str, str]) -> None:
        self._planned.append((path, by_hash))


class SparkReader(Reader):
    """Reads files, or else the one `frame`."""

    def __init__(self, cluster: Cluster, texts: StagedParts, frame: Frame | None) -> None:
        self._cluster, self._texts, self._frame = cluster, texts, frame
        self._pieces = frame.save(cluster.scratch) if frame else {}

    def content_hashes(self, files: Sequence[Path], progress: Progress) -> list[str]:
        paths = list(self._pieces if self._frame else files)
        tasks = [(paths[run], size) for run, size in _runs(paths)]
        hashes = [one for some in self._cluster.results(_hashes, tasks, "Checking files", progress) for one in some]
        return [short_hash(self._frame.columns, *hashes)] if self._frame else hashes

    def read(self, requests: Sequence[Request], progress: Progress) -> Iterator[Found]:
        if not (requests and (frame := self._frame)):
            return iter(self._read_all(requests, progress))
        pieces = [replace(requests[0], path=piece, columns=frame.columns) for piece in self._pieces]
        found = zip(self._read_all(pieces, progress), self._pieces.values(), strict=True)
        whole = [frame.skipped(one, before) if isinstance(one, Skipped) else one for of, before in found for one in of]
        return iter([whole])

    def _read_all(self, requests: Sequence[Request], progress: Progress) -> list[list[Entry | Skipped]]:
        numbered, found = list(enumerate(requests)), list[list[Entry | Skipped]]([] for _ in requests)
        tasks = [(numbered[run], size) for run, size in _runs([request.path for request in requests])]
        results = self._cluster.results(partial(_stage, self._cluster.scratch), tasks, "Reading files", progress)
        for staged, skipped in results:
            for number, one in skipped:
                found[number].append(one)
            for path in staged:
                table = read_table(Path(path), [name for name in STAGED.names if name != "text"])
                columns = entries_in(table), table["request"].to_pylist(), table["characters"].to_pylist()
                for entry, number, characters in zip(*columns, strict=True):
                    found[number].append(entry)
                    self._texts.add_staged(entry.text_hash, path, characters)
        self._texts.gather(self._cluster, progress)
        return found


def _runs(paths: Sequence[Path]) -> Iterator[tuple[slice, int]]:
    """Neighbouring files that make one task, and its size."""
    first = size = 0
    for end, path in enumerate(paths, 1):
        size += max(LEAST_BYTES_OF_A_FILE, os.path.getsize(path) if os.path.isfile(path) else 0)  # noqa: PTH113, PTH202
        if size >= BYTES_PER_TASK or end == len(paths):
            yield slice(first, end), size
            first, size = end, 0


def _hashes(paths: list[Path]) -> list[str]:
    return list(map(content_hash, paths))


def _stage(scratch: Path, requests: Numbered) -> tuple[list[str], list[tuple[int, Skipped]]]:
    """Each attempt writes files of its own, and only those of the attempt that Spark takes are used."""
    staged: list[str] = []
    rows: list[dict[str, Any]] = []
    skipped, characters = [], 0

    def flush() -> None:
        staged.append(str(scratch / f"{uuid.uuid4().hex}.parquet"))
        write_table(pa.Table.from_pylist(rows, STAGED), Path(staged[-1]))
        rows.clear()

    for number, request in requests:
        for item in read_file(request):
            if isinstance(item, Skipped):
                skipped.append((number, item))
                continue
            entry, text = item
            rows.append(entry.row() | {"request": number, "characters": len(text), "text": text})
            if (characters := characters + len(text)) >= CHARACTERS_PER_PART:
                flush()
                characters = 0
    if rows:
        flush()
    return staged, skipped


def _gather(plan: tuple[Path, dict[str, str]]) -> None:
    path, staged_in = plan
    tables = (read_table(Path(staged), ["text_hash", "text"]) for staged in dict.fromkeys(staged_in.values()))
    wanted = pa.array(list(staged_in))
    table = pa.concat_tables(table.filter(pc.is_in(table["text_hash"], wanted)) for table in tables)
    write_table(table.take(pc.index_in(wanted, table["text_hash"].combine_chunks())), path)
