"""Fit a mention's confidence, and the threshold to keep it, on sentences that the network never saw."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from knockon.extraction.candidates import Candidate, Characters
from knockon.extraction.extractor import Calibration, Extractor
from knockon.extraction.training.rows import Row

UNFITTED = Calibration(weights=[0.25, 0.4, 0.1, 0.2, 0.4], bias=-2.5, threshold=0.59, gate_threshold=math.inf)
LEAST_CANDIDATES = 100


def calibrated(folder: Path, held_out: list[Row], fallback: Calibration) -> Calibration:
    """`fallback` with its confidence fitted anew, if the held-out sentences are enough for that."""
    extractor = Extractor(folder, thorough=True, calibration=fallback)
    by_sentence = defaultdict(list)
    for candidate, _ in extractor.candidates([row["text"] for row in held_out]):
        by_sentence[candidate.sentence].append(candidate)
    features = [candidate.features for found in by_sentence.values() for candidate in found]
    right = [_is_right(candidate, held_out[row]) for row, found in by_sentence.items() for candidate in found]
    if len(right) < LEAST_CANDIDATES or len(set(right)) < 2:
        return fallback
    fitted = LogisticRegression().fit(features, right)
    return replace(fallback, weights=fitted.coef_[0].round(4).tolist(), bias=round(float(fitted.intercept_[0]), 4))


def _is_right(candidate: Candidate, row: Row) -> bool:
    """Each side shares at least half its words with the same side of one labelled mention."""

    def words(span: Characters) -> set[int]:
        return {word.start() for word in re.finditer(r"\w+", row["text"]) if span[0] <= word.start() < span[1]}

    def agrees(found: Characters, labelled: dict[str, int]) -> bool:
        one, other = words(found), words((labelled["start"], labelled["end"]))
        return 4 * len(one & other) >= len(one) + len(other)

    return any(
        agrees(candidate.cause, mention["cause"]) and agrees(candidate.effect, mention["effect"])
        for mention in row["mentions"]
    )
