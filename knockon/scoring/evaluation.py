"""`evaluate`: how well answers tell causal pairs from others, beside what can be done with no documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from knockon.ontology.errors import UsageError
from knockon.ontology.progress import Progress
from knockon.scoring.pairs import Pair, answers, read_pairs
from knockon.scoring.score import score_without_documents
from knockon.scoring.vectors import vectors_of
from knockon.scoring.view import View

LABELS = {
    "1": True,
    "causal": True,
    "true": True,
    "yes": True,
    "0": False,
    "noncausal": False,
    "false": False,
    "no": False,
}


@dataclass(frozen=True)
class Evaluation:
    """The best figures take the best threshold on these very rows, as the 2019 paper does."""

    method: str
    kind: str  # of the non-causal pairs that the causal ones are set against
    best_accuracy: float  # with both classes weighed alike
    accuracy_threshold: float
    best_f1: float
    f1_threshold: float
    auc: float
    precision: float | None  # of the verdict yes, as shipped
    recall: float | None


def evaluate(view: View, path: Path, hops: int, progress: Progress) -> list[Evaluation]:
    pairs = read_pairs(path)
    causal = np.array([_label(pair, path) for pair in pairs])
    if not causal.any():
        raise UsageError(f"{path} has no causal pair; label some 1.")
    scores, yes = [], []
    for done, answer in enumerate(answers(view, [(pair.cause, pair.effect) for pair in pairs], hops, quotes=1), 1):
        scores.append(answer.score)
        yes.append(answer.verdict == "yes")
        progress("Asking", done, len(pairs))
    phrases = (vectors_of([pair.cause for pair in pairs]), vectors_of([pair.effect for pair in pairs]))
    methods: dict[str, tuple[Sequence[float], list[bool] | None]] = {
        "knockon": (scores, yes),
        "similarity alone": ((phrases[0] * phrases[1]).sum(1), None),
        "empty graph": ([score_without_documents(pair.cause, pair.effect) for pair in pairs], None),
    }
    kinds = np.array([pair.kind.lower() for pair in pairs])
    subsets = {"all": np.ones(len(pairs), bool)}
    if len(named := sorted(set(kinds[~causal].tolist()) - {""})) > 1:
        subsets |= {kind: causal | (kinds == kind) for kind in named}
    return [
        _figures(method, kind, causal[rows], np.array(ranked, float)[rows], np.array(said)[rows] if said else None)
        for kind, rows in subsets.items()
        for method, (ranked, said) in methods.items()
    ]


def _label(pair: Pair, path: Path) -> bool:
    label = "".join(filter(str.isalnum, pair.label.lower().removesuffix(".0")))
    if label not in LABELS or pair.label.startswith("-"):
        raise UsageError(
            f"Line {pair.line} of {path} has the label {pair.label!r}; use 1 or 0, or causal or non_causal."
        )
    return LABELS[label]


def _figures(method: str, kind: str, causal: np.ndarray, scores: np.ndarray, yes: np.ndarray | None) -> Evaluation:
    positives, negatives = np.sort(scores[causal]), np.sort(scores[~causal])
    thresholds = np.unique(positives)
    found, mistaken = (len(side) - np.searchsorted(side, thresholds) for side in (positives, negatives))
    accuracy = (found / len(positives) + 1 - mistaken / max(len(negatives), 1)) / 2
    f1 = 2 * found / (found + mistaken + len(positives))
    beaten = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    auc = beaten.mean() / 2 / len(negatives) if len(negatives) else 1
    figures = accuracy.max(), thresholds[accuracy.argmax()], f1.max(), thresholds[f1.argmax()], auc
    precision = round(float(causal[yes].mean()), 4) if yes is not None and yes.any() else None
    recall = round(float(yes[causal].mean()), 4) if yes is not None else None
    best_accuracy, at, best_f1, f1_at, area = (round(float(figure), 4) for figure in figures)
    return Evaluation(method, kind, best_accuracy, at, best_f1, f1_at, area, precision, recall)
