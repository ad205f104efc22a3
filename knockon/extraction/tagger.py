"""The encoder pass, and the cause and effect spans that it proposes for each cue."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knockon.extraction import labels
from knockon.extraction.batching import equal_length_batches
from knockon.extraction.runtime import open_session
from knockon.extraction.tokens import TokenSpan
from knockon.extraction.windows import Window

Floats = NDArray[np.float32]
TOKENS_PER_BATCH = 400  # small enough for the activations to stay in the processor's cache
# Proposals are generous, since the classifier and the confidence threshold come after.
LEAST_CUE, LEAST_SPAN = 0.15, 0.3


@dataclass(frozen=True)
class Reading:
    """What one encoder pass made of a window."""

    window: Window
    states: Floats
    cues: Floats  # each token's probabilities


@dataclass(frozen=True)
class Proposal:
    reading: Reading
    cause: TokenSpan
    effect: TokenSpan
    cue: TokenSpan
    kinds: Floats  # logits of the relation, and of the stance
    certainties: tuple[float, float, float]  # of the cue, the cause and the effect


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._encoder = open_session(folder / "encoder.onnx")
        self._spans = open_session(folder / "spans.onnx")

    def read(self, windows: Sequence[Window]) -> Iterator[list[Reading]]:
        """One reading a window, in batches of one length and in no particular order."""
        for batch in equal_length_batches(windows, TOKENS_PER_BATCH):
            states, cues = self._encoder.run(None, {"ids": np.array([windows[position].ids for position in batch])})
            yield list(map(Reading, (windows[position] for position in batch), states, softmax(cues)))

    def propose(self, batch: Sequence[Reading]) -> Iterator[Proposal]:
        """Each cue's causes × effects."""
        cues = [
            (reading, start)
            for reading in batch
            for start in np.flatnonzero(reading.cues[:, labels.CUE_START] > LEAST_CUE).tolist()
            if start in reading.window.owned
        ]
        if not cues:
            return
        states = np.stack([reading.states for reading, _ in cues])
        offsets = np.arange(states.shape[1]) - np.array([[start] for _, start in cues])
        tags, kinds = self._spans.run(None, {"states": states, "offsets": offsets})
        for (reading, start), tag, kind in zip(cues, softmax(tags), kinds.reshape(-1, 2, 3), strict=True):
            causes = _spans(tag, labels.CAUSE_START, labels.EFFECT_START)
            effects = _spans(tag, labels.EFFECT_START, labels.CAUSE_START)
            cue, cue_chance = (start, _cue_end(reading.cues, start)), float(reading.cues[start, labels.CUE_START])
            for (cause, cause_chance), (effect, effect_chance) in itertools.product(causes, effects):
                yield Proposal(reading, cause, effect, cue, kind, (cue_chance, cause_chance, effect_chance))


def _cue_end(cues: Floats, start: int) -> int:
    end = start + 1
    while end < len(cues) - 1 and cues[end, labels.CUE_INSIDE] > cues[start, labels.CUE_START] / 2:
        end += 1
    return end


def _spans(tags: Floats, role: int, other_role: int) -> list[tuple[TokenSpan, float]]:
    """The spans of one role, each with the mean probability of its tokens."""
    opens, continues = tags[:, role], tags[:, role + 1]
    chances = opens + continues
    inside = (chances > LEAST_SPAN) & (chances > tags[:, other_role] + tags[:, other_role + 1])
    spans: list[list[int]] = []
    for token in (np.flatnonzero(inside[1:-1]) + 1).tolist():
        if spans and spans[-1][1] == token and continues[token] > opens[token]:
            spans[-1][1] += 1
        else:
            spans.append([token, token + 1])
    return [((start, end), float(chances[start:end].sum()) / (end - start)) for start, end in spans]
