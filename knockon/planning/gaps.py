"""Factors that the documents tie to a map, and that the map lacks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knockon.ontology.concepts import is_vague
from knockon.planning.arrows import arrow_of
from knockon.planning.causal_map import Arrow
from knockon.planning.draft import MIN_WEIGHT
from knockon.scoring.hops import Hops
from knockon.scoring.gathering import paraphrases
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

SUGGESTED, ARROWS_SHOWN = 10, 4
BEST_HOPS = 30  # of each factor, each way


@dataclass(frozen=True)
class MissingFactor:
    name: str
    arrows: tuple[Arrow, ...]  # to and from the map's factors


def missing_factors(view: View, topics: Sequence[Topic]) -> tuple[MissingFactor, ...]:
    """Those with the most and strongest ties come first; a concept that is tied to everything counts for less."""
    listed = {concept for topic in topics for concept in topic.close.tolist()}
    ties: dict[int, list[tuple[Hops, int, bool]]] = defaultdict(list)
    worth: dict[int, float] = defaultdict(float)
    for topic in topics:
        for forward in (True, False):
            hops, seen = view.hops(topic, forward), set(listed)
            for hop, concept in enumerate(hops.far[:BEST_HOPS].tolist()):
                is_clear = hops.sign[hop] and hops.weight[hop] >= MIN_WEIGHT and not is_vague(hops.concepts.keys[hop])
                if is_clear and concept not in seen:
                    seen.add(concept)
                    ties[concept].append((hops, hop, forward))
                    worth[concept] += hops.onward[hop]

    concepts = view.source.concepts(np.array(sorted(worth, key=lambda concept: -worth[concept]), np.int64))
    free = np.ones(len(worth), bool)
    found: list[MissingFactor] = []
    while free.any() and len(found) < SUGGESTED:
        leader = int(free.argmax())
        free[leader] = False
        free[np.isin(concepts.ids, paraphrases(view.source, int(concepts.ids[leader])))] = False
        best = sorted(ties[int(concepts.ids[leader])], key=lambda tie: -tie[0].weight[tie[1]])[:ARROWS_SHOWN]
        found.append(MissingFactor(concepts.names[leader], tuple(_arrow(*tie) for tie in best)))
    return tuple(found)


def _arrow(hops: Hops, hop: int, forward: bool) -> Arrow:
    topic, claims = hops.topic, hops.claims_of(hop)
    ends = topic.phrase, hops.concepts.names[hop]
    cause, effect = ends if forward else ends[::-1]
    if not forward:  # the new factor has no trend, so it is read as rising
        claims = replace(claims, mirrored=claims.links["cause_trend"] < 0)
    denied = claims.links["denied"]
    return arrow_of(cause, effect, int(hops.sign[hop]) * topic.trend, claims[~denied], claims[denied], topic.source)
