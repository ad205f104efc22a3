"""The check on a near concept before it is cited: is it the thing asked about, or a kind of it?

A small network judges the two vectors together with the words that the concepts do and do not share.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from knockon.ontology.concepts import base_form
from knockon.ontology.contrast import contrasts
from knockon.ontology.words import word_set
from knockon.scoring.networks import Floats, forward, sigmoid
from knockon.scoring.vectors import vectors_of

_WORD = re.compile(r"\w+")
_YEAR = re.compile(r"(?:1\d|20)\d\d")
_JOINING = frozenset({"and", "or"})
NEGLIGIBLE = 0.3
ONLY_DATED = 0.85
REWORDED_COSINES = (0.52, 0.8)  # from no trust to full trust in a match that lacks a word of the question
STEM = 5  # letters; words that start alike are probably one family


@dataclass(frozen=True)
class Wording:
    spelt: dict[str, str]  # each content word's base form → the word as written
    stems: frozenset[str]
    head: str  # the last word before any preposition
    has_tail: bool
    is_list: bool
    undated: frozenset[str]  # its base forms less any year
    figurative: frozenset[str]  # words that a compound gives another sense: "war" in "price war"


@lru_cache(100_000)
def wording(name: str) -> Wording:
    words = _WORD.findall(name.replace("'s", "").replace(".", "")) or [name]
    is_glue = [word in word_set("function") and not (word == "a" and word is words[-1]) for word in words]
    if all(is_glue):
        is_glue = [False] * len(words)
    spelt = {
        base: word for word, glue in zip(words, is_glue, strict=True) if not glue for base in base_form(word).split()
    }
    first = is_glue.index(False)
    end = next((at for at in range(first, len(words)) if is_glue[at] and words[at] not in _JOINING), len(words))
    stems = frozenset(base[:STEM] for base in spelt)
    figurative = frozenset(pair[1] for pair in pairwise(spelt) if pair in _idioms())
    undated = frozenset(base for base in spelt if not _YEAR.fullmatch(base))
    head = base_form(words[end - 1]).split()[-1]
    return Wording(spelt, stems, head, end < len(words), not _JOINING.isdisjoint(words), undated, figurative)


@cache
def _idioms() -> set[tuple[str, ...]]:
    return {tuple(map(base_form, idiom.split("_"))) for idiom in word_set("idioms")}


def chances(name: str, vector: Floats, names: Sequence[str], vectors: Floats) -> NDArray[np.float64]:
    """For each of `names`, the chance that a claim about it is a claim about `name`."""
    match = sigmoid(forward("matching", features(name, vector, names, vectors))[:, 0])
    asked = wording(name)
    # A large graph has thousands of distant concepts for each true paraphrase, far more than the training pairs had.
    reworded = [not asked.stems <= wording(other).stems for other in names]
    match[reworded] *= np.interp(vectors[reworded] @ vector, REWORDED_COSINES, (0, 1))
    only_dated = [bool(_YEAR.search(other)) and wording(other).undated == asked.spelt.keys() for other in names]
    match[only_dated] = np.maximum(match[only_dated], ONLY_DATED)
    for at in np.flatnonzero(match > NEGLIGIBLE).tolist():
        match[at] *= not is_ruled_out(name, names[at])
    return np.where(match > NEGLIGIBLE, match, 0)


def is_ruled_out(name: str, other_name: str) -> bool:
    """Whether the other is an opposite, a sibling or a figure of speech."""
    asked, other = wording(name), wording(other_name)
    other_sense = not (other.figurative - asked.figurative).isdisjoint(asked.spelt)
    return other_sense or contrasts(asked.spelt.keys(), other.spelt.keys())


def features(name: str, vector: Floats, names: Sequence[str], vectors: Floats) -> Floats:
    asked = wording(name)
    found = [wording(other) for other in names]
    missing = np.array([[base not in other.spelt for base in asked.spelt] for other in found], bool)
    missing = missing.reshape(len(names), len(asked.spelt))
    word_vectors = vector[None] if len(asked.spelt) == 1 else vectors_of(list(asked.spelt.values()))
    importance, presence = word_vectors @ vector, vectors @ word_vectors.T
    loss = missing * (importance - presence)  # how much less of a missing word there is in the other concept
    cosines = vectors @ vector
    semantic = [
        cosines,
        cosines**4,
        missing.mean(1),
        missing.any(1),
        (missing * importance).max(1),
        np.where(missing, presence, 1).min(1),
        loss.max(1),
        loss.sum(1),
        (presence - importance).min(1),
        (presence - importance).max(1),
    ]
    lexical = np.array([_lexical(asked, other) for other in found], np.float32).reshape(len(names), 14)
    added = vectors - cosines[:, None] * vector  # what the other concept says that this one does not
    return np.hstack([np.stack(semantic, 1), lexical, added], dtype=np.float32)


def _lexical(asked: Wording, other: Wording) -> tuple[float, ...]:
    extra = len(other.spelt.keys() - asked.spelt.keys())
    return (
        min(extra, 5) / 3,
        extra == 0,
        extra == 1,
        len(asked.stems - other.stems) / len(asked.stems),
        len(other.stems - asked.stems) / len(other.stems),
        asked.head == other.head,
        asked.head[:STEM] == other.head[:STEM],
        asked.head in other.spelt,
        other.head in asked.spelt,
        asked.has_tail,
        other.has_tail,
        other.is_list,
        len(asked.spelt) == 1,
        min(len(asked.spelt), 5) / 3,
    )
