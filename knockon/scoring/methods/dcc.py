"""Method 3: keyword hits among the extracted pairs of cause and effect, and their ratio to those of the reverse."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from knockon.kg.snapshot import Snapshot
from knockon.ontology.progress import Progress
from knockon.ontology.records import Mention
from knockon.scoring.methods.bags import Bags, Numbers, write_bags
from knockon.scoring.methods.chunking import runs
from knockon.scoring.methods.method import Finder, Finding, Scope

THRESHOLDS = {"count": 1.0, "c-score": 1.0}
LEAST_DIVISOR = 0.5  # so that one hit with no reverse outranks as many hits each way


def finder(scope: Scope, progress: Progress) -> Finder:
    return partial(PairIndex(scope, progress).find, phrases)


def phrases(text: str) -> list[str]:
    return [" ".join(run) for run in runs(text)]


class PairIndex:
    def __init__(self, scope: Scope, progress: Progress) -> None:
        self._source, snapshot = scope.source, scope.source.snapshot
        folder = snapshot.cache("phrase-keywords", lambda empty: write_bags(empty, _keywords(snapshot, progress)))
        self._phrases = Bags(folder)
        self._mentions = np.flatnonzero(scope.causal_mentions())
        self._causes, self._effects, self._strengths = (
            snapshot.mentions[name].to_numpy()[self._mentions] for name in ("cause_phrase", "effect_phrase", "strength")
        )

    def find(self, phrases_of: Callable[[str], list[str]], cause: str, effect: str, quotes: int) -> Finding:
        searched = tuple(tuple(dict.fromkeys(phrases_of(side))) for side in (cause, effect))
        x, y = map(self._matching, searched)
        hits, reverse = (np.flatnonzero(one[self._causes] & other[self._effects]) for one, other in ((x, y), (y, x)))
        c_score = len(hits) / max(len(reverse), LEAST_DIVISOR)
        return Finding(len(hits), len(hits), c_score, searched, self._cited(hits, quotes), self._cited(reverse, quotes))

    def _matching(self, wanted: Sequence[str]) -> NDArray[np.bool_]:
        """Which of the graph's phrases have all the words of any wanted phrase."""
        matches = np.zeros(len(self._phrases), bool)
        for phrase in wanted:
            matches[reduce(np.intersect1d, map(self._phrases.holding, phrase.split()))] = True
        return matches

    def _cited(self, hits: Numbers, quotes: int) -> tuple[Mention, ...]:
        best = hits[np.argsort(-self._strengths[hits], kind="stable")[:quotes]]
        return tuple(self._source.mentions(self._mentions[best].tolist()))


def _keywords(snapshot: Snapshot, progress: Progress) -> Iterator[list[str]]:
    done = 0
    for batch in snapshot.phrases.to_batches(20_000):
        progress("Indexing causes and effects", done, len(snapshot.phrases))
        yield from ([word for run in runs(text) for word in run] for text in batch["text"].to_pylist())
        done += len(batch)
