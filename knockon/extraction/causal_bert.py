"""Causal-BERT's input, and running a trained model. That needs no torch, so it is safe beside faiss."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from knockon.extraction.batching import equal_length_batches
from knockon.extraction.labels import MARKED_LABELS
from knockon.extraction.marked import Classification, MarkedPair
from knockon.extraction.runtime import open_session, open_tokenizer
from knockon.extraction.tokens import token_span
from knockon.ontology.errors import KnockonError, UsageError

if TYPE_CHECKING:
    from tokenizers import Tokenizer

ARCHITECTURES = ("c-bert", "event-aware", "masked-event")
MARKERS = ("<e1>", "</e1>", "<e2>", "</e2>")
BLANK = "blank"
TOKENS_PER_BATCH = 512

# A model's folder. The settings are written first and the network last, so that half a model is never run.
SETTINGS, NETWORK, ENCODER, HEAD = "causal-bert.json", "causal-bert.onnx", "encoder", "head.pt"


@dataclass(frozen=True)
class Settings:
    architecture: str
    longest: int  # tokens


@dataclass(frozen=True)
class Encoded:
    ids: list[int]
    marks: list[int]  # 1 on the tokens of e1, 2 on those of e2

    def __len__(self) -> int:
        return len(self.ids)


def is_model(folder: Path) -> bool:
    return (folder / SETTINGS).is_file()


def read_settings(folder: Path) -> Settings:
    """Of a finished model."""
    try:
        if (folder / NETWORK).is_file() and (folder / ENCODER / "tokenizer.json").is_file():
            return Settings(**json.loads((folder / SETTINGS).read_text("utf-8")))
    except (ValueError, TypeError):
        pass
    raise KnockonError(f"{folder} holds no finished Causal-BERT model; run `knockon train --architecture` to make one.")


def encoded(pair: MarkedPair, tokenizer: "Tokenizer", settings: Settings) -> Encoded:
    """The sentence with markers around its events. A long one is cut to the stretch around them."""
    text, at, spans = "", 0, {}
    for (start, end), mark in sorted([(pair.e1, 1), (pair.e2, 2)]):
        event = BLANK if settings.architecture == "masked-event" else pair.text[start:end]
        text += f"{pair.text[at:start]}<e{mark}> "
        spans[mark] = len(text), len(text) + len(event)
        text += f"{event} </e{mark}>"
        at = end
    encoding = tokenizer.encode(text + pair.text[at:])
    marks = np.zeros(len(encoding), int)
    for mark, span in spans.items():
        marks[slice(*token_span(encoding.offsets, *span))] = mark
    first, last = np.flatnonzero(marks)[[0, -1]]
    distances = np.abs(np.arange(len(marks)) - (first + last) / 2)
    distances[[sequence is None for sequence in encoding.sequence_ids]] = -1  # [CLS] and [SEP] always stay
    kept = np.sort(np.argsort(distances, kind="stable")[: settings.longest])
    if marks[kept].sum() < marks.sum():
        raise UsageError(f"The events of {pair.id} must lie within {settings.longest} tokens of each other.")
    return Encoded(np.array(encoding.ids)[kept].tolist(), marks[kept].tolist())


def classify(pairs: Sequence[MarkedPair], folder: Path) -> list[Classification]:
    settings = read_settings(folder)
    tokenizer, session = open_tokenizer(folder / ENCODER / "tokenizer.json"), open_session(folder / NETWORK)
    inputs = [encoded(pair, tokenizer, settings) for pair in pairs]
    chances = np.empty((len(pairs), len(MARKED_LABELS)))
    for batch in equal_length_batches(inputs, TOKENS_PER_BATCH):
        names = [wanted.name for wanted in session.get_inputs()]  # C-BERT reads no marks
        feed = {name: np.array([getattr(inputs[row], name) for row in batch], np.int64) for name in names}
        chances[batch] = np.exp(session.run(None, feed)[0])
    return [
        Classification(
            pair.id,
            MARKED_LABELS[row.argmax()],
            round(float(row.max()), 3),
            pair.text[slice(*pair.e1)],
            pair.text[slice(*pair.e2)],
        )
        for pair, row in zip(pairs, chances, strict=True)
    ]
