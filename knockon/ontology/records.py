"""What passes between the stages: documents in, mentions out."""

import datetime
from dataclasses import dataclass, field
from typing import Literal, get_args

Relation = Literal["promotes", "inhibits", "affects"]
Stance = Literal["asserted", "hedged", "denied"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
STANCES: tuple[Stance, ...] = get_args(Stance)
RELATION_SIGNS: dict[Relation, int] = {"promotes": 1, "inhibits": -1, "affects": 0}


@dataclass(frozen=True)
class Document:
    """A text with what its file says about it. `id` is unique only within that file."""

    id: str
    text: str
    title: str | None = None
    date: datetime.date | None = None
    url: str | None = None
    source: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    pages: tuple[int, ...] = ()  # where in `text` each page starts


@dataclass(frozen=True)
class Skipped:
    """Input that was left out, and why."""

    file: str
    reason: str  # a few words, shared by all input skipped alike, so that a summary can count them
    detail: str = ""  # one sentence that says what to do
    row: int | None = None  # None when the whole file was skipped


@dataclass(frozen=True)
class Span:
    """Words of a document, at code points `start` to `end` of its text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Statement:
    """What the extractor finds in one sentence: something brings about, lowers or affects something else."""

    sentence: str
    sentence_start: int
    cause: Span
    effect: Span
    cue: str
    relation: Relation
    stance: Stance
    confidence: float


@dataclass(frozen=True)
class Mention(Statement):
    """A statement in its document."""

    id: str
    document: str  # the document's id
    document_key: str  # unique in the graph, which an id is not
    page: int | None
    title: str | None
    date: datetime.date | None
    url: str | None
    source: str | None
