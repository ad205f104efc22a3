"""The concepts near a phrase: by its vector, by its synonyms, and as an analyst's terms would have them."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from knockon.kg.source import Ids, Source
from knockon.ontology import concepts
from knockon.ontology.concepts import Meaning, name_of
from knockon.ontology.words import word_lines
from knockon.scoring.matching import chances, wording
from knockon.scoring.networks import Floats
from knockon.scoring.vectors import vectors_of

NEAR_A_SYNONYM = 12
SYNONYM, SURE = 0.95, 0.75  # a synonym's own match; and the least that its neighbours must have with it


def neighbours(source: Source, meaning: Meaning, vector: Floats, limit: int) -> tuple[Ids, Floats, Floats]:
    """As `source.near`, with a third column: the match that a synonym or a term gives each, or 0 if none does."""
    ids, cosines = source.near(vector, meaning.key, limit)
    matches = np.zeros_like(cosines)
    for more, more_cosines, more_matches in (*_by_synonym(source, meaning), _kinds(source, meaning, vector)):
        if len(more):
            ids, cosines = np.concatenate([ids, more]), np.concatenate([cosines, more_cosines], dtype=np.float32)
            matches = np.concatenate([matches, more_matches], dtype=np.float32)
    order = np.argsort(-cosines, kind="stable")
    order = order[np.sort(np.unique(ids[order], return_index=True)[1])]  # each concept where it is nearest
    if source.vocabulary.is_placed(meaning.name):
        names = source.concepts(ids[order]).names
        order = order[source.vocabulary.ruled([meaning.name], names, np.ones((1, len(order))))[0] > 0]
    return ids[order], cosines[order], matches[order]


@cache
def _synonyms() -> dict[str, list[str]]:
    """By its sorted base forms, each listed wording's fellows."""
    groups = [[word.replace("_", " ") for word in line.split()] for line in word_lines("synonyms")]
    return {_bag(name): [other for other in group if other != name] for group in groups for name in group}


def _bag(name: str) -> str:
    return " ".join(sorted(wording(name).spelt))


def _by_synonym(source: Source, asked: Meaning) -> Iterator[tuple[Ids, Floats, Floats]]:
    """Vectors put "joblessness" no nearer to unemployment than "price war" to war, so true synonyms are listed."""
    for other in map(concepts.meaning, _synonyms().get(_bag(asked.name), ())):
        if not other.trend:
            (vector,) = vectors_of([other.name])
            ids, cosines = source.near(vector, other.key, NEAR_A_SYNONYM)
            near = source.concepts(ids)
            matches = np.where(cosines >= 1, 1, chances(other.name, vector, near.names, near.vectors))
            sure = matches >= SURE
            yield ids[sure], cosines[sure] * np.float32(SYNONYM), (matches[sure] * SYNONYM).astype(np.float32)


def _kinds(source: Source, meaning: Meaning, vector: Floats) -> tuple[Ids, Floats, Floats]:
    """The concepts that terms make narrower than this one, however unlike its words, with their cosine and match.

    For "acute food insecurity", the kinds of food insecurity count as far as food insecurity itself would.
    """
    vocabulary = source.vocabulary
    reading = vocabulary.read(meaning.name) if vocabulary else None
    if not reading or not (rows := vocabulary.rules.narrower_rows(reading.head)):
        return np.empty(0, np.int64), np.empty(0, np.float32), np.empty(0, np.float32)
    ids = source.covered([row.id for row in rows])
    each = np.ones(len(ids), np.float32)
    if reading.meaning.key == reading.head:
        return ids, each, each
    broader = [name_of(vocabulary.rules.words[reading.head])]
    vectors = vectors_of(broader)
    return ids, each * (vectors[0] @ vector), each * np.float32(chances(meaning.name, vector, broader, vectors)[0])
