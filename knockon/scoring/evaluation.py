"""`evaluate`: how well answers tell causal pairs from others, beside what can be done with no documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from knockon.ontology.errors import UsageError
from knockon.ontology.progress import Progress
from knockon.scoring.pairs import Pair, answers, read_pairs
from knockon.scoring.score import score_without_documents
from knockon.scoring.vectors import vectors_of
from knockon.scoring.view import View

if TYPE_CHECKING:
    from knockon.scoring.methods.method import Method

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
    accuracy_c_threshold: float | None = None  # on the c-score, for a 2019 method that has one
    f1_c_threshold: float | None = None


def evaluate(view: View, path: Path, hops: int, progress: Progress) -> list[Evaluation]:
    pairs, causal = _labelled(path)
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
    return [
        _figures(method, kind, causal[rows], np.array(ranked, float)[rows], np.array(said)[rows] if said else None)
        for kind, rows in _subsets(pairs, causal).items()
        for method, (ranked, said) in methods.items()
    ]


def evaluate_method(open_method: "Callable[[], Method]", path: Path, progress: Progress) -> list[Evaluation]:
    """One of the 2019 methods, opened only once the table has proved sound, since its index may take long."""
    pairs, causal = _labelled(path)
    method, found = open_method(), []
    for pair in pairs:
        answer = method.answer(pair.cause, pair.effect, quotes=0)
        found.append((answer.score, answer.c_score, answer.verdict == "yes"))
        progress("Asking", len(found), len(pairs))
    scores, c_scores, yes = map(np.array, zip(*found, strict=True))
    return [
        _figures(method.name, kind, causal[rows], scores[rows], yes[rows])
        if len(method.thresholds) == 1
        else _figures_of_two(method.name, kind, causal[rows], scores[rows], c_scores[rows], yes[rows])
        for kind, rows in _subsets(pairs, causal).items()
    ]


def _labelled(path: Path) -> tuple[list[Pair], np.ndarray]:
    pairs = read_pairs(path)
    causal = np.array([_label(pair, path) for pair in pairs])
    if not causal.any():
        raise UsageError(f"{path} has no causal pair; label some 1.")
    return pairs, causal


def _subsets(pairs: list[Pair], causal: np.ndarray) -> dict[str, np.ndarray]:
    kinds = np.array([pair.kind.lower() for pair in pairs])
    subsets = {"all": np.ones(len(pairs), bool)}
    if len(named := sorted(set(kinds[~causal].tolist()) - {""})) > 1:
        subsets |= {kind: causal | (kinds == kind) for kind in named}
    return subsets


def _figures_of_two(
    method: str, kind: str, causal: np.ndarray, scores: np.ndarray, c_scores: np.ndarray, yes: np.ndarray
) -> Evaluation:
    """Every threshold on the c-score with every one on the score, as in the paper's table 5. AUC is the score's."""
    tried = {
        least: _figures(method, kind, causal, np.where(c_scores >= least, scores, -np.inf), None)
        for least in np.unique(c_scores[causal]).tolist()
    }
    for_accuracy = max(tried, key=lambda least: tried[least].best_accuracy)
    for_f1 = max(tried, key=lambda least: tried[least].best_f1)
    return replace(
        _figures(method, kind, causal, scores, yes),
        best_accuracy=tried[for_accuracy].best_accuracy,
        accuracy_threshold=tried[for_accuracy].accuracy_threshold,
        accuracy_c_threshold=for_accuracy,
        best_f1=tried[for_f1].best_f1,
        f1_threshold=tried[for_f1].f1_threshold,
        f1_c_threshold=for_f1,
    )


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
