"""Batches of token sequences of one length.

Nothing is ever padded, so no model needs a mask and no output depends on the rest of its batch.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized


def equal_length_batches(sequences: Sequence[Sized], tokens_per_batch: int) -> Iterator[list[int]]:
    """Positions in `sequences`, grouped so that each batch has one length."""
    by_length = defaultdict(list)
    for position, sequence in enumerate(sequences):
        by_length[len(sequence)].append(position)
    for length, positions in by_length.items():
        batches = min(len(positions), -(-length * len(positions) // tokens_per_batch))
        for batch in range(batches):
            yield positions[batch::batches]
