"""A cheap first look that spares the encoder the sentences that hold no mention."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knockon.extraction.batching import equal_length_batches
from knockon.extraction.runtime import open_session
from knockon.extraction.windows import Window

TOKENS_PER_BATCH = 4000
SHORT = 10  # words
_PLAIN = re.compile(r"\b(cause[sd]?|(leads?|led) to|result(s|ed)? in)\b")
_VERB = re.compile(
    r"\b((reduc|increas|rais|decreas|improv|damag|driv|creat|produc|promot|induc|provok)(e|es|ed)"
    r"|(prevent|trigger|inhibit|boost|lower|cut|hurt|harm|worsen|weaken|spark|fuel|curb|slow|affect|disrupt)(s|ed)?)\b"
)


def is_plainly_causal(sentence: str) -> bool:
    """Such a sentence always passes: the network doubts a plain one whose other words are rare."""
    return bool(_PLAIN.search(sentence) or (sentence.count(" ") < SHORT and _VERB.search(sentence)))


class Gate:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "gate.onnx")

    def scores(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """How much each window looks as if it holds a cue, as log odds."""
        scores = np.empty(len(windows), np.float32)
        for batch in equal_length_batches(windows, TOKENS_PER_BATCH):
            (logits,) = self._session.run(None, {"ids": np.array([windows[position].ids for position in batch])})
            scores[batch] = np.logaddexp.reduce(logits, axis=1)
        return scores
