"""Method 5: how near the causal sentences lie to "X may cause Y", and how much nearer than to its reverse."""

from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from knockon.extraction.embedder import DIMENSIONS, INT8_FILES, embedder
from knockon.kg.arrow_files import mapped
from knockon.kg.index import INDEX, VectorIndex, write_index
from knockon.kg.workers import run_all
from knockon.ontology.progress import Progress
from knockon.ontology.records import Mention
from knockon.scoring.methods.method import Finder, Finding, Scope

THRESHOLDS = {"bert-sim-score": 0.5, "bert-c-score": 1.0}
NEIGHBOURS = 10
CANDIDATES = 100  # from the index, whose cosines are rough
LEAST_DIVISOR = 0.01
EMBEDDED_AT_ONCE, SCANNED_AT_ONCE = 2000, 20_000  # sentences


def finder(scope: Scope, progress: Progress) -> Finder:
    return SentenceIndex(scope, progress).find


class SentenceIndex:
    def __init__(self, scope: Scope, progress: Progress) -> None:
        self._source = scope.source
        whole = Scope(scope.source, np.ones_like(scope.documents))
        folder = scope.source.snapshot.cache("causal-sentences", partial(_write, whole, progress))
        self._vectors = np.load(folder / "vectors.npy", "r")
        allowed = np.flatnonzero(scope.causal_mentions())
        self._rows, first = np.unique(np.load(folder / "rows.npy")[allowed], return_index=True)
        self._mentions = allowed[first]  # one to cite for each of those rows
        # An index would propose sentences that a filter rules out, so under a filter all the rest are compared.
        is_indexed = len(self._rows) == len(self._vectors) and (folder / INDEX).exists()
        self._index = VectorIndex(self._vectors, mapped(folder / INDEX)) if is_indexed else None

    def find(self, cause: str, effect: str, quotes: int) -> Finding:
        if not len(self._rows):
            return Finding(0, 0, 0)
        claims = embedder().embed([f"{cause} may cause {effect}", f"{effect} may cause {cause}"])
        (similarity, evidence), (reverse, of_reverse) = (self._nearest(claim, quotes) for claim in claims)
        count = min(NEIGHBOURS, len(self._rows))
        return Finding(similarity, count, similarity / max(reverse, LEAST_DIVISOR), (), evidence, of_reverse)

    def _nearest(self, claim: NDArray[np.float32], quotes: int) -> tuple[float, tuple[Mention, ...]]:
        candidates = self._index.nearest(claim, CANDIDATES) if self._index else np.arange(len(self._rows))
        blocks = np.array_split(self._rows[candidates], 1 + len(candidates) // SCANNED_AT_ONCE)
        cosines = np.concatenate([self._vectors[rows].astype(np.float32) @ claim for rows in blocks])
        best = np.argsort(-cosines, kind="stable")[:NEIGHBOURS]
        cited = self._source.mentions(self._mentions[candidates[best[:quotes]]].tolist())
        return float(cosines[best].mean()), tuple(cited)


def _write(scope: Scope, progress: Progress, folder: Path) -> None:
    """A vector for each distinct causal sentence, and each mention's row among them."""
    every = scope.source.snapshot.mentions["sentence"]
    sentences = pc.unique(every.filter(scope.causal_mentions()))
    np.save(folder / "rows.npy", pc.index_in(every, sentences).fill_null(-1).to_numpy())
    vectors = np.lib.format.open_memmap(folder / "vectors.npy", "w+", np.float16, (len(sentences), DIMENSIONS))
    model = embedder(INT8_FILES)

    def embed(rows: slice) -> None:
        vectors[rows] = model.embed(sentences[rows].to_pylist())

    tasks = [(slice(first, first + EMBEDDED_AT_ONCE), 1) for first in range(0, len(sentences), EMBEDDED_AT_ONCE)]
    run_all(embed, tasks, None, "Embedding causal sentences", progress)
    vectors.flush()
    write_index(folder, vectors)
