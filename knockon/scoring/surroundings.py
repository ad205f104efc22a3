"""What lies around topics, in the order that it is worth telling: well supported, well named, new and to the point."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knockon.ontology.lexicon import word_of
from knockon.ontology.weights import weight
from knockon.scoring.gathering import Gathered, gathered, spelt
from knockon.scoring.hops import HUB_MENTIONS, Hops
from knockon.scoring.matching import wording
from knockon.scoring.naming import are_rivals, gist
from knockon.scoring.networks import Floats, sigmoid
from knockon.scoring.prior import prior, roles
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

FIRST_ENDS, LATER_ENDS = 600, 60  # concepts looked at, one step from a topic and further on
# What each of these leaves of a factor's worth.
VAGUE, UNSIGNED, PROPER_NAME, REPEAT, KIND = 0.03, 0.5, 0.4, 0.25, 0.35
FIRST_SIBLING, LATER_SIBLING = 0.96, 0.6  # each one taken before it from the same place
NEW_COSINES = (0.6, 0.77)  # from new to a repeat
OTHER_SIGN = 0.12  # off the cosine of two things that move apart
ENOUGH_SUPPORT = 1.5  # from which the documents count for more than the prior
MUCH_SUPPORT = 30  # so much earns a place even beside a similar factor
STANDING = 0.14  # weights near 1 hardly differ, so this power of a step's share of the best support counts too
PASSABLE = 0.25  # the least clarity of a name that a way may go on through


@dataclass(frozen=True, eq=False)
class Stop:
    """A factor, and the way to it from a topic."""

    topic: Topic
    before: "Stop | None"
    among: Gathered
    hop: int

    @property
    def hops(self) -> Hops:
        return self.among.hops

    @property
    def forward(self) -> bool:
        return self.among.forward

    @property
    def concept(self) -> int:
        return int(self.hops.far[self.hop])

    @property
    def vector(self) -> Floats:
        return self.hops.concepts.vectors[self.hop]

    @property
    def trail(self) -> tuple["Stop", ...]:
        return (*self.before.trail, self) if self.before else (self,)

    @property
    def sign(self) -> int:
        """Of the whole way."""
        return int(self.hops.sign[self.hop]) * (self.before.sign if self.before else 1)

    @property
    def plain_name(self) -> str:
        return self.hops.concepts.names[self.hop]

    @cached_property
    def name(self) -> str:
        return spelt(self.hops, self.hop)

    @cached_property
    def roles(self) -> Floats:
        return roles(self.vector)

    @cached_property
    def place(self) -> Floats:
        """A unit vector, half of its meaning and half of what it tends to cause and be caused by."""
        return np.concatenate([self.vector, self.roles.ravel() / np.linalg.norm(self.roles)]) * 0.5**0.5

    @cached_property
    def merit(self) -> float:
        """By the prior: how likely a thin or disputed step is, and how well a later one keeps to the topic."""
        step, way = (
            prior(topic.roles, self.roles) if self.forward else prior(self.roles, topic.roles)
            for topic in (self.hops.topic, self.topic)
        )
        odds = (step.linked + step.causal + min(step.direction, 0)) / 2
        odds += min(self.hops.sign[self.hop] * step.same_sign, 0)
        support = self.among.support[self.hop]
        dispute = 1 - self.hops.weight[self.hop] / weight(support, 0)
        doubt = min(1 / (1 + (support / ENOUGH_SUPPORT) ** 2) + 2 * dispute, 1)
        merit = 1 - doubt * (1 - sigmoid(odds - 1))
        return float(merit * (sigmoid((way.linked + way.causal) / 2 - 1.5) if self.before else 1))


def surroundings(
    view: View, starts: Sequence[tuple[Topic, bool]], depth: int, mirroring: bool, least_weight: float = 0
) -> Iterator[tuple[Stop, float]]:
    """Each stop and its worth, up to `depth` steps forward (True) or back from the topics.

    A worth can only fall as more is told, so it is worked out afresh when its stop comes to the top.
    """
    waiting: list[tuple[float, int, float, Stop]] = []
    order, siblings, told = itertools.count(), Counter[int](), _Told([topic for topic, _ in starts])

    def offer(topic: Topic, before: Stop | None, hops: Hops, forward: bool, share: float) -> None:
        among = gathered(hops, forward, LATER_ENDS if before else FIRST_ENDS, mirroring or bool(before))
        weights, signs = among.hops.weight, among.hops.sign
        worths = share * weights * np.maximum(among.clarity, VAGUE) * np.where(signs, 1, 0 if before else UNSIGNED)
        worths *= (among.support / among.support.max(initial=1)) ** STANDING
        for hop in np.flatnonzero((worths > 0) & (weights >= least_weight)).tolist():
            heapq.heappush(waiting, (-worths[hop], next(order), worths[hop], Stop(topic, before, among, hop)))

    for topic, forward in starts:
        offer(topic, None, view.hops(topic, forward), forward, 1)
    while waiting:
        _, number, most, stop = heapq.heappop(waiting)
        rival = -waiting[0][0] if waiting else 0
        crowding = (LATER_SIBLING if stop.before else FIRST_SIBLING) ** siblings[id(stop.among)]
        worth = most * crowding
        for factor in (told.novelty, lambda stop: stop.merit, _generality):  # the cheapest first
            worth *= factor(stop) if worth >= rival else 1
        if worth and worth < rival:
            heapq.heappush(waiting, (-worth, number, most, stop))
        elif worth:
            siblings[id(stop.among)] += 1
            told.stops.append(stop)
            yield stop, worth if stop.before else worth / crowding
            if len(stop.trail) < depth and stop.sign and stop.among.clarity[stop.hop] >= PASSABLE * bool(waiting):
                onward = view.further(stop.hops, stop.hop, stop.forward)
                hub = 1 + np.log1p(stop.hops.concepts.mentions[stop.hop] / HUB_MENTIONS) / 4
                offer(stop.topic, stop, onward, stop.forward, worth**0.7 / hub)


def stops_around(view: View, topic: Topic, most: int) -> Iterator[Stop]:
    """Up to `most` of a topic's effects and as many of its causes, by their weight and name alone."""
    for forward in (True, False):
        among = gathered(view.hops(topic, forward), forward, LATER_ENDS, True)
        for hop in np.argsort(-among.hops.weight * among.clarity, kind="stable")[:most].tolist():
            yield Stop(topic, None, among, hop)


def _generality(stop: Stop) -> float:
    """One sentence about a person or a place is an anecdote."""
    is_proper = not stop.name.islower() and not gist(stop.plain_name).entry
    return PROPER_NAME if is_proper and stop.among.support[stop.hop] < ENOUGH_SUPPORT else 1


class _Told:
    def __init__(self, topics: Sequence[Topic]) -> None:
        self.own = {concept for topic in topics for concept in topic.close.tolist()}
        self.stops: list[Stop] = []

    def novelty(self, stop: Stop) -> float:
        """From 1 down, as the stop is more like one that has been told; 0 if it is that one, or a topic."""
        novelty = 1.0
        if stop.concept in self.own or any(stop.concept == earlier.concept for earlier in stop.trail[:-1]):
            return 0
        for other in self.stops:
            cosine, is_alongside = float(stop.place @ other.place), stop.forward == other.forward
            if stop.concept == other.concept:
                if is_alongside and (stop.sign == other.sign or stop.before or not stop.sign):
                    return 0
            elif cosine > NEW_COSINES[0] - 0.2 and not are_rivals(stop.plain_name, other.plain_name):
                novelty = min(novelty, _apart(stop, other, cosine))
        return novelty


def _apart(stop: Stop, other: Stop, cosine: float) -> float:
    one, another = gist(stop.plain_name), gist(other.plain_name)
    # Crop prices are not crop yields, but crop damage is only crops seen from the other side.
    has_harm = any("harm" in word_of(wording(each.plain_name).head).things for each in (stop, other))
    if one.is_like(another) or (has_harm and one.stems ^ another.stems in ({one.head}, {another.head})):
        return REPEAT**2
    cosine -= OTHER_SIGN * (stop.sign != other.sign and not has_harm)
    novelty = float(np.interp(cosine, NEW_COSINES, (1, REPEAT)))
    if stop.sign == other.sign and (one.stems <= another.stems or another.stems <= one.stems):
        return min(novelty, KIND)
    return novelty ** (1 / (1 + stop.among.support[stop.hop] / MUCH_SUPPORT))
