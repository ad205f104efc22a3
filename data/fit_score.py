"""Fit the score on the analyst's development pairs, and print its accuracy cross-validated by cause.

python data/fit_score.py GRAPH PAIRS.csv
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve
from sklearn.model_selection import GroupKFold

from knockon import CausalGraph
from knockon.scoring import networks
from knockon.scoring.case import gather
from knockon.scoring.pairs import read_pairs
from knockon.scoring.score import Odds, features
from knockon.scoring.vectors import vectors_of

# Little freedom: many features fitted freely on so few pairs carry over badly to other sets.
STRENGTH = 0.3
TELLING = {
    "reversed": ("direction", "soft direction", "stated direction"),
    "opposite": ("sign", "soft sign", "stated sign", "valence"),
    "related": ("linked", "direction", "sign", "causal", "likeness", "soft count", "support"),
    "random": ("linked", "likeness", "soft count", "soft excess"),
}
SHARES = {"reversed": 0.25, "opposite": 0.5, "related": 0.25, "random": 1}  # of wrong questions, for each right one
WELCOME = """good benefit success better safety stability health prosperity peace improvement gain advantage strength
recovery wellbeing security protection efficiency trust cooperation comfort clean resilience progress happiness support
reliability abundance harmony thriving"""
HARMFUL = """bad harm failure worse danger instability illness poverty conflict damage loss problem weakness crisis
suffering threat destruction waste distrust violence pain pollution collapse disruption misery accident breakdown
scarcity disorder dying"""
VALENCE_SCALE = 6  # so that most phrases stay short of the ends


def save_valence():
    axis = vectors_of(WELCOME.split()).mean(0) - vectors_of(HARMFUL.split()).mean(0)
    networks.save("valence", [(VALENCE_SCALE * axis[:, None] / np.linalg.norm(axis), [0])])


def fitted(inputs, names, kinds):
    """One model for each kind of wrong question, as the columns of one layer."""
    spread = inputs.std(0) + 1e-6
    weights, biases = np.zeros((len(names), len(TELLING))), np.zeros(len(TELLING))
    for at, kind in enumerate(Odds._fields):
        rows, columns = np.isin(kinds, ("causal", kind)), [names.index(name) for name in TELLING[kind]]
        model = LogisticRegression(C=STRENGTH, class_weight="balanced")
        model.fit((inputs / spread)[rows][:, columns], kinds[rows] == "causal")
        weights[columns, at], biases[at] = model.coef_[0] / spread[columns], model.intercept_[0] - np.log(SHARES[kind])
    return weights, biases


def cross_validated(inputs, names, pairs):
    """The best accuracy against each kind."""
    kinds = np.array([pair.kind for pair in pairs])
    # A reversed pair goes with the pair that it reverses.
    causes = [pair.effect if pair.kind == "reversed" else pair.cause for pair in pairs]
    scores = np.zeros(len(pairs))
    for known, held in GroupKFold(5).split(inputs, kinds, causes):
        weights, biases = fitted(inputs[known], names, kinds[known])
        scores[held] = [Odds(*row).score for row in inputs[held] @ weights + biases]
    for kind in TELLING:
        chosen = np.isin(kinds, ("causal", kind))
        mistaken, found, _ = roc_curve(kinds[chosen] == "causal", scores[chosen])
        yield kind, (found + 1 - mistaken).max() / 2


if __name__ == "__main__":
    save_valence()
    view, pairs = CausalGraph(sys.argv[1]).view(), read_pairs(Path(sys.argv[2]))
    rows = [features(gather(view, view.topic(pair.cause), view.topic(pair.effect), 2)) for pair in pairs]
    inputs, names = np.array([list(row.values()) for row in rows]), list(rows[0])
    for kind, accuracy in cross_validated(inputs, names, pairs):
        print(f"{kind}: best accuracy {accuracy:.3f}")
    networks.save("score", [fitted(inputs, names, np.array([pair.kind for pair in pairs]))])
