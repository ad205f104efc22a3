"""The concepts near a phrase, as an analyst's `narrower` and `distinct` terms would have them."""

import numpy as np

from knockon.kg.source import Ids, Source
from knockon.ontology.concepts import Meaning, name_of
from knockon.scoring.matching import chances
from knockon.scoring.networks import Floats
from knockon.scoring.vectors import vectors_of


def neighbours(source: Source, meaning: Meaning, vector: Floats, limit: int) -> tuple[Ids, Floats, Floats]:
    """As `source.near`, with a third column: the match that terms give each, or 0 where they give none."""
    ids, cosines = source.near(vector, meaning.key, limit)
    if source.vocabulary.is_placed(meaning.name):
        allowed = source.vocabulary.ruled([meaning.name], source.concepts(ids).names, np.ones((1, len(ids))))[0] > 0
        ids, cosines = ids[allowed], cosines[allowed]
    kinds, cosine, match = _kinds(source, meaning, vector)
    if not len(kinds):
        return ids, cosines, np.zeros_like(cosines)
    far = np.setdiff1d(kinds, ids)
    ids, cosines = np.concatenate([ids, far]), np.concatenate([cosines, np.zeros(len(far), np.float32)])
    is_taught = np.isin(ids, kinds) & (cosines < cosine)
    cosines[is_taught] = cosine
    order = np.argsort(-cosines, kind="stable")
    return ids[order], cosines[order], is_taught[order] * np.float32(match)


def _kinds(source: Source, meaning: Meaning, vector: Floats) -> tuple[Ids, float, float]:
    """The concepts that terms make narrower than this one, however unlike its words, with their cosine and match.

    For "acute food insecurity", the kinds of food insecurity count as far as food insecurity itself would.
    """
    vocabulary = source.vocabulary
    reading = vocabulary.read(meaning.name) if vocabulary else None
    if not reading or not (rows := vocabulary.rules.narrower_rows(reading.head)):
        return np.empty(0, np.int64), 0, 0
    ids = source.covered([row.id for row in rows])
    if reading.meaning.key == reading.head:
        return ids, 1, 1
    broader = [name_of(vocabulary.rules.words[reading.head])]
    vectors = vectors_of(broader)
    return ids, float(vectors[0] @ vector), float(chances(meaning.name, vector, broader, vectors)[0])
