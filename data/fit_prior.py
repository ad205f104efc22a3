"""Train the cause-and-effect model on a graph's own edges.

python data/fit_prior.py GRAPH
"""

import itertools
import random
import re
import sys
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, softplus

from knockon.extraction.embedder import embedder
from knockon.kg.snapshot import open_snapshot
from knockon.ontology.concepts import meaning
from knockon.ontology.words import word_set
from knockon.scoring import networks
from knockon.scoring.prior import WIDTHS

EPOCHS, BATCH, HIDDEN = 5, 1024, 1280
BYSTANDERS, NEARBY, SHORT = 300_000, 1000, 3  # mentions tried; characters each way; words at most


def links(graph):
    """Cause, effect and sign: once for each source, up to three times."""
    columns = [graph.mentions[name].to_numpy() for name in ("cause", "effect", "sign", "origin")]
    rows = np.unique(np.stack(columns, 1)[~graph.mentions["denied"].to_numpy()], axis=0)[:, :3]
    rows, counts = np.unique(rows[rows[:, 0] != rows[:, 1]], axis=0, return_counts=True)
    return np.repeat(rows, np.minimum(counts, 3), axis=0)


def bystanders(graph, names):
    """Links with one end swapped for a phrase of as many words that only stands nearby.

    Returns rows of cause, effect and both again after the swap; and the new phrases, numbered on from `names`.
    """
    chance, rows, new = random.Random(0), [], {}
    columns = [graph.mentions[name].to_numpy() for name in ("document", "sentence_start", "cause", "effect")]
    documents = graph.documents.select(["part", "text_hash"]).to_pylist()
    chosen = np.array(chance.sample(range(len(graph.mentions)), min(BYSTANDERS, len(graph.mentions))))
    for document, start, *ends in sorted(
        np.stack(columns, 1)[chosen].tolist(), key=lambda row: documents[row[0]]["part"]
    ):
        swapped = int(chance.random() < 0.7)  # mostly the effect, where a neutral thing is the likelier mistake
        size = len(names[ends[swapped]].split())
        if size > SHORT:
            continue
        text = part_texts(graph, documents[document]["part"])[documents[document]["text_hash"]]
        words = re.findall(r"[\w-]+|[^\w\s]", text[max(start - NEARBY, 0) : start + NEARBY].lower())[1:-1]
        runs = itertools.groupby(words, lambda word: word[0].isalpha() and word not in word_set("function"))
        own = set(" ".join(names[end] for end in ends).split())
        phrases = [list(run) for is_content, run in runs if is_content]
        if phrases := [run for run in phrases if len(run) == size and run[-1] not in own and not is_verb(run)]:
            after = list(ends)
            after[swapped] = new.setdefault(meaning(" ".join(chance.choice(phrases))).name, len(names) + len(new))
            rows.append(ends + after)
    return np.array(rows), list(new)


@lru_cache(1)
def part_texts(graph, part):
    table = graph.texts(part)
    return dict(zip(table["text_hash"].to_pylist(), table["text"].to_pylist(), strict=True))


def is_verb(words):
    return words[-1].endswith(("ed", "ly"))


def train(vectors, rows, others):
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
            ends = [roles(column) for column in others[torch.randint(len(others), (BATCH // 8,))].T]
            real, idle = ((one[0][3] * other[1][3]).sum(1) for one, other in (ends[:2], ends[2:]))
            causal = softplus(-real).mean() + softplus(idle).mean()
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
    others, phrases = bystanders(graph, graph.concepts["name"].to_pylist())
    vectors = np.vstack([graph.vectors, embedder().embed(phrases).astype(np.float16)])
    layers = train(torch.from_numpy(vectors), torch.tensor(links(graph)).long(), torch.tensor(others))
    networks.save("prior", layers, np.float16)
