"""What passes between the stages: documents in, mentions out."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Relation = Literal["promotes", "inhibits", "affects"]
Stance = Literal["asserted", "hedged", "denied"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
STANCES: tuple[Stance, ...] = get_args(Stance)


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
    file: str | None = field(default=None, kw_only=True)  # its name, without folders
    terms: str | None = field(default=None, kw_only=True)  # the analyst's, by which its cause or effect was read
    correction: str | None = field(default=None, kw_only=True)  # what an analyst changed

    @property
    def untitled(self) -> str:
        """The document without its title. A row's id means nothing without its file."""
        return f"{self.file}: {self.document}" if self.file and self.file not in self.document else self.document


def mention_of(stored: Mapping[str, Any], document: Mapping[str, Any]) -> Mention:
    """From the properties of a Mention node and of its Document, as the schema names them."""

    def span(role: str) -> Span:
        start, end = stored[f"{role}_start"], stored[f"{role}_end"]
        return Span(stored["sentence"][start - stored["sentence_start"] : end - stored["sentence_start"]], start, end)

    own = ("id", "sentence", "sentence_start", "cue", "relation", "stance", "confidence", "page", "terms", "correction")
    fields: dict[str, Any] = {name: stored.get(name) for name in own}
    fields |= {name: document.get(name) for name in ("title", "date", "url", "source", "file")}
    return Mention(
        **fields, cause=span("cause"), effect=span("effect"), document=document["id"], document_key=document["key"]
    )
