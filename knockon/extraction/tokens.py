"""Spans counted in tokens."""

from collections.abc import Sequence

TokenSpan = tuple[int, int]  # as a slice


def token_span(offsets: Sequence[tuple[int, int]], start: int, end: int) -> TokenSpan:
    """The tokens that touch the characters `start` to `end`."""
    touched = [position for position, (left, right) in enumerate(offsets) if left < end and right > start]
    if not touched:
        raise ValueError(f"the span {start} to {end} covers no word")
    return touched[0], touched[-1] + 1


def overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]
