"""The event-aware classifier, run on the tagger's encoder pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from knockon.extraction import labels
from knockon.extraction.runtime import open_session
from knockon.extraction.tagger import Floats, Reading, softmax
from knockon.extraction.tokens import TokenSpan

PAIRS_PER_RUN = 32  # two long lists make hundreds of pairs
_TURNED = [labels.NO_LINK, labels.BACKWARD, labels.FORWARD]


@dataclass(frozen=True)
class Judgement:
    """Probabilities of no link, of the pair's first event causing its second, and of the reverse."""

    link: Floats  # by knockon's rule
    marked: Floats  # by SemEval's
    kinds: Floats  # logits of the relation, and of the stance


class Classifier:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "pairs.onnx")

    def judge(self, pairs: Sequence[tuple[Reading, TokenSpan, TokenSpan]]) -> list[Judgement]:
        """The readings must be of one length."""
        judgements = []
        for first in range(0, len(pairs), PAIRS_PER_RUN):
            some = pairs[first : first + PAIRS_PER_RUN]
            states = np.stack([reading.states for reading, _, _ in some])
            marks = np.zeros(states.shape[:2], np.int64)
            for row, (_, *events) in enumerate(some):
                marks[row, slice(*min(events))] = 1
                marks[row, slice(*max(events))] = 2
            logits = self._session.run(None, {"states": states, "marks": marks})[0].reshape(-1, 4, 3)
            for (_, one, other), chances, kinds in zip(some, softmax(logits[:, :2]), logits[:, 2:], strict=True):
                link, marked = chances if one < other else chances[:, _TURNED]
                judgements.append(Judgement(link, marked, kinds))
        return judgements
