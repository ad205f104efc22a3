"""Arrows of a draft that rest on two steps, through a concept that the analyst did not list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from knockon.planning.causal_map import Arrow
from knockon.scoring.direct import direct
from knockon.scoring.hops import Hops
from knockon.scoring.paths import JOINING_COSINE, chains, route
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

LEAST_BRIDGE = 0.2  # in a large graph, weak chains join everything to everything
BEST_HOPS = 25
TRIED, DRAWN = 6, 2  # for each cause
REPEATED_STEPS = 3


def bridges(view: View, topics: Sequence[Topic], stated: Sequence[Arrow], min_weight: float) -> list[Arrow]:
    listed = {concept for topic in topics for concept in topic.close.tolist()}
    least = max(LEAST_BRIDGE, min_weight)
    leaving: dict[str, set[str]] = defaultdict(set)
    for arrow in stated:
        leaving[arrow.cause].add(arrow.effect)
    found = []
    for cause, effects in _likely_pairs(view, topics, listed, least):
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


def _reached(leaving: dict[str, set[str]], start: str) -> set[str]:
    reached = {start}
    for _ in range(REPEATED_STEPS):
        reached |= {effect for cause in reached for effect in leaving[cause]}
    return reached


def _likely_pairs(
    view: View, topics: Sequence[Topic], listed: set[int], least: float
) -> Iterator[tuple[Topic, list[Topic]]]:
    """For each cause, the effects whose best causes are among its best effects, the likeliest first."""

    def best(hops: Hops) -> tuple[np.ndarray, np.ndarray]:
        weights = np.sqrt(hops.onward * hops.weight) * np.array([far not in listed for far in hops.far.tolist()], bool)
        chosen = np.argsort(-weights, kind="stable")[:BEST_HOPS]
        return hops.concepts.vectors[chosen], weights[chosen]

    behind = [best(view.hops(topic, False)) for topic in topics]
    vectors, weights = (np.concatenate(column) for column in zip(*behind, strict=True))
    owners = np.repeat(np.arange(len(topics)), [len(weights) for _, weights in behind])
    for cause in topics:
        own_vectors, own_weights = best(view.hops(cause, True))
        joins = (own_vectors @ vectors.T >= JOINING_COSINE) * np.outer(own_weights, weights)
        promise = np.zeros(len(topics))
        np.maximum.at(promise, owners, joins.max(0, initial=0))
        order = np.argsort(-promise, kind="stable")[: np.count_nonzero(promise >= least)]
        yield cause, [topics[at] for at in order if topics[at].meaning.key != cause.meaning.key]


def _bridge(view: View, cause: Topic, effect: Topic, listed: set[int], least: float) -> Arrow | None:
    found = chains(view, cause, effect, 2)
    strong = [chain for chain in found if chain.weight >= least]
    if len({chain.sign for chain in strong}) != 1 or strong[0].through & listed:
        return None
    best = route(strong[0], cause.trend)
    if best.mirrored or len(direct(cause, effect, view.filters).opposing):
        return None
    return Arrow(
        cause.phrase,
        effect.phrase,
        best.sign * cause.trend * effect.trend,
        best.weight,
        best.count,
        min(step.sources for step in best.steps),
        evidence=tuple(step.evidence for step in best.steps),
        via=best.steps[0].effect,
    )
