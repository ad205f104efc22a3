"""Adding up mentions by independent source, and citing the best of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Links, Source
from knockon.scoring.answers import Evidence

Doubles = NDArray[np.float64]
MIRRORED_DISCOUNT = 0.5


@dataclass(frozen=True)
class Claims:
    """Mentions, with how each fits a question."""

    links: Links
    match: Doubles
    mirrored: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.links)

    def __getitem__(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Claims":
        return Claims(self.links[chosen], self.match[chosen], self.mirrored[chosen])

    @property
    def strengths(self) -> Doubles:
        return self.links["strength"] * self.match * np.where(self.mirrored, MIRRORED_DISCOUNT, 1)

    @property
    def support(self) -> float:
        return float(by_source(np.zeros(len(self), np.intp), self.links["origin"], self.strengths, 1)[0][0])

    @property
    def sources(self) -> int:
        return len(np.unique(self.links["origin"]))

    @property
    def unmirrored(self) -> "Claims":
        return self[~self.mirrored]

    @property
    def are_mostly_denials(self) -> bool:
        return 2 * self[self.links["denied"]].support >= self.support

    def cited(self, source: Source, limit: int) -> tuple[Evidence, ...]:
        """The best quotes: unmirrored and closely matched first, and each source's best before any second."""
        order = np.lexsort((self.links["mention"], -self.strengths * self.match, self.mirrored))
        is_first = np.zeros(len(order), bool)
        is_first[np.unique(self.links["origin"][order], return_index=True)[1]] = True
        order = np.concatenate([order[is_first], order[~is_first]])[: 2 * limit]
        quotes: dict[str, Evidence] = {}
        for evidence in self._evidence(source, order.tolist()):
            quotes.setdefault("".join(filter(str.isalnum, evidence.sentence.lower())), evidence)
        return tuple(quotes.values())[:limit]

    def _evidence(self, source: Source, rows: Sequence[int]) -> list[Evidence]:
        mentions = source.mentions(self.links["mention"][rows].tolist()) if rows else []
        return [
            Evidence(
                **vars(mention),
                sign=int(self.links["sign"][row]),
                match=round(float(self.match[row]), 3),
                mirrored=bool(self.mirrored[row]),
            )
            for row, mention in zip(rows, mentions, strict=True)
        ]


def by_source(
    groups: NDArray[np.intp], origins: NDArray[np.int64], strengths: Doubles, size: int
) -> tuple[Doubles, NDArray[np.intp]]:
    """For each of `size` groups: the sum over its sources of their strongest mention, and how many sources."""
    order = np.lexsort((-strengths, origins, groups))
    groups, origins = groups[order], origins[order]
    is_best = np.ones(len(order), bool)
    is_best[1:] = (groups[1:] != groups[:-1]) | (origins[1:] != origins[:-1])
    is_best &= strengths[order] > 0
    return np.bincount(groups[is_best], strengths[order][is_best], size).astype(np.float64), np.bincount(
        groups[is_best], minlength=size
    )
