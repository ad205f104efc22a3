"""A cheap first look that spares the encoder the sentences that hold no mention."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knockon.extraction.batching import equal_length_batches
from knockon.extraction.runtime import open_session
from knockon.extraction.windows import Window

TOKENS_PER_BATCH = 4000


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
