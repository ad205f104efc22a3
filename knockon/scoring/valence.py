"""Whether a phrase names something welcome or a harm. Harms mostly cause harms, which helps to check a sign."""

import math

from knockon.ontology.concepts import Meaning, phrase_text
from knockon.scoring.networks import Floats, forward
from knockon.scoring.vectors import vectors_of


def valence(phrase: str, meaning: Meaning) -> float:
    """From -1, a harm, to +1: by the phrase as a whole, and by its concept turned by its trend."""
    whole, concept = leanings(vectors_of([phrase_text(phrase), meaning.name]))
    return math.tanh(whole + (meaning.trend or 1) * concept)


def leanings(vectors: Floats) -> Floats:
    """How far each vector lies toward the welcome words and away from the harmful."""
    return forward("valence", vectors)[..., 0]
