"""A second look at the nearest mentions that the match check left out, now in their sentences.

Alone, "driver shortages" is too general to answer for a shortage of truck drivers. It does answer in a sentence on
trucking whose effect is the one asked about.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Links
from knockon.scoring.matching import STEM, features, is_ruled_out, wording
from knockon.scoring.networks import Floats, forward, sigmoid
from knockon.scoring.topics import LEAST_COSINE, Topic
from knockon.scoring.valence import leanings
from knockon.scoring.vectors import vectors_of

MOST_LOOKS = 6
LEAST_PRODUCT = 0.36  # of the two sides' cosines


def worth_a_look(cause: Topic, effect: Topic, links: Links) -> NDArray[np.intp]:
    """The positions of the strongest signed claim of each of the nearest pairs of concepts."""
    sides = cause.nearness(links["cause"]), effect.nearness(links["effect"])
    product = sides[0] * sides[1]
    is_near = (np.minimum(*sides) >= LEAST_COSINE) & (product >= LEAST_PRODUCT)
    rows = np.flatnonzero(is_near & ~links["denied"] & (links["sign"] != 0))
    rows = rows[np.lexsort((-links["strength"][rows], -product[rows]))]
    firsts = np.unique(np.stack([links["cause"][rows], links["effect"][rows]], 1), axis=0, return_index=True)[1]
    return rows[np.sort(firsts)[:MOST_LOOKS]]


def chances_in_context(cause: Topic, effect: Topic, links: Links) -> NDArray[np.float64]:
    """For each side of each mention, the chance that it is what the question asks about."""
    if not len(links):
        return np.empty((2, 0))
    sentences = [mention.sentence for mention in cause.source.mentions(links["mention"].tolist())]
    sides = []
    for topic, ids, other in (
        (cause, links["cause"], effect.nearness(links["effect"])),
        (effect, links["effect"], cause.nearness(links["cause"])),
    ):
        name, found = topic.meaning.name, topic.source.concepts(ids)
        inputs = features_in_context(name, topic.vector, found.names, found.vectors, sentences, other)
        allowed = [not is_ruled_out(name, each) for each in found.names]
        sides.append(np.maximum(sigmoid(forward("second_look", inputs)[:, 0]) * allowed, topic.matches(ids)))
    return np.array(sides)


def features_in_context(
    name: str, vector: Floats, names: Sequence[str], vectors: Floats, sentences: Sequence[str], other_side: Floats
) -> Floats:
    """How much of the question each sentence holds, the other side's cosine, valence, and the match check's own."""
    spelt = wording(name).spelt
    importance = np.maximum(vectors_of(list(spelt.values())) @ vector, 0.05)
    starts = [re.compile(rf"\b{re.escape(base[:STEM])}", re.IGNORECASE) for base in spelt]
    held = np.array([[bool(start.search(sentence)) for start in starts] for sentence in sentences])
    own = [held @ importance / importance.sum(), held.all(1), (~held * importance).max(1), other_side]
    asked, found = leanings(vector), leanings(vectors)  # hydration and dehydration are near, but of unlike valence
    own += [np.tanh(asked) * np.tanh(found), abs(asked - found)]
    return np.hstack([np.stack(own, 1), features(name, vector, names, vectors)], dtype=np.float32)
