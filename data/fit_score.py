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
from knockon.scoring.score import features

STRENGTH = 0.1  # little freedom: many features fitted freely on so few pairs carry over badly to other sets


def fitted(inputs, labels):
    spread = inputs.std(0) + 1e-6
    model = LogisticRegression(C=STRENGTH, class_weight="balanced").fit(inputs / spread, labels)
    return model.coef_[0] / spread, model.intercept_


def best_accuracy(labels, scores):
    mistaken, found, _ = roc_curve(labels, scores)
    return (found + 1 - mistaken).max() / 2


if __name__ == "__main__":
    view, pairs = CausalGraph(sys.argv[1]).view(), read_pairs(Path(sys.argv[2]))
    rows = [features(gather(view, view.topic(pair.cause), view.topic(pair.effect), 2)) for pair in pairs]
    inputs = np.array([list(row.values()) for row in rows])
    labels, kinds = np.array([pair.label == "1" for pair in pairs]), np.array([pair.kind for pair in pairs])
    # A reversed pair goes with the pair that it reverses.
    causes = [pair.effect if pair.kind == "reversed" else pair.cause for pair in pairs]
    scores = np.zeros(len(pairs))
    for known, held in GroupKFold(5).split(inputs, labels, causes):
        weights, bias = fitted(inputs[known], labels[known])
        scores[held] = inputs[held] @ weights + bias
    for kind in sorted(set(kinds[~labels])):
        chosen = labels | (kinds == kind)
        print(f"{kind}: best accuracy {best_accuracy(labels[chosen], scores[chosen]):.3f}")
    weights, bias = fitted(inputs, labels)
    print(dict(zip(rows[0], weights.round(3).tolist(), strict=True)), bias)
    networks.save("score", [(weights[:, None], bias)])
