"""Arrows of a draft that rest on two steps, through a concept that the analyst did not list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from knockon.planning.causal_map import Arrow
from knockon.planning.factors import Factor, between
from knockon.scoring.hops import Hops
from knockon.scoring.naming import BARE, clarity
from knockon.scoring.paths import JOINING_COSINE, Chain, chains, route
from knockon.scoring.view import View

LEAST_BRIDGE = 0.2  # in a large graph, weak chains join everything to everything
BEST_HOPS = 25
TRIED, DRAWN = 6, 2  # for each cause
REPEATED_STEPS = 3


def bridges(view: View, factors: Sequence[Factor], stated: Sequence[Arrow], min_weight: float) -> list[Arrow]:
    listed = {concept for factor in factors for topic in factor.topics for concept in topic.close.tolist()}
    least = max(LEAST_BRIDGE, min_weight)
    leaving: dict[str, set[str]] = defaultdict(set)
    for arrow in stated:
        leaving[arrow.cause].add(arrow.effect)
    found = []
    for cause, effects in _likely_pairs(view, factors, listed, least):
        reached = _reached(leaving, cause.phrase)
        for effect in [effect for effect in effects if effect.phrase not in reached][:TRIED]:
            if bridge := _bridge(view, cause, effect, listed, least):
                found.append(bridge)

    drawn: list[Arrow] = []
    for arrow in sorted(found, key=lambda arrow: -arrow.weight):
        has_room = sum(other.cause == arrow.cause for other in drawn) < DRAWN
        # Against a stated arrow, a mere chain is no ground for a loop.
        is_return = any(other.ends == arrow.ends[::-1] for other in stated)
        if has_room and not is_return and arrow.effect not in _reached(leaving, arrow.cause):
            leaving[arrow.cause].add(arrow.effect)
            drawn.append(arrow)
    return drawn


def is_clear(chain: Chain) -> bool:
    """A bare word such as "costs" means one thing in the first sentence and another in the next."""
    return all(clarity(hops.concepts.names[hop], hops.concepts.keys[hop]) > BARE for hops, hop in chain.ahead)


def _reached(leaving: dict[str, set[str]], start: str) -> set[str]:
    reached = {start}
    for _ in range(REPEATED_STEPS):
        reached |= {effect for cause in reached for effect in leaving[cause]}
    return reached


def _likely_pairs(
    view: View, factors: Sequence[Factor], listed: set[int], least: float
) -> Iterator[tuple[Factor, list[Factor]]]:
    """For each cause, the effects whose best causes are among its best effects, the likeliest first."""

    def best(hops: Hops) -> tuple[np.ndarray, np.ndarray]:
        weights = np.sqrt(hops.onward * hops.weight) * np.array([far not in listed for far in hops.far.tolist()], bool)
        chosen = np.argsort(-weights, kind="stable")[:BEST_HOPS]
        return hops.concepts.vectors[chosen], weights[chosen]

    behind = [best(view.hops(factor.topics[0], False)) for factor in factors]
    vectors, weights = (np.concatenate(column) for column in zip(*behind, strict=True))
    owners = np.repeat(np.arange(len(factors)), [len(weights) for _, weights in behind])
    for cause in factors:
        own_vectors, own_weights = best(view.hops(cause.topics[0], True))
        joins = (own_vectors @ vectors.T >= JOINING_COSINE) * np.outer(own_weights, weights)
        promise = np.zeros(len(factors))
        np.maximum.at(promise, owners, joins.max(0, initial=0))
        order = np.argsort(-promise, kind="stable")[: np.count_nonzero(promise >= least)]
        yield cause, [factors[at] for at in order if factors[at].keys.isdisjoint(cause.keys)]


def _bridge(view: View, cause: Factor, effect: Factor, listed: set[int], least: float) -> Arrow | None:
    start, end = cause.topics[0], effect.topics[0]
    found = [chain for chain in chains(view, start, end, 2) if is_clear(chain)]
    strong = [chain for chain in found if chain.weight >= least]
    if len({chain.sign for chain in strong}) != 1 or strong[0].through & listed:
        return None
    best = route(strong[0], start.trend)
    if best.mirrored or len(between(view, cause, effect)[0].opposing):
        return None
    return Arrow(
        cause.phrase,
        effect.phrase,
        best.sign * start.trend * end.trend,
        best.weight,
        best.count,
        min(step.sources for step in best.steps),
        evidence=tuple(step.evidence for step in best.steps),
        via=best.steps[0].effect,
    )
