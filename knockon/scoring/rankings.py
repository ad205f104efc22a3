"""`causes` and `effects`: what lies around a topic, with paraphrases gathered into one line."""

import math
from collections.abc import Sequence
from typing import TypeVar

from knockon.scoring.answers import Line, Ranking
from knockon.scoring.paths import check_hops, step
from knockon.scoring.stops import Stop
from knockon.scoring.surroundings import surroundings
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

Item = TypeVar("Item")
QUOTES = 3
PARAPHRASES_SHOWN = 8
LOOKED_AT = 4  # times the limit, in search of further steps


def ranking(view: View, topic: Topic, forward: bool, hops: int, limit: int) -> Ranking:
    check_hops(hops)
    stops: list[Stop] = []
    further: list[Stop] = []
    for stop, _ in surroundings(view, [(topic, forward)], hops, True):
        stops.append(stop)
        further += [stop] * bool(stop.before)
        if len(stops) >= limit and (hops == 1 or len(further) >= limit // 2 or len(stops) >= LOOKED_AT * limit):
            break
    lines = map(_line, with_knock_ons(stops, further, limit))
    return Ranking(topic.matched, tuple(sorted(lines, key=lambda line: -line.weight)), view.undated)


def with_knock_ons(ranked: Sequence[Item], further: Sequence[Item], limit: int) -> list[Item]:
    """The first `limit`, but half of them from `further`, since direct links are nearly always the better supported."""
    kept = {id(item) for item in further[: limit // 2]}
    return sorted(ranked, key=lambda item: id(item) not in kept)[:limit]


def _line(stop: Stop) -> Line:
    claims, forward = stop.hops.claims_of(stop.hop), stop.forward
    stated = claims[~claims.links["denied"]]
    via = [
        step((leg.hops, leg.hop), forward, leg.hops.topic.trend * (1 if forward else int(leg.hops.sign[leg.hop])))
        for leg in stop.trail[:-1]
    ]
    others = [name for name in stop.among.wordings(stop.hop).names if name != stop.plain_name]
    return Line(
        name=stop.name,
        trend=stop.topic.trend * stop.sign,
        sign=stop.sign,
        weight=round(float(math.prod(leg.hops.weight[leg.hop] for leg in stop.trail)), 4),
        count=len(stated),
        sources=stated.sources,
        denials=len(claims) - len(stated),
        mirrored=bool(stated.mirrored.all()),
        paraphrases=tuple(others[:PARAPHRASES_SHOWN]),
        evidence=stated.cited(stop.topic.source, QUOTES),
        via=tuple(via if forward else reversed(via)),
    )
