"""What questions return. An answer reports claims in texts, not proof."""

import datetime
from dataclasses import dataclass
from typing import Literal

from knockon.ontology.records import Mention

Verdict = Literal["yes", "no", "unknown"]


@dataclass(frozen=True)
class Evidence(Mention):
    """A mention as it bears on one question."""

    sign: int  # +1 its two concepts move together, -1 against each other, 0 no direction given
    match: float  # how surely its cause and effect are the ones asked about
    mirrored: bool  # its cause moves the other way from the one asked about


@dataclass(frozen=True)
class Matched:
    """How a phrase of the question was read."""

    phrase: str
    trend: int
    concept: str
    matches: tuple[str, ...]  # the most mentioned of the graph's concepts that count as it
    mentions: int  # of all that do, whatever the filters


@dataclass(frozen=True)
class Step:
    cause: str  # a concept's name
    effect: str
    sign: int
    trend: int  # which way the effect moves, along this route
    weight: float
    count: int
    sources: int
    evidence: Evidence


@dataclass(frozen=True)
class Route:
    """A chain of cited steps."""

    steps: tuple[Step, ...]
    sign: int  # the product of its steps'
    weight: float
    count: int  # of its least mentioned step
    mirrored: bool  # at any step


@dataclass(frozen=True)
class Passage:
    """Text with the words of both phrases, in which no such link was extracted."""

    text: str
    start: int
    document: str
    document_key: str
    title: str | None
    date: datetime.date | None
    url: str | None


@dataclass(frozen=True)
class Answer:
    cause: str
    effect: str
    verdict: Verdict
    summary: str  # the verdict in plain words
    score: float  # in 0…1; ranks all questions, unknown ones too
    count: int  # mentions that support it directly
    sources: int
    weight: float
    c_score: float
    contested: bool
    mirrored: bool  # a yes that rests on mirrored evidence alone
    indirect: bool  # a yes that rests on paths alone
    evidence: tuple[Evidence, ...]
    against: tuple[Evidence, ...]
    paths: tuple[Route, ...]
    path_count: int
    path_c_score: float
    reverse: tuple[Evidence, ...]  # that the effect causes the cause
    undirected: tuple[Evidence, ...]  # that the cause affects the effect, without saying which way
    nearest: tuple[Evidence, ...]  # on unknown: claims that come near the question but do not answer it
    passages: tuple[Passage, ...]  # on unknown
    matched: tuple[Matched, Matched]
    undated: int  # documents that a date filter left out for want of a date


@dataclass(frozen=True)
class Line:
    """One cause or effect of the phrase asked about, with its paraphrases."""

    name: str
    trend: int  # which way it moves; 0 where the documents give no direction
    sign: int
    weight: float
    count: int
    sources: int
    denials: int
    mirrored: bool  # all its evidence is
    paraphrases: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    via: tuple[Step, ...]  # the other steps, in causal order, if it is more than one hop away


@dataclass(frozen=True)
class Ranking:
    """The causes or the effects of a phrase, the best supported first."""

    matched: Matched
    lines: tuple[Line, ...]
    undated: int


@dataclass(frozen=True)
class Routes:
    """Distinct ways from one phrase to another, of either sign."""

    matched: tuple[Matched, Matched]
    paths: tuple[Route, ...]
    undated: int
