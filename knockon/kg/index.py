"""Which concepts lie near a vector. An index only proposes them: cosines come from the stored vectors."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from knockon.extraction.embedder import DIMENSIONS
from knockon.kg.vectors import StoredVectors

INDEX = "index.faiss"
EXACT_UP_TO = 20_000  # concepts
TRAINING_PER_CELL = 40
CELL_TOLERANCE = 0.15
PROBED_CELLS, FEW = 128, 20  # the nearest few lie in the first quarter of those cells
CELLS_COMPARED_EXACTLY = 1500  # enough for a million concepts
SHORTLISTED_CELLS = 16
ROWS_PER_ADD = 100_000

Vectors = NDArray[np.float16] | StoredVectors


def write_index(
    version: Path, vectors: Vectors, previous: Path | None = None, old_rows: NDArray[np.int32] | None = None
) -> None:
    """The cells of the `previous` version's index are refilled while their number still suits the graph.

    `old_rows` gives each vector's row there, or -1, and spares finding its cell again.
    """
    if len(vectors) <= EXACT_UP_TO:
        return
    import faiss
    from faiss.contrib.ivf_tools import add_preassigned

    count, cell_of = int(1.5 * math.sqrt(len(vectors))), np.full(len(vectors), -1)
    index = _refillable(previous, count)
    if index is None:
        index = _trained(vectors, count)
    elif old_rows is not None:
        cell_of = np.where(old_rows < 0, -1, _cells_held(index)[old_rows])
    finder = _cell_finder(index)
    for rows in _blocks(np.flatnonzero(cell_of < 0)):
        cell_of[rows] = finder.assign(vectors[rows].astype(np.float32), 1)[:, 0]
    # Room for each cell is made once: lists that grow by doubling could take twice the index's size.
    index.reset()
    for cell, size in enumerate(np.bincount(cell_of, minlength=index.nlist).tolist()):
        index.invlists.resize(cell, size)
    index.reset()
    for rows in _blocks(np.arange(len(vectors))):
        add_preassigned(index, vectors[rows].astype(np.float32), cell_of[rows])
    with (version / INDEX).open("wb") as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))


def _refillable(previous: Path | None, cells: int) -> Any:
    import faiss

    if not previous or not (previous / INDEX).exists():
        return None
    with (previous / INDEX).open("rb") as stored:
        index = faiss.read_index(faiss.PyCallbackIOReader(stored.read))
    return index if abs(index.nlist - cells) <= cells * CELL_TOLERANCE else None


def _trained(vectors: Vectors, cells: int) -> Any:
    import faiss

    index = faiss.index_factory(DIMENSIONS, f"IVF{cells},SQ8", faiss.METRIC_INNER_PRODUCT)
    index.by_residual = False
    index.cp.niter = 6
    sample = np.linspace(0, len(vectors) - 1, cells * TRAINING_PER_CELL, dtype=int)
    blocks = np.array_split(sample, 1 + len(vectors) // ROWS_PER_ADD)
    index.train(np.concatenate([vectors[rows] for rows in blocks], dtype=np.float32))
    return index


def _cell_finder(index: Any) -> Any:
    """Comparing every vector with every cell grows faster than the graph, so many cells are shortlisted by codes."""
    import faiss

    if index.nlist <= CELLS_COMPARED_EXACTLY:
        return index.quantizer
    centres = index.quantizer.reconstruct_n(0, index.nlist)
    finder = faiss.index_factory(DIMENSIONS, f"PQ{DIMENSIONS // 4}x4fs,RFlat", faiss.METRIC_INNER_PRODUCT)
    finder.k_factor = SHORTLISTED_CELLS
    finder.train(centres)
    finder.add(centres)
    return finder


def _cells_held(index: Any) -> NDArray[np.int64]:
    """The cell of each row."""
    import faiss

    cell_of = np.empty(index.ntotal, np.int64)
    for cell in range(index.nlist):
        if size := index.invlists.list_size(cell):
            cell_of[faiss.rev_swig_ptr(index.invlists.get_ids(cell), size)] = cell
    return cell_of


def _blocks(rows: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    return [rows[first : first + ROWS_PER_ADD] for first in range(0, len(rows), ROWS_PER_ADD)]


class VectorIndex:
    def __init__(self, vectors: NDArray[np.float16], stored: pa.Buffer | None) -> None:
        self._exact = vectors.astype(np.float32) if stored is None else None
        if stored is not None:
            import faiss

            self._bytes = np.frombuffer(stored, np.uint8)
            self._index = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(self._bytes), len(self._bytes)))
            self._wide = faiss.SearchParametersIVF(nprobe=PROBED_CELLS)
            self._narrow = faiss.SearchParametersIVF(nprobe=-(-PROBED_CELLS // 4))

    def nearest(self, vector: NDArray[np.float32], limit: int) -> NDArray[np.int64]:
        """The rows of up to `limit` near vectors, in no order."""
        if self._exact is None:
            rows = self._index.search(vector[None], limit, params=self._wide if limit > FEW else self._narrow)[1][0]
            return rows[rows >= 0]
        if len(self._exact) <= limit:
            return np.arange(len(self._exact))
        return np.argpartition(-(self._exact @ vector), limit)[:limit]
