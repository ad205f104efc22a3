"""Each concept's vector: embedded once, and carried from version to version."""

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
from knockon.kg.workers import run_all
from knockon.ontology.hashing import short_hash
from knockon.ontology.progress import Progress

VECTORS = "vectors.float16"
NAMES_PER_PART = 4000
ROWS_PER_WRITE = 100_000


def read_vectors(version: Path) -> NDArray[np.float16]:
    return np.frombuffer(mapped(version / VECTORS), np.float16).reshape(-1, DIMENSIONS)


def embedder_hash() -> str:
    return _hash_of(embedder())


@cache
def _hash_of(loaded: Embedder) -> str:
    return loaded.hash()


def embed_part(names: list[str], path: Path) -> None:
    """The unit of work of embedding. Its file lasts until the build commits, so that a rerun need not repeat it."""
    vectors = embedder().embed(names).astype(np.float16)
    write_table(pa.table({"vectors": [vectors.tobytes()]}), path)


def write_vectors(version: Path, previous: Path | None, workers: int | None, progress: Progress) -> None:
    names = read_arrow(version / "concepts.arrow")["name"]
    known = read_arrow(previous / "concepts.arrow")["name"].combine_chunks() if previous else pa.array([], pa.string())
    old_rows = pc.index_in(names, known).fill_null(-1).to_numpy()
    new_rows = np.flatnonzero(old_rows < 0)
    parts = []
    for first in range(0, len(new_rows), NAMES_PER_PART):
        rows = new_rows[first : first + NAMES_PER_PART]
        name = short_hash(embedder_hash(), *names.take(rows).to_pylist())
        parts.append((rows, version.parent / PARTS / f"{name}.vectors.parquet"))
    tasks = [((rows, path), len(rows)) for rows, path in parts if not path.exists()]
    run_all(partial(_embed_rows, names), tasks, workers, "Embedding concepts", progress)

    old = read_vectors(previous) if previous else np.empty((0, DIMENSIONS), np.float16)
    new = (vector for _, path in parts for vector in _read_part(path))
    with (version / VECTORS).open("wb") as file:
        for first in range(0, len(names), ROWS_PER_WRITE):
            rows = old_rows[first : first + ROWS_PER_WRITE]
            block = np.empty((len(rows), DIMENSIONS), np.float16)
            block[rows >= 0] = old[rows[rows >= 0]]
            for row in np.flatnonzero(rows < 0):
                block[row] = next(new)
            file.write(block.data)


def _embed_rows(names: pa.ChunkedArray, part: tuple[NDArray[np.intp], Path]) -> None:
    rows, path = part
    embed_part(names.take(rows).to_pylist(), path)


def _read_part(path: Path) -> NDArray[np.float16]:
    return np.frombuffer(read_table(path)["vectors"][0].as_py(), np.float16).reshape(-1, DIMENSIONS)
