"""From mentions to arrows."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Ids, Source
from knockon.ontology.errors import UsageError
from knockon.ontology.weights import weight
from knockon.planning.causal_map import Arrow
from knockon.scoring.tally import Claims, Doubles, by_source
from knockon.scoring.verdict import CONTESTED_SHARE

QUOTES = 3
STRAY_SHARE = 0.1  # support this small beside the reverse arrow's is most likely a few misread sentences


@dataclass(frozen=True)
class Pairs:
    """Mentions added up for each ordered pair of nodes. Tables have a row a pair, and a column for each sign + 1."""

    cause: Ids
    effect: Ids
    cell: NDArray[np.intp]  # of each mention, in a flattened table
    support: Doubles
    sources: NDArray[np.intp]
    denial: Doubles

    @property
    def against(self) -> Doubles:
        """Against a signed arrow stand its denials, denials of any effect, and statements of the opposite sign."""
        return self.denial + (self.denial[:, [1]] + self.support[:, ::-1]) * [1, 0, 1]


def pairs_of(claims: Claims, causes: Ids, effects: Ids) -> Pairs:
    """`causes` and `effects` number each claim's two nodes from 0."""
    size, links = int(effects.max(initial=0)) + 1, claims.links
    ends, pair = np.unique(causes * size + effects, return_inverse=True)
    cell = 3 * pair + links["sign"] + 1
    (support, sources), (denial, _) = (
        by_source(cell, links["origin"], claims.strengths * (links["denied"] == denied), 3 * len(ends))
        for denied in (False, True)
    )
    return Pairs(ends // size, ends % size, cell, *(table.reshape(-1, 3) for table in (support, sources, denial)))  # type: ignore[arg-type]


def arrow_of(cause: str, effect: str, sign: int, supporting: Claims, opposing: Claims, source: Source) -> Arrow:
    return Arrow(
        cause,
        effect,
        sign,
        round(weight(supporting.support, opposing.support), 4),
        len(supporting),
        supporting.sources,
        opposing.support > CONTESTED_SHARE * supporting.support,
        supporting.cited(source, QUOTES),
        opposing.cited(source, QUOTES),
    )


def by_chance(*mentions: int) -> float:
    """The support that misread sentences alone give to a link between things mentioned this often."""
    return math.prod(max(count, 1) for count in mentions) ** 0.25 / 12


def check_weight(min_weight: float) -> None:
    if not 0 <= min_weight <= 1:
        raise UsageError(f"The least weight must be from 0 to 1, not {min_weight}.")
