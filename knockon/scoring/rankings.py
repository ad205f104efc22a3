"""`causes` and `effects`: what lies around a topic, with paraphrases gathered into one line."""

import math

import numpy as np

from knockon.kg.source import Concepts
from knockon.ontology.concepts import is_vague
from knockon.ontology.vocabulary import Vocabulary
from knockon.ontology.weights import weight
from knockon.scoring.answers import Line, Ranking, Step
from knockon.scoring.hops import Hops
from knockon.scoring.matching import chances
from knockon.scoring.paths import Frontier, check_hops, frontiers, step
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

GATHERING_COSINE, GATHERING_MATCH = 0.7, 0.6
VAGUE_DISCOUNT = 0.3
QUOTES = 3
PARAPHRASES_SHOWN = 8


def ranking(view: View, topic: Topic, forward: bool, hops: int, limit: int) -> Ranking:
    check_hops(hops)
    options = [
        (front.weight * _rank(front.hops, group), front, group)
        for level in frontiers(view, topic, forward, hops)
        for front in level
        for group in paraphrase_groups(front.hops, 2 * limit)
        if not front.trail or front.hops.sign[group[0]]
    ]
    listed = {(concept, sign) for concept in topic.close.tolist() for sign in (-1, 0, 1)}
    lines: list[Line] = []
    for _, front, group in sorted(options, key=lambda option: -option[0]):
        sign = math.prod(int(leg.sign[hop]) for leg, hop in (*front.trail, (front.hops, group[0])))
        if len(lines) < limit and (int(front.hops.far[group[0]]), sign) not in listed:
            listed |= {(concept, sign) for concept in front.hops.far[group].tolist()}
            lines.append(_line(front, group, sign, topic.trend, forward))
    return Ranking(topic.matched, tuple(lines), view.undated)


def paraphrase_groups(hops: Hops, limit: int) -> list[list[int]]:
    """Up to `limit` groups of hops with one sign and one meaning, each led by its best supported."""
    groups: list[list[int]] = []
    free = np.ones(len(hops), bool)
    while free.any() and len(groups) < limit:
        leader = int(free.argmax())
        free[leader] = False
        others = np.flatnonzero(free & (hops.sign == hops.sign[leader]))
        members = paraphrases(hops.concepts, leader, others, hops.topic.source.vocabulary)
        free[members] = False
        groups.append([leader, *members])
    return groups


def paraphrases(concepts: Concepts, leader: int, others: np.ndarray, vocabulary: Vocabulary) -> list[int]:
    """Those of `others` that are the leader in other words, or a kind of it. All are positions in `concepts`."""
    asked, cosines = [concepts.names[leader]], concepts.vectors[others] @ concepts.vectors[leader]
    cosines = vocabulary.ruled(asked, [concepts.names[other] for other in others], cosines[None])[0]
    others = others[cosines >= GATHERING_COSINE]
    if not len(others):
        return []
    names = [concepts.names[other] for other in others]
    match = chances(concepts.names[leader], concepts.vectors[leader], names, concepts.vectors[others])
    return others[vocabulary.ruled(asked, names, match[None])[0] >= GATHERING_MATCH].tolist()


def _weight(hops: Hops, group: list[int]) -> float:
    claims = hops.claims_of(group)
    return weight(claims[~claims.links["denied"]].support, claims[claims.links["denied"]].support)


def _rank(hops: Hops, group: list[int]) -> float:
    return _weight(hops, group) * (VAGUE_DISCOUNT if is_vague(hops.concepts.keys[group[0]]) else 1)


def _line(front: Frontier, group: list[int], sign: int, trend: int, forward: bool) -> Line:
    hops = front.hops
    claims = hops.claims_of(group)
    stated = claims[~claims.links["denied"]]
    via: list[Step] = [
        step((leg, hop), forward, leg.topic.trend * (1 if forward else int(leg.sign[hop]))) for leg, hop in front.trail
    ]
    name, *others = (hops.concepts.names[hop] for hop in group)
    return Line(
        name=name,
        trend=trend * sign,
        sign=sign,
        weight=round(front.weight * _weight(hops, group), 4),
        count=len(stated),
        sources=stated.sources,
        denials=len(claims) - len(stated),
        mirrored=bool(stated.mirrored.all()),
        paraphrases=tuple(others[:PARAPHRASES_SHOWN]),
        evidence=stated.cited(hops.topic.source, QUOTES),
        via=tuple(via if forward else reversed(via)),
    )
