"""Which concepts lie near a vector. An index only proposes them: cosines come from the stored vectors."""

import math
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from knockon.extraction.embedder import DIMENSIONS

INDEX = "index.faiss"
EXACT_UP_TO = 20_000  # concepts
TRAINING_PER_CELL = 40
CELL_TOLERANCE = 0.15
PROBED_CELLS = 32
ROWS_PER_ADD = 100_000


def write_index(version: Path, vectors: NDArray[np.float16], previous: Path | None = None) -> None:
    """The cells of the `previous` version's index are refilled while their number still suits the graph."""
    if len(vectors) <= EXACT_UP_TO:
        return
    import faiss

    cells, index = int(1.5 * math.sqrt(len(vectors))), None
    if previous and (previous / INDEX).exists():
        with (previous / INDEX).open("rb") as stored:
            index = faiss.read_index(faiss.PyCallbackIOReader(stored.read))
        index.reset()
    if index is None or abs(index.nlist - cells) > cells * CELL_TOLERANCE:
        index = faiss.index_factory(DIMENSIONS, f"IVF{cells},SQ8", faiss.METRIC_INNER_PRODUCT)
        index.by_residual = False
        index.cp.niter = 6
        sample = np.linspace(0, len(vectors) - 1, cells * TRAINING_PER_CELL, dtype=int)
        index.train(vectors[sample].astype(np.float32))
    for first in range(0, len(vectors), ROWS_PER_ADD):
        index.add(vectors[first : first + ROWS_PER_ADD].astype(np.float32))
    with (version / INDEX).open("wb") as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))


class VectorIndex:
    def __init__(self, vectors: NDArray[np.float16], stored: pa.Buffer | None) -> None:
        self._exact = vectors.astype(np.float32) if stored is None else None
        if stored is not None:
            import faiss

            self._bytes = np.frombuffer(stored, np.uint8)
            self._index = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(self._bytes), len(self._bytes)))
            self._index.nprobe = PROBED_CELLS

    def nearest(self, vector: NDArray[np.float32], limit: int) -> NDArray[np.int64]:
        """The rows of up to `limit` near vectors, in no order."""
        if self._exact is None:
            rows = self._index.search(vector[None], limit)[1][0]
            return rows[rows >= 0]
        if len(self._exact) <= limit:
            return np.arange(len(self._exact))
        return np.argpartition(-(self._exact @ vector), limit)[:limit]
