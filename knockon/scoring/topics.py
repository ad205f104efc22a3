"""A phrase of a question, placed among the graph's concepts."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Concepts, Ids, Source
from knockon.ontology.concepts import Meaning, phrase_text
from knockon.ontology.concepts import meaning as meaning_of
from knockon.scoring.answers import Matched
from knockon.scoring.matching import chances, wording
from knockon.scoring.neighbours import neighbours
from knockon.scoring.networks import Floats
from knockon.scoring.prior import roles
from knockon.scoring.valence import valence
from knockon.scoring.vectors import vectors_of

NEIGHBOURS = 1000
LEAST_COSINE = 0.5  # below it nothing is even checked
CLOSE = 0.5  # the least chance of a match that may be cited
CHECKED_AT_ONCE = 100  # the nearest; the rest are checked only when a link leads to them
SHOWN = 5


def _names_to_embed(phrase: str, meaning: Meaning) -> list[str]:
    """The concept's name, then its words, which the match check will want, and the phrase for its valence."""
    return [meaning.name, *wording(meaning.name).spelt.values(), phrase_text(phrase)]


def embed_ahead(phrases: Iterable[str]) -> None:
    """One run of the embedder for many topics, which costs far less than a run for each."""
    if names := [name for phrase in phrases for name in _names_to_embed(phrase, meaning_of(phrase))]:
        vectors_of(names)


class Topic:
    def __init__(self, source: Source, phrase: str, meaning: Meaning) -> None:
        self.source = source
        self.phrase = phrase
        self.meaning = meaning
        self.trend = meaning.trend or 1
        self.vector: Floats = vectors_of(_names_to_embed(phrase, meaning))[0]
        self.ids, self.cosines, self._taught = neighbours(source, meaning, self.vector, NEIGHBOURS)
        self._by_id = np.argsort(self.ids)
        self._matches = np.where(self.cosines < LEAST_COSINE, 0, np.where(self.cosines >= 1, 1, np.nan))
        self._matches = np.where(self._taught > 0, self._taught, self._matches)

    def nearness(self, ids: Ids) -> Floats:
        """The cosines of concepts among the neighbours."""
        return self.cosines[self._positions(ids)]

    def matches(self, ids: Ids) -> NDArray[np.float64]:
        """For concepts among the neighbours, the chance that a claim about each is a claim about this topic."""
        positions = self._positions(ids)
        if len(unchecked := np.unique(positions[np.isnan(self._matches[positions])])):
            concepts = self.source.concepts(self.ids[unchecked])
            self._matches[unchecked] = chances(self.meaning.name, self.vector, concepts.names, concepts.vectors)
        return self._matches[positions]

    @cached_property
    def roles(self) -> Floats:
        return roles(self.vector)

    @cached_property
    def valence(self) -> float:
        return valence(self.phrase, self.meaning)

    @cached_property
    def close(self) -> Ids:
        """The nearest concepts that count as this topic."""
        nearest = self.ids[(np.cumsum(self._taught == 0) <= CHECKED_AT_ONCE) | (self._taught > 0)]
        return nearest[self.matches(nearest) >= CLOSE]

    @cached_property
    def matched(self) -> Matched:
        concepts: Concepts = self.source.concepts(self.close)
        names = tuple(concepts.names[at] for at in np.argsort(-concepts.mentions, kind="stable")[:SHOWN])
        return Matched(self.phrase, self.meaning.trend, self.meaning.name, names, int(concepts.mentions.sum()))

    def _positions(self, ids: Ids) -> NDArray[np.intp]:
        return self._by_id[np.searchsorted(self.ids, ids, sorter=self._by_id)]
