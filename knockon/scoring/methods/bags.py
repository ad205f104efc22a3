"""Numbered bags of terms, and the bags that hold each term. Only the vocabulary is ever in memory."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from knockon.kg.arrow_files import mapped, read_arrow, write_arrow

Numbers = NDArray[np.integer]
BAGS_AT_ONCE = 100_000


def write_bags(folder: Path, bags: Iterable[Iterable[str]]) -> None:
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    remaining, sizes = iter(bags), [np.zeros(1, np.int32)]
    with (folder / "members.int32").open("wb") as file:
        while some := [{numbers[term] for term in bag} for bag in itertools.islice(remaining, BAGS_AT_ONCE)]:
            file.write(np.fromiter(itertools.chain.from_iterable(some), np.int32).data)
            sizes.append(np.fromiter(map(len, some), np.int32))
    np.save(folder / "bag_starts.npy", np.concatenate(sizes).cumsum(dtype=np.int64))
    terms = pa.table({"term": pa.array(list(numbers), pa.large_string())})
    write_arrow(folder / "terms.arrow", terms.schema, terms.to_batches())
    _invert(folder, len(numbers))


def _invert(folder: Path, terms: int) -> None:
    """A counting sort by term, straight into the file."""
    members, starts = np.frombuffer(mapped(folder / "members.int32"), np.int32), np.load(folder / "bag_starts.npy")
    blocks = [(first, starts[first : first + BAGS_AT_ONCE + 1]) for first in range(0, len(starts) - 1, BAGS_AT_ONCE)]
    free = np.zeros(terms + 1, np.int64)
    for _, edges in blocks:
        free[1:] += np.bincount(members[edges[0] : edges[-1]], minlength=terms)
    free = free.cumsum()
    np.save(folder / "term_starts.npy", free)
    holders = np.lib.format.open_memmap(folder / "holders.npy", "w+", np.int32, members.shape)
    for first, edges in blocks:
        block = members[edges[0] : edges[-1]]
        order = np.argsort(block, kind="stable")
        bags = np.repeat(np.arange(first, first + len(edges) - 1), np.diff(edges))[order]
        block = block[order]
        holders[free[block] + np.arange(len(block)) - np.searchsorted(block, block)] = bags
        free[:-1] += np.bincount(block, minlength=terms)
    holders.flush()


class Bags:
    def __init__(self, folder: Path) -> None:
        self.terms = terms = read_arrow(folder / "terms.arrow")["term"]
        self.number = lru_cache(50_000)(lambda term: terms.index(term).as_py())  # -1 if no bag has it
        self._members = np.frombuffer(mapped(folder / "members.int32"), np.int32)
        self._bag_starts, self._term_starts, self._holders = (
            np.load(folder / f"{name}.npy", "r") for name in ("bag_starts", "term_starts", "holders")
        )

    def __len__(self) -> int:
        return len(self._bag_starts) - 1

    def __contains__(self, term: object) -> bool:
        return self.number(term) >= 0

    def frequencies(self) -> Numbers:
        """How many bags hold each term."""
        return np.diff(self._term_starts)

    def holding(self, term: str) -> Numbers:
        """The bags with this term, in order."""
        number = self.number(term)
        return self._holders[slice(*self._term_starts[number : number + 2]) if number >= 0 else slice(0)]

    def contents(self, bags: Numbers) -> tuple[Numbers, Numbers]:
        """The terms of these bags end to end, and how many each has."""
        ends = self._bag_starts[bags + 1]
        sizes = ends - self._bag_starts[bags]
        return self._members[np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())], sizes
