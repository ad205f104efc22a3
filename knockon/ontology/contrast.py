"""Opposites and siblings, which must never stand in for each other however close their vectors are."""

import re
from collections import defaultdict
from collections.abc import Set
from functools import cache

from knockon.ontology.concepts import base_form
from knockon.ontology.words import word_lines

_NEGATING = ("un", "in", "im", "il", "ir", "dis", "non", "de", "anti", "mal", "counter")
_OPPOSED = (
    ("re", "de"),
    ("af", "de"),
    ("hyper", "hypo"),
    ("over", "under"),
    ("in", "ex"),
    ("micro", "macro"),
    ("pre", "post"),
    ("endo", "exo"),
)
_NEGATIONS = frozenset({"non", "anti", "no", "not", "without"})
_LABEL = re.compile(r"[a-z]|[a-z]?\d+[a-z]?|[iv]{2,3}")  # type 1, vitamin b12, stage ii


@cache
def _rivals() -> dict[str, set[str]]:
    rivals: dict[str, set[str]] = defaultdict(set)
    for line in word_lines("contrasts"):
        sides = [{base_form(word) for word in side.split("/")} for side in line.split()]
        for side in sides:
            for word in side:
                rivals[word] |= set().union(*sides) - side
    return dict(rivals)


def contrasts(asked: Set[str], found: Set[str]) -> bool:
    """Whether the words that two concepts do not share set them against each other."""
    missing, extra = asked - found, found - asked
    if _NEGATIONS & (missing | extra):
        return True
    return any(_are_rivals(one, other) for one in missing for other in extra)


def _are_rivals(one: str, other: str) -> bool:
    if other in _rivals().get(one, ()):
        return True
    short, long = (one, other) if len(one) < len(other) else (other, one)
    if len(short) <= 4 and _LABEL.fullmatch(one) and _LABEL.fullmatch(other):
        return True
    if len(short) > 3 and long.endswith(short) and long.removesuffix(short) in _NEGATING:
        return True
    return short[-4:] == long[-4:] and any(
        first.startswith(left) and second == right + first.removeprefix(left)
        for left, right in _OPPOSED
        for first, second in ((one, other), (other, one))
    )
