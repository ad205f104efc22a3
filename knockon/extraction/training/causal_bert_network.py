"""Causal-BERT's networks (Khetan et al. 2020, equations 5 to 17), on any Hugging Face encoder."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from knockon.extraction.labels import MARKED_LABELS

DROPOUT = 0.4


class Head(nn.Module):
    """The first token's vector and the mean vector of each event, each through its own layer, then a shared one."""

    def __init__(self, hidden: int, events: int) -> None:
        super().__init__()
        self.drop = nn.Dropout(DROPOUT)
        self.sentence = nn.Linear(hidden, hidden)
        self.events = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(events))
        self.out = nn.Linear((1 + events) * hidden, len(MARKED_LABELS))

    def forward(self, states: Tensor, marks: Tensor) -> Tensor:
        states = torch.tanh(states)
        parts = [self.sentence(self.drop(states[:, 0]))]
        for mark, layer in enumerate(self.events, 1):
            event = (marks == mark).unsqueeze(-1).float()
            parts.append(layer(self.drop((states * event).sum(1) / event.sum(1))))
        return self.out(self.drop(torch.cat(parts, -1)))


class Classifier(nn.Module):
    """C-BERT has no layers for events. The masked-event network is the event-aware one, given other input."""

    def __init__(self, encoder: PreTrainedModel, architecture: str) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = Head(encoder.config.hidden_size, events=0 if architecture == "c-bert" else 2)

    def forward(self, ids: Tensor, marks: Tensor) -> Tensor:
        """The logarithm of each label's probability."""
        return self.head(self.encoder(input_ids=ids).last_hidden_state, marks).log_softmax(-1)


def export(network: Classifier, ids: Tensor, marks: Tensor, path: Path) -> None:
    unfinished = path.with_suffix(".tmp")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            (ids, marks),
            str(unfinished),
            input_names=["ids", "marks"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in ("ids", "marks")},
            opset_version=18,
            dynamo=False,
        )
    unfinished.replace(path)
