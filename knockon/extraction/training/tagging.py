"""Train the encoder and its heads together."""

import random
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from knockon.extraction import labels
from knockon.extraction.training.examples import Example, drawn_pairs
from knockon.extraction.training.loop import fit
from knockon.extraction.training.network import Network
from knockon.ontology.progress import Progress

TOKENS_PER_BATCH = 800
LEAST_STEPS = 50  # an epoch; few sentences make smaller batches
TYPICAL_BATCH = 25  # sentences; losses are sums over this, so that a small batch counts for little
HEAD_RATE = 8  # times the encoder's
MASKED_SHARE = 0.06  # of the tokens outside cues, so that the model reads structure and not topics


def train_network(
    network: Network, examples: list[Example], mask: int, epochs: int, rate: float, checkpoint: Path, progress: Progress
) -> None:
    # Frozen word vectors keep words that training never saw comparable with those it did.
    network.encoder.embeddings.word_embeddings.requires_grad_(False)
    heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": network.encoder.parameters(), "lr": rate}, {"params": heads, "lr": HEAD_RATE * rate}]
    batch = min(TOKENS_PER_BATCH, max(100, sum(map(len, examples)) // LEAST_STEPS))
    fit(network, groups, examples, partial(_loss, network, mask), epochs, batch, checkpoint, progress)


def _loss(network: Network, mask: int, batch: list[Example], chance: random.Random) -> Tensor:
    ids = torch.tensor([example.ids for example in batch])
    cue_tags = torch.tensor([example.cue_tags for example in batch])
    hidden = (torch.rand(ids.shape) < MASKED_SHARE) & (cue_tags == labels.NO_CUE)
    hidden[:, [0, -1]] = False
    states = network.encoder(ids.masked_fill(hidden, mask)).last_hidden_state
    loss = _summed(network.cues(states), cue_tags)
    return (loss + _span_loss(network, states, batch) + _pair_loss(network, states, batch, chance)) / TYPICAL_BATCH


def _span_loss(network: Network, states: Tensor, batch: list[Example]) -> Tensor | float:
    found = [(row, cue) for row, example in enumerate(batch) for cue in example.cues]
    if not found:
        return 0.0
    rows, cues = zip(*found, strict=True)
    offsets = torch.arange(states.shape[1]) - torch.tensor([cue.position for cue in cues]).unsqueeze(1)
    tags, kinds = network.spans(states[list(rows)], offsets)
    tag_loss = _summed(tags, torch.tensor([cue.tags for cue in cues]))
    return 0.3 * tag_loss + _summed(kinds.view(-1, 2, 3), torch.tensor([(cue.relation, cue.stance) for cue in cues]))


def _pair_loss(network: Network, states: Tensor, batch: list[Example], chance: random.Random) -> Tensor | float:
    found = [(row, pair) for row, example in enumerate(batch) for pair in drawn_pairs(example, chance)]
    if not found:
        return 0.0
    rows, pairs = zip(*found, strict=True)
    marks = torch.zeros(len(pairs), states.shape[1], dtype=torch.long)
    for row, pair in enumerate(pairs):
        marks[row, slice(*pair.first)] = 1
        marks[row, slice(*pair.second)] = 2
    outputs = network.pairs(states[list(rows)], marks).view(-1, 4, 3)
    targets = torch.tensor([(pair.link, pair.marked, pair.relation, pair.stance) for pair in pairs])
    weights = (0.6, 1.5, 0.3, 0.3)
    return sum(weight * _summed(outputs[:, head], targets[:, head]) for head, weight in enumerate(weights))


def _summed(logits: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(logits.reshape(-1, logits.shape[-1]), targets.reshape(-1), reduction="sum")
