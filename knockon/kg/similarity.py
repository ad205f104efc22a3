"""SIMILAR_TO links. A phrase joins the commonest wordings of its concept, and those join the nearest concepts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knockon.kg.arrow_files import read_arrow, write_arrow
from knockon.kg.snapshot import Snapshot
from knockon.ontology.contrast import contrasts

LEAST_COSINE = 0.75
NEAREST_CONCEPTS = 4
COMMONEST_WORDINGS = 3
EXACT_UP_TO = 4000  # concepts
PROBED_CELLS = 6
ROWS_AT_ONCE = 2048
Numbers = NDArray[np.intp]
Pairs = tuple[Numbers, Numbers, NDArray[np.float32]]


def similar_phrases(snapshot: Snapshot) -> pa.Table:
    """`start` and `finish`, as rows of the snapshot's phrases with the lesser first, and `score`."""
    return read_arrow(snapshot.cache("similarity", partial(_write, snapshot)) / "links.arrow")


def _write(snapshot: Snapshot, folder: Path) -> None:
    concept, trend, uses = (snapshot.phrases[name].to_numpy() for name in ("concept", "trend", "mentions"))
    group = 2 * concept.astype(np.intp) + (trend < 0)  # one concept, moving one way
    order = np.lexsort((-uses, group))
    bounds = np.searchsorted(group[order], np.arange(2 * len(snapshot.concepts) + 1))
    sizes = np.diff(bounds)
    one, other, cosines = _near_concepts(snapshot, sizes.reshape(-1, 2) > 0)
    found: list[Pairs] = []
    for rank in range(COMMONEST_WORDINGS):
        later = np.flatnonzero(np.arange(len(order)) > bounds[group[order]] + rank)
        found.append((order[later], order[bounds[group[order[later]]] + rank], np.ones(len(later), np.float32)))
        for falling in (0, 1):
            own, near = 2 * one + falling, 2 * other + falling
            exist = (sizes[own] > rank) & (sizes[near] > 0)
            found.append((order[bounds[own[exist]] + rank], order[bounds[near[exist]]], cosines[exist]))
    first, second, scores = map(np.concatenate, zip(*found, strict=True))
    start, finish = np.minimum(first, second), np.maximum(first, second)
    once = np.unique(start * len(order) + finish, return_index=True)[1]
    links = pa.table({"start": start[once], "finish": finish[once], "score": scores[once].astype(float).round(3)})
    write_arrow(folder / "links.arrow", links.schema, links.to_batches())


def _near_concepts(snapshot: Snapshot, ways: NDArray[np.bool_]) -> Pairs:
    """Each concept with its nearest few, less opposites, siblings, and what terms call distinct.

    `ways` says which ways a concept's phrases move; two concepts with none in common need no judging.
    """
    if not len(snapshot.concepts):
        return np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32)
    keys = snapshot.concepts["key"].to_pylist()
    # Arrow widens half floats far faster than NumPy does.
    vectors = pc.cast(pa.array(snapshot.vectors.ravel()), pa.float32()).to_numpy().reshape(len(keys), -1)
    found = [_close_pairs(vectors, asking, members) for asking, members in _cells(vectors, keys)]
    one, other, cosines = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((other, -cosines, one))
    nearest = order[np.arange(len(order)) - np.searchsorted(one[order], one[order]) < NEAREST_CONCEPTS]
    nearest = nearest[(ways[one[nearest]] & ways[other[nearest]]).any(1)]
    one, other, cosines = one[nearest], other[nearest], cosines[nearest]
    # Most pairs are found from both ends, and judging one is the slow part.
    pairs, pair = np.unique(np.minimum(one, other) * len(keys) + np.maximum(one, other), return_inverse=True)
    kept = _may_link(snapshot, keys, *(end.tolist() for end in np.divmod(pairs, len(keys))))[pair]
    return one[kept], other[kept], cosines[kept]


def _may_link(snapshot: Snapshot, keys: list[str], ones: list[int], others: list[int]) -> NDArray[np.bool_]:
    words = [frozenset(key.split()) for key in keys]
    apart = [contrasts(words[one], words[other]) for one, other in zip(ones, others, strict=True)]
    if (vocabulary := snapshot.vocabulary).rules.placing:
        names = snapshot.concepts["name"].to_pylist()
        pairs = zip(apart, ones, others, strict=True)
        apart = [is_apart or vocabulary.are_distinct(names[one], names[other]) for is_apart, one, other in pairs]
    return ~np.array(apart, bool)


def _cells(vectors: NDArray[np.float32], keys: list[str]) -> Iterator[tuple[Numbers, Numbers]]:
    """Concepts, and those among which to look for their neighbours.

    Cells lie around concepts picked by a hash, not around trained centres: one more document then moves only a few
    links, where retraining would move thousands, and a push would have to send them all.
    """
    cells = 1 if len(keys) <= EXACT_UP_TO else int(3 * len(keys) ** 0.5)
    centres = vectors[np.argsort([crc32(key.encode()) for key in keys], kind="stable")[:cells]]
    probed = np.empty((len(keys), min(cells, PROBED_CELLS)), np.intp)
    for first in range(0, len(keys), ROWS_AT_ONCE):
        cosines = vectors[first : first + ROWS_AT_ONCE] @ centres.T
        for nearest in probed[first : first + ROWS_AT_ONCE].T:
            nearest[:] = cosines.argmax(1)
            cosines[np.arange(len(cosines)), nearest] = -2
    order = np.argsort(probed.ravel(), kind="stable")
    for probes in np.split(order, np.searchsorted(probed.ravel()[order], np.arange(1, cells))):
        asking, rank = np.divmod(probes, probed.shape[1])
        for first in range(0, len(asking), ROWS_AT_ONCE):
            yield asking[first : first + ROWS_AT_ONCE], asking[rank == 0]


def _close_pairs(vectors: NDArray[np.float32], asking: Numbers, members: Numbers) -> Pairs:
    cosines = vectors[asking] @ vectors[members].T
    close = cosines >= LEAST_COSINE
    most = NEAREST_CONCEPTS + 1  # one is the concept itself
    if len(crowded := np.flatnonzero(close.sum(1) > most)):
        close[crowded] = False
        close[crowded[:, None], np.argpartition(cosines[crowded], -most)[:, -most:]] = True
    rows, columns = np.divmod(np.flatnonzero(close), max(len(members), 1))
    apart = asking[rows] != members[columns]
    return asking[rows[apart]], members[columns[apart]], cosines[rows[apart], columns[apart]]
