"""How a move spreads along a map's signed arrows, and the loops that bring it back."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from knockon.planning.causal_map import Arrow
from knockon.scoring.tally import MIRRORED_DISCOUNT

FADING = 0.8  # what each step after the first leaves, however well it is supported
LONGEST_LOOP = 8


@dataclass(frozen=True)
class Trail:
    nodes: tuple[str, ...]
    arrows: tuple[Arrow, ...]
    moves: tuple[int, ...]  # of each node
    strength: float


@dataclass(frozen=True)
class Loop:
    kind: Literal["reinforcing", "balancing"]
    nodes: tuple[str, ...]  # the last leads back to the first
    strength: float  # the weight of its weakest arrow
    arrows: tuple[Arrow, ...]

    @property
    def label(self) -> str:
        return " → ".join([*self.nodes, self.nodes[0]])


def is_mirrored(arrow: Arrow, move: int) -> bool:
    """Whether every quote has the cause moving the other way."""
    return bool(arrow.evidence) and all(quote.mirrored != (move < 0) for quote in arrow.evidence)


def trails(arrows: Iterable[Arrow], start: str, move: int, steps: int) -> Iterator[Trail]:
    """Trails with no node twice, though one may end where it began. Only the strongest to a node and move goes on."""
    leaving = defaultdict(list)
    for arrow in arrows:
        if arrow.sign and arrow.cause != arrow.effect:
            leaving[arrow.cause].append(arrow)
    best: dict[tuple[str, int], float] = {}
    level = [Trail((start,), (), (move,), 1 / FADING)]
    for _ in range(steps):
        longer = [
            _extended(trail, arrow)
            for trail in level
            for arrow in leaving[trail.nodes[-1]]
            if arrow.effect not in trail.nodes[1:]
        ]
        level = []
        for trail in sorted(longer, key=lambda trail: -trail.strength):
            end = trail.nodes[-1], trail.moves[-1]
            if end[0] == start:
                yield trail
            elif trail.strength > best.get(end, -1):
                best[end] = trail.strength
                level.append(trail)
                yield trail


def loops(arrows: Iterable[Arrow], limit: int) -> list[Loop]:
    """The best supported, short ones first among equals. A dense map has too many to list them all."""
    arrows = list(arrows)
    found: dict[frozenset[tuple[str, str]], Loop] = {}
    for start in dict.fromkeys(arrow.cause for arrow in arrows):
        for trail in trails(arrows, start, 1, LONGEST_LOOP):
            if trail.nodes[-1] == start:
                weakest = min(arrow.weight for arrow in trail.arrows)
                loop = Loop(
                    "reinforcing" if trail.moves[-1] > 0 else "balancing", trail.nodes[:-1], weakest, trail.arrows
                )
                found.setdefault(frozenset(arrow.ends for arrow in trail.arrows), loop)
    return sorted(found.values(), key=lambda loop: -math.prod(FADING * arrow.weight for arrow in loop.arrows))[:limit]


def without_cycles(arrows: Iterable[Arrow]) -> tuple[list[Arrow], list[Arrow]]:
    """The arrows kept, and those dropped: each is the weakest of a cycle."""
    below: dict[str, set[str]] = defaultdict(set)
    kept: list[Arrow] = []
    dropped: list[Arrow] = []
    for arrow in sorted(arrows, key=lambda arrow: -arrow.weight):
        reached = below[arrow.effect] | {arrow.effect}
        (dropped if arrow.cause in reached else kept).append(arrow)
        if arrow.cause not in reached:
            for upstream in [below[arrow.cause], *(nodes for nodes in below.values() if arrow.cause in nodes)]:
                upstream |= reached
    return kept, dropped


def _extended(trail: Trail, arrow: Arrow) -> Trail:
    move = trail.moves[-1]
    strength = trail.strength * FADING * arrow.weight * (MIRRORED_DISCOUNT if is_mirrored(arrow, move) else 1)
    return Trail((*trail.nodes, arrow.effect), (*trail.arrows, arrow), (*trail.moves, move * arrow.sign), strength)
