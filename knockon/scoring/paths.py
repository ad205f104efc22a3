"""Chains of steps from one topic to another, found by searching from both ends and meeting in the middle."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from knockon.ontology.errors import UsageError
from knockon.scoring.answers import Route, Step
from knockon.scoring.hops import Hops
from knockon.scoring.matching import chances
from knockon.scoring.prior import Prior, prior, roles
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

MOST_STEPS = 4
BEAM = 12  # concepts from which a search goes one step further
JOINING_COSINE, JOINING_MATCH = 0.8, 0.6
MOST_JOINS = 30
Leg = tuple[Hops, int]  # one hop among its fellows


@dataclass(frozen=True)
class Frontier:
    """The hops that go on from the end of a trail."""

    hops: Hops
    trail: tuple[Leg, ...] = ()

    @property
    def weight(self) -> float:
        return math.prod(hops.onward[hop] for hops, hop in self.trail)


@dataclass(frozen=True)
class Chain:
    """A route whose quotes have not been fetched."""

    ahead: tuple[Leg, ...]  # from the cause
    behind: tuple[Leg, ...]  # from the effect
    weight: float

    def __len__(self) -> int:
        return len(self.ahead) + len(self.behind)

    @property
    def sign(self) -> int:
        return math.prod(int(hops.sign[hop]) for hops, hop in self.ahead + self.behind)

    @property
    def match(self) -> float:
        """How well the worst fitting step matches what it starts from."""
        return min(float(hops.claims_of(hop).match.max()) for hops, hop in self.ahead + self.behind)

    @property
    def through(self) -> set[int]:
        return {int(hops.far[hop]) for hops, hop in self.ahead + self.behind}

    def repeats(self, other: "Chain") -> bool:
        """Whether it passes through every stop of another chain of the same sign."""
        shared = len(self.through & other.through)
        return shared >= len(other) - 1 and self.sign == other.sign


def check_hops(hops: int) -> None:
    if not 1 <= hops <= MOST_STEPS:
        raise UsageError(f"Hops must be from 1 to {MOST_STEPS}, not {hops}.")


def frontiers(view: View, topic: Topic, forward: bool, depth: int) -> Iterator[list[Frontier]]:
    """What lies one step from the topic, then two, up to `depth`. No concept is gone through twice."""
    level = [Frontier(view.hops(topic, forward))]
    passed = set(topic.close.tolist())
    for _ in range(depth - 1):
        yield level
        options = [
            (-front.weight * weight, at, hop)
            for at, front in enumerate(level)
            for hop, weight in enumerate(front.hops.onward)
            if weight
        ]
        following: list[Frontier] = []
        for _, at, hop in sorted(options):
            front = level[at]
            if len(following) < BEAM and int(front.hops.far[hop]) not in passed:
                passed.add(int(front.hops.far[hop]))
                following.append(Frontier(view.further(front.hops, hop, forward), (*front.trail, (front.hops, hop))))
        level = following
    yield level


def chains(view: View, cause: Topic, effect: Topic, steps: int, checked: bool = True) -> list[Chain]:
    """Distinct chains of two to `steps` steps, the strongest first. Unchecked ones serve only for counting."""
    if steps < 2 or not len(cause.close) or not len(effect.close):
        return []
    ahead, behind = (
        list(frontiers(view, cause, True, (steps + 1) // 2)),
        list(frontiers(view, effect, False, steps // 2)),
    )
    ends = set(cause.close.tolist()) | set(effect.close.tolist())
    meetings = [
        meeting
        for length in range(2, steps + 1)
        for first in ahead[(length - 1) // 2]
        for second in behind[length // 2 - 1]
        for meeting in _meetings(first, second)
    ]
    found: list[Chain] = []
    for chain in sorted(meetings, key=lambda chain: -chain.weight)[:MOST_JOINS]:
        concepts = [int(hops.far[hop]) for hops, hop in chain.ahead + chain.behind[:-1]]
        if ends & chain.through or len(set(concepts)) < len(concepts) or any(chain.repeats(other) for other in found):
            continue
        if (match := _join_match(chain) if checked else 1) >= JOINING_MATCH:
            found.append(replace(chain, weight=chain.weight * match))
    return sorted(found, key=lambda chain: -chain.weight)


def _meetings(first: Frontier, second: Frontier) -> Iterator[Chain]:
    one, other = first.hops, second.hops
    cosines = other.concepts.vectors @ one.concepts.vectors.T
    cosines = one.topic.source.vocabulary.ruled(other.concepts.names, one.concepts.names, cosines).T
    rows, columns = np.nonzero(cosines >= JOINING_COSINE)
    # The concept where they meet is one hub, not two.
    weights = np.sqrt(one.onward[rows] * one.weight[rows] * other.onward[columns] * other.weight[columns])
    weights *= cosines[rows, columns] ** 2 * first.weight * second.weight
    for at in np.argsort(-weights, kind="stable")[: min(MOST_JOINS, np.count_nonzero(weights))]:
        yield Chain(
            (*first.trail, (one, int(rows[at]))), (*second.trail, (other, int(columns[at]))), float(weights[at])
        )


def _join_match(chain: Chain) -> float:
    """The one step's effect must be the next step's cause, or a kind of it."""
    (reached, hop), (needed, at) = chain.ahead[-1], chain.behind[-1]
    if reached.far[hop] == needed.far[at]:
        return 1
    given, wanted = reached.concepts, needed.concepts
    match = chances(wanted.names[at], wanted.vectors[at], [given.names[hop]], given.vectors[[hop]])
    return float(reached.topic.source.vocabulary.ruled([wanted.names[at]], [given.names[hop]], match[None])[0, 0])


def step_priors(chain: Chain) -> Iterator[tuple[Prior, int]]:
    """What the prior makes of each step, with the step's sign."""
    for legs, forward in ((chain.ahead, True), (chain.behind, False)):
        for hops, hop in legs:
            ends = hops.topic.roles, roles(hops.concepts.vectors[hop])
            yield prior(*(ends if forward else ends[::-1])), int(hops.sign[hop])


def route(chain: Chain, trend: int) -> Route:
    """The chain with a quote for each step, when its first cause moves by `trend`."""
    legs = [(leg, True) for leg in chain.ahead] + [(leg, False) for leg in reversed(chain.behind)]
    steps = []
    for leg, forward in legs:
        steps.append(step(leg, forward, trend))
        trend = steps[-1].trend
    mirrored = any(step.evidence.mirrored for step in steps)
    return Route(tuple(steps), chain.sign, round(chain.weight, 4), min(step.count for step in steps), mirrored)


def step(leg: Leg, forward: bool, trend: int) -> Step:
    """One hop in causal order, when its cause moves by `trend`."""
    hops, hop = leg
    claims = hops.claims_of(hop)
    claims = claims[~claims.links["denied"]]
    claims = replace(claims, mirrored=claims.links["cause_trend"] != trend)
    names = hops.topic.meaning.name, hops.concepts.names[hop]
    cause, effect = names if forward else names[::-1]
    sign, (evidence,) = int(hops.sign[hop]), claims.cited(hops.topic.source, 1)
    return Step(
        cause, effect, sign, trend * sign, round(float(hops.weight[hop]), 4), len(claims), claims.sources, evidence
    )
