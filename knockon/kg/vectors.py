"""Each concept's vector: embedded once, and carried from version to version."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knockon.extraction.embedder import DIMENSIONS, Embedder, embedder
from knockon.kg.arrow_files import mapped, read_arrow
from knockon.kg.parts import read_table, write_table
from knockon.kg.store import PARTS
from knockon.kg.workers import Workers
from knockon.ontology.hashing import short_hash
from knockon.ontology.progress import Progress

VECTORS = "vectors.float16"
NAMES_PER_PART = 4000
ROWS_PER_WRITE = 100_000


def read_vectors(version: Path) -> NDArray[np.float16]:
    return np.frombuffer(mapped(version / VECTORS), np.float16).reshape(-1, DIMENSIONS)


class StoredVectors:
    """For a pass over all of them. The file is mapped afresh for each block, so that none stays in memory."""

    def __init__(self, version: Path) -> None:
        self._version = version

    def __len__(self) -> int:
        return len(read_vectors(self._version))

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> NDArray[np.float16]:
        return read_vectors(self._version)[rows]


def embedder_hash() -> str:
    return _hash_of(embedder())


@cache
def _hash_of(loaded: Embedder) -> str:
    return loaded.hash()


def embed_part(names: list[str], path: Path, model: Embedder) -> None:
    """The unit of work of embedding. Its file lasts until the build commits, so that a rerun need not repeat it."""
    write_table(pa.table({"vectors": [model.embed(names).astype(np.float16).tobytes()]}), path)


def write_vectors(version: Path, previous: Path | None, workers: Workers, progress: Progress) -> NDArray[np.int32]:
    """Returns each concept's row in the `previous` version, or -1."""
    known = _names(previous).combine_chunks() if previous else pa.array([], pa.string())
    old_rows = pc.index_in(_names(version), known).fill_null(-1).to_numpy()
    new_rows = np.flatnonzero(old_rows < 0).astype(np.int32)
    parts = []
    for first in range(0, len(new_rows), NAMES_PER_PART):
        rows = new_rows[first : first + NAMES_PER_PART]
        name = short_hash(embedder_hash(), *_names_at(version, rows))
        parts.append((rows, version.parent / PARTS / f"{name}.vectors.parquet"))
    if tasks := [((rows, path), len(rows)) for rows, path in parts if not path.exists()]:
        embed = partial(_embed_rows, version, workers.embedder(embedder_hash()))
        workers.run(embed, tasks, "Embedding concepts", progress)

    new = (vector for _, path in parts for vector in _read_part(path))
    with (version / VECTORS).open("wb") as file:
        for first in range(0, len(old_rows), ROWS_PER_WRITE):
            rows = old_rows[first : first + ROWS_PER_WRITE]
            block = np.empty((len(rows), DIMENSIONS), np.float16)
            if previous:
                block[rows >= 0] = StoredVectors(previous)[rows[rows >= 0]]
            for row in np.flatnonzero(rows < 0):
                block[row] = next(new)
            file.write(block.data)
    return old_rows


def _names(version: Path) -> pa.ChunkedArray:
    return read_arrow(version / "concepts.arrow")["name"]


def _names_at(version: Path, rows: NDArray[np.int32]) -> list[str]:
    """The rows ascend. Sliced first, since `take` would join all of the column's chunks."""
    return _names(version)[rows[0] : rows[-1] + 1].take(rows - rows[0]).to_pylist()


def _embed_rows(version: Path, model: Callable[[], Embedder], part: tuple[NDArray[np.int32], Path]) -> None:
    rows, path = part
    embed_part(_names_at(version, rows), path, model())


def _read_part(path: Path) -> NDArray[np.float16]:
    return np.frombuffer(read_table(path)["vectors"][0].as_py(), np.float16).reshape(-1, DIMENSIONS)
