"""What lies around topics, in the order that it is worth telling: well supported, well named, new and to the point."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from knockon.ontology.lexicon import word_of
from knockon.scoring.gathering import gathered
from knockon.scoring.hops import Hops
from knockon.scoring.matching import wording
from knockon.scoring.naming import are_rivals, gist
from knockon.scoring.stops import FIRST_ENDS, LATER_ENDS, Stop
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

# What each of these leaves of a factor's worth.
VAGUE, UNSIGNED, PROPER_NAME, REPEAT, KIND = 0.03, 0.5, 0.3, 0.25, 0.35
FIRST_SIBLING, LATER_SIBLING = 0.975, 0.6  # each one taken before it from the same place
SAME_THEME = 0.8  # each one before it that has its modifier: supply shocks, then supply chains
NEW_COSINES = (0.6, 0.77)  # from new to a repeat
OTHER_SIGN = 0.12  # off the cosine of two things that move apart
NO_ANECDOTE = 4  # the support from which a proper name is a factor like any other
HUB_MENTIONS = 1500  # a concept mentioned this often passes on half: it means different things in different sentences
MUCH_SUPPORT = 30  # so much earns a place even beside a similar factor
STANDING = 0.14  # weights near 1 hardly differ, so this power of a step's share of the best support counts too
USUAL_STEP = 0.55  # what a good further step leaves of the worth passed on to it
EXPLORED = 0.93  # and what each look leaves of that hope, since the best have been found
PASSABLE = 0.25  # the least clarity of a name that a way may go on through


def surroundings(
    view: View, starts: Sequence[tuple[Topic, bool]], depth: int, mirroring: bool, least_weight: float = 0
) -> Iterator[tuple[Stop, float]]:
    """Each stop and its worth, up to `depth` steps forward (True) or back from the topics.

    A worth can only fall as more is told, so it is worked out afresh when its stop comes to the top.
    """
    waiting: list[tuple[float, int, float, Stop]] = []
    unexplored: list[tuple[float, int, Stop]] = []  # by the share of its worth that each passes on
    order, siblings, told = itertools.count(), Counter[int](), _Told([topic for topic, _ in starts])

    def offer(topic: Topic, before: Stop | None, hops: Hops, forward: bool, share: float) -> None:
        among = gathered(hops, forward, LATER_ENDS if before else FIRST_ENDS, mirroring or bool(before))
        weights, signs = among.hops.weight, among.hops.sign
        worths = share * weights * np.maximum(among.clarity, VAGUE) * np.where(signs, 1, 0 if before else UNSIGNED)
        worths *= (among.support / among.support.max(initial=1)) ** STANDING
        for hop in np.flatnonzero((worths > 0) & (weights >= least_weight)).tolist():
            heapq.heappush(waiting, (-worths[hop], next(order), worths[hop], Stop(topic, before, among, hop)))

    promise = USUAL_STEP
    for topic, forward in starts:
        offer(topic, None, view.hops(topic, forward), forward, 1)
    while waiting or unexplored:
        # Looking beyond a stop is slow, and put off until what lies there could well come next.
        if unexplored and (not waiting or unexplored[0][0] * promise < waiting[0][0]):
            share, _, stop = heapq.heappop(unexplored)
            promise *= EXPLORED
            offer(stop.topic, stop, view.further(stop.hops, stop.hop, stop.forward), stop.forward, -share)
            continue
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
                hub = 1 + stop.hops.concepts.mentions[stop.hop] / HUB_MENTIONS
                heapq.heappush(unexplored, (-(worth**0.7) / hub, number, stop))


def _generality(stop: Stop) -> float:
    """A sentence or two about a person or a place is an anecdote."""
    is_proper = not stop.name.islower() and not gist(stop.plain_name).entry
    return PROPER_NAME if is_proper and stop.among.support[stop.hop] < NO_ANECDOTE else 1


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
                novelty = min(novelty, KIND)
            elif cosine > NEW_COSINES[0] - 0.2:
                novelty = min(novelty, _apart(stop, other, cosine))
        own = gist(stop.plain_name)
        themes = sum(bool(own.modifiers & gist(other.plain_name).modifiers) for other in self.stops)
        is_echo = own.stems < gist(stop.topic.meaning.name).stems  # as oil is, of oil prices
        return min(novelty * SAME_THEME**themes, KIND if is_echo else 1)


def _apart(stop: Stop, other: Stop, cosine: float) -> float:
    one, another = gist(stop.plain_name), gist(other.plain_name)
    heads = sorted((wording(each.plain_name).head for each in (stop, other)), key=len)
    if are_rivals(stop.plain_name, other.plain_name):  # imports are not exports, but inactivity is only less activity
        return REPEAT if heads[1].endswith(heads[0]) and heads[1] != heads[0] else 1
    # Crop prices are not crop yields, but crop damage is only crops seen from the other side.
    has_harm = any("harm" in word_of(head).things for head in heads)
    if one.is_like(another) or (has_harm and one.stems ^ another.stems in ({one.head}, {another.head})):
        return REPEAT**2
    cosine -= OTHER_SIGN * (stop.sign != other.sign and not has_harm)
    novelty = float(np.interp(cosine, NEW_COSINES, (1, REPEAT)))
    if stop.sign == other.sign and (one.stems <= another.stems or another.stems <= one.stems):
        return min(novelty, KIND)
    return novelty ** (1 / (1 + stop.among.support[stop.hop] / MUCH_SUPPORT))
