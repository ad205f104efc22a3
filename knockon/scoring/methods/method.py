"""What the five methods share: one or two scores, a threshold for each, and the form of an answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from knockon.kg.folder import FolderSource
from knockon.ontology.records import Mention
from knockon.scoring.answers import Passage, Verdict
from knockon.scoring.view import check_phrase

DIGITS = 4  # as `evaluate` prints its thresholds, so that one copied from there gives the same answers


@dataclass(frozen=True)
class Scope:
    """A graph, and which of its documents may be drawn on."""

    source: FolderSource
    documents: NDArray[np.bool_]

    def causal_mentions(self) -> NDArray[np.bool_]:
        """The paper extracts from verbs of causing alone, so what inhibits, affects or is denied is left out."""
        mentions = self.source.snapshot.mentions
        promotes = pc.equal(mentions["relation"], "promotes").to_numpy()
        return promotes & ~mentions["denied"].to_numpy() & self.documents[mentions["document"].to_numpy()]


@dataclass(frozen=True)
class Finding:
    score: float
    count: int  # the mentions or sentences that the score rests on
    c_score: float | None = None
    searched: tuple[tuple[str, ...], ...] = ()
    evidence: tuple[Mention, ...] = ()
    reverse: tuple[Mention, ...] = ()
    passages: tuple[Passage, ...] = ()


Finder = Callable[[str, str, int], Finding]  # from a cause, an effect and the most quotes


@dataclass(frozen=True)
class MethodAnswer:
    cause: str
    effect: str
    method: str
    verdict: Verdict  # the paper's No is `unknown`, since nothing is cited against
    summary: str
    score: float  # the paper's own, on its own scale
    count: int
    c_score: float | None  # co-occurrence has no direction, and so none
    thresholds: dict[str, float]  # for `score` and then `c_score`, under the paper's names for them
    searched: tuple[tuple[str, ...], ...]  # the phrases that stood for the cause, and for the effect
    evidence: tuple[Mention, ...]
    reverse: tuple[Mention, ...]
    passages: tuple[Passage, ...]  # the evidence of pmi and cea, which use no mentions
    undated: int
    against: tuple[()] = ()
    paths: tuple[()] = ()


@dataclass(frozen=True)
class Method:
    name: str
    thresholds: dict[str, float]
    find: Finder
    undated: int

    def answer(self, cause: str, effect: str, quotes: int) -> MethodAnswer:
        check_phrase(cause)
        check_phrase(effect)
        found = self.find(cause, effect, quotes)
        scores = [round(float(score), DIGITS) for score in (found.score, found.c_score) if score is not None]
        found = replace(found, score=scores[0], c_score=scores[1] if scores[1:] else None)
        tests = list(zip(self.thresholds.items(), scores, strict=True))
        passes = found.count > 0 and all(score >= least for (_, least), score in tests)
        figures = ", ".join(f"{name} {score:g} (threshold {least:g})" for (name, least), score in tests)
        claim = f"“{cause}” could cause “{effect}”"
        opening = f"Yes: by {self.name}, {claim}" if passes else f"Unknown: {self.name} does not show that {claim}"
        return MethodAnswer(
            cause=cause,
            effect=effect,
            method=self.name,
            verdict="yes" if passes else "unknown",
            summary=f"{opening}; {figures}.",
            thresholds=self.thresholds,
            undated=self.undated,
            **vars(found),
        )
