"""The training loop that every model shares: AdamW, a warm-up and linear decay, resumable by epoch."""

import random
from collections.abc import Callable, Sequence, Sized
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from knockon.extraction.batching import equal_length_batches
from knockon.ontology.progress import Progress, silent

T = TypeVar("T", bound=Sized)
WARM_UP = 0.06


def fit(
    model: nn.Module,
    groups: list[dict[str, Any]],
    examples: Sequence[T],
    loss: Callable[[list[T], random.Random], Tensor],
    epochs: int,
    tokens_per_batch: int,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> None:
    """Train `model` in place. `groups` are the optimiser's parameter groups, each with its peak rate."""
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    peaks = [group["lr"] for group in optimiser.param_groups]
    first_epoch = 0
    if checkpoint and checkpoint.exists():
        first_epoch, weights, moments = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    model.train()
    for epoch in range(first_epoch, epochs):
        chance = random.Random(epoch)
        torch.manual_seed(epoch)
        shuffled = chance.sample(examples, len(examples))
        batches = list(equal_length_batches(shuffled, tokens_per_batch))
        chance.shuffle(batches)
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            loss([shuffled[position] for position in batch], chance).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            progress(
                f"Training the {type(model).__name__.lower()}", epoch * len(batches) + step + 1, epochs * len(batches)
            )
        if checkpoint:
            unfinished = checkpoint.with_suffix(".tmp")
            torch.save((epoch + 1, model.state_dict(), optimiser.state_dict()), unfinished)
            unfinished.replace(checkpoint)
    model.eval()
