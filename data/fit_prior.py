"""Train the cause-and-effect model on a graph's own edges.

python data/fit_prior.py GRAPH
"""

import itertools
import random
import re
import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, softplus

from knockon.extraction.sentences import sentences
from knockon.kg.snapshot import open_snapshot
from knockon.ontology.concepts import meaning
from knockon.ontology.words import word_set
from knockon.scoring import networks
from knockon.scoring.prior import WIDTHS

EPOCHS, BATCH, HIDDEN = 5, 1024, 1280
BYSTANDERS = 200_000
SHORT = 3  # words; bystanders are no longer, so the links that they are set against must not be


def links(graph):
    """Cause, effect and sign: once for each source, up to three times."""
    columns = [graph.mentions[name].to_numpy() for name in ("cause", "effect", "sign", "origin")]
    rows = np.unique(np.stack(columns, 1)[~graph.mentions["denied"].to_numpy()], axis=0)[:, :3]
    rows, counts = np.unique(rows[rows[:, 0] != rows[:, 1]], axis=0, return_counts=True)
    return np.repeat(rows, np.minimum(counts, 3), axis=0)


def bystanders(graph, linked):
    """Pairs of concepts that share a sentence and are linked nowhere."""
    number = {key: row for row, key in enumerate(graph.concepts["key"].to_pylist())}
    chance, pairs = random.Random(0), set()
    for part in chance.sample(graph.manifest.parts, len(graph.manifest.parts)):
        for text in graph.texts(part)["text"].to_pylist():
            for _, sentence in sentences(text[:6000]):
                words = re.findall(r"[\w-]+|[^\w\s]", sentence.lower())
                runs = itertools.groupby(words, lambda word: word[0].isalpha() and word not in word_set("function"))
                keys = [meaning(" ".join(list(run)[-SHORT:])).key for is_content, run in runs if is_content]
                found = [number[key] for key in keys if key in number]
                pairs.update(pair for pair in itertools.pairwise(found) if pair[0] != pair[1])
        if len(pairs) > BYSTANDERS:
            break
    return np.array(sorted(pair for pair in pairs if pair not in linked and pair[::-1] not in linked))


def train(vectors, rows, others, is_short):
    network = nn.Sequential(nn.Linear(vectors.shape[1], HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 2 * sum(WIDTHS)))
    steps = EPOCHS * (len(rows) // BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)

    def roles(concepts):
        noisy = vectors[concepts].float()
        noisy += 0.012 * torch.randn_like(noisy)
        output = network(noisy * 10)
        return [role.split(WIDTHS, 1) for role in output.chunk(2, 1)]

    for _ in range(EPOCHS):
        for batch in torch.randperm(len(rows))[: len(rows) // BATCH * BATCH].split(BATCH):
            cause, effect, sign = rows[batch].T
            (x_cause, x_effect), (y_cause, y_effect) = roles(cause), roles(effect)
            logits, targets = x_cause[0] @ y_effect[0].T, torch.arange(BATCH)
            linked = (cross_entropy(logits, targets) + cross_entropy(logits.T, targets)) / 2
            # Softmax leaves the level open; this pins a chance pairing near zero on the scale of odds.
            level = softplus(-logits.diagonal()).mean() + softplus(logits.roll(1, 0).diagonal()).mean()
            direction = softplus((y_cause[1] * x_effect[1]).sum(1) - (x_cause[1] * y_effect[1]).sum(1)).mean()
            same_sign = (softplus(-sign * (x_cause[2] * y_effect[2]).sum(1)) * sign.abs()).mean()
            short = is_short[cause] & is_short[effect]
            one, other = others[torch.randint(len(others), (BATCH // 3,))].T[torch.randperm(2)]
            idle = (roles(one)[0][3] * roles(other)[1][3]).sum(1)
            causal = softplus(-(x_cause[3] * y_effect[3]).sum(1))[short].mean() + softplus(idle).mean()
            (linked + level + 2 * direction + 2 * same_sign + causal).backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        print(*(f"{loss.item():.3f}" for loss in (linked, direction, same_sign, causal)), flush=True)
    first, _, second = network
    first.weight.data *= 10
    return [(layer.weight.detach().T.numpy(), layer.bias.detach().numpy()) for layer in (first, second)]


if __name__ == "__main__":
    torch.manual_seed(0)
    graph = open_snapshot(Path(sys.argv[1]))
    rows = links(graph)
    others = bystanders(graph, set(map(tuple, rows[:, :2].tolist())))
    is_short = torch.tensor([len(name.split()) <= SHORT for name in graph.concepts["name"].to_pylist()])
    layers = train(torch.tensor(graph.vectors), torch.tensor(rows).long(), torch.tensor(others), is_short)
    networks.save("prior", layers, np.float16)
