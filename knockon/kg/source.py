"""All that the scorer asks of a graph, wherever it is kept."""

import datetime
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from knockon.ontology.filters import Filters
from knockon.ontology.records import Document, Mention
from knockon.ontology.vocabulary import Vocabulary

Ids = NDArray[np.int64]  # a source's own numbers for concepts, mentions or documents; they mean nothing outside it
Links = NDArray[np.void]  # mentions as rows of LINK
LINK = np.dtype(
    [
        ("mention", np.int64),
        ("cause", np.int64),
        ("effect", np.int64),
        ("origin", np.int64),  # the document that counts as its independent source
        ("cause_trend", np.int8),  # +1 or -1
        ("sign", np.int8),
        ("denied", np.bool_),
        ("strength", np.float64),
    ]
)


@dataclass(frozen=True)
class Concepts:
    """Columns, in the order that the concepts were asked for."""

    ids: Ids
    keys: list[str]
    names: list[str]
    mentions: NDArray[np.int64]
    vectors: NDArray[np.float32]


@dataclass(frozen=True)
class Info:
    documents: int
    mentions: int
    phrases: int
    concepts: int
    edges: int  # CAUSES, INHIBITS and AFFECTS
    first_date: datetime.date | None
    last_date: datetime.date | None
    undated: int
    fields: tuple[str, ...]  # what `where` can ask about
    extractor: str  # its hash
    thorough: bool
    events: int
    written: str
    format: int


class Source(Hashable, Protocol):
    def near(self, vector: NDArray[np.float32], key: str, limit: int) -> tuple[Ids, NDArray[np.float32]]:
        """The nearest concepts and their cosines, nearest first. The one with this `key`, if any, is at 1."""

    def concepts(self, ids: Ids) -> Concepts: ...

    def commonest(self, limit: int) -> Ids:
        """The most mentioned concepts, the most first."""

    def completing(self, text: str, limit: int) -> Ids:
        """The concepts whose names have this text at the start of a word, the most mentioned first."""

    @property
    def vocabulary(self) -> Vocabulary:
        """The analyst's terms."""

    def covered(self, terms: Sequence[str]) -> Ids:
        """The concepts of the phrases that the terms with these ids cover."""

    def links(self, causes: Ids | None, effects: Ids | None, filters: Filters) -> Links:
        """The mentions from any of `causes` to any of `effects`. None, on one side only, is any concept."""

    def mentions(self, ids: Sequence[int]) -> list[Mention]: ...

    def stretches(self, words: Sequence[str], filters: Filters) -> Iterator[tuple[str, Document, int, int]]:
        """Places that may hold all these base forms: a document's key, the document, a start and an end."""

    def document(self, key: str) -> tuple[Document, list[Mention]] | None: ...

    def undated(self, filters: Filters) -> int:
        """The documents that fit `filters.where` but have no date to go by."""

    def info(self) -> Info: ...
