"""Factors that the documents tie to a map, and that the map lacks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knockon.planning.arrows import arrow_of
from knockon.planning.causal_map import Arrow
from knockon.planning.draft import MIN_WEIGHT
from knockon.planning.factors import Factor
from knockon.scoring.stops import Stop, stops_around
from knockon.scoring.view import View

SUGGESTED, ARROWS_SHOWN = 10, 4
BEST_STOPS = 8  # of each reading, each way
REPEATING_COSINE = 0.68  # with a factor of the map, or one suggested before


@dataclass(frozen=True)
class MissingFactor:
    name: str
    arrows: tuple[Arrow, ...]  # to and from the map's factors


def missing_factors(view: View, factors: Sequence[Factor]) -> tuple[MissingFactor, ...]:
    """Those with the most and strongest ties to the map come first."""
    topics = [topic for factor in factors for topic in factor.topics]
    listed = {concept for topic in topics for concept in topic.close.tolist()}
    ties: dict[int, dict[tuple[str, bool], tuple[float, Stop]]] = defaultdict(dict)
    for factor in factors:
        for stop in (stop for topic in factor.topics for stop in stops_around(view, topic, BEST_STOPS)):
            if stop.sign and stop.hops.weight[stop.hop] >= MIN_WEIGHT and stop.concept not in listed:
                worth = stop.hops.weight[stop.hop] * stop.among.clarity[stop.hop] ** 2 * stop.merit
                ties[stop.concept].setdefault((factor.phrase, stop.forward), (worth, stop))

    told = [topic.vector for topic in topics]
    found: list[MissingFactor] = []
    for own in sorted(ties.values(), key=lambda own: -sum(worth**2 for worth, _ in own.values())):
        best = sorted(own, key=lambda tie: -own[tie][0])[:ARROWS_SHOWN]
        worth, stop = own[best[0]]
        if worth and len(found) < SUGGESTED and (np.array(told) @ stop.vector).max() < REPEATING_COSINE:
            told.append(stop.vector)
            found.append(MissingFactor(stop.name, tuple(_arrow(tie[0], stop.name, own[tie][1]) for tie in best)))
    return tuple(found)


def _arrow(phrase: str, name: str, stop: Stop) -> Arrow:
    claims = stop.hops.claims_of(stop.hop)
    cause, effect = (phrase, name) if stop.forward else (name, phrase)
    if not stop.forward:  # the new factor has no trend, so it is read as rising
        claims = replace(claims, mirrored=claims.links["cause_trend"] < 0)
    denied = claims.links["denied"]
    return arrow_of(cause, effect, stop.sign * stop.topic.trend, claims[~denied], claims[denied], stop.topic.source)
