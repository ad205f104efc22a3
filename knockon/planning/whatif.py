"""`whatif`: which way things move after a shock, by the signs of the arrows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from knockon.ontology.concepts import Meaning
from knockon.ontology.errors import UsageError
from knockon.planning.causal_map import MOST_NODES, Arrow, CausalMap, Row, listing, quoted
from knockon.planning.compounds import meanings
from knockon.planning.feedback import Loop, Trail, is_mirrored, loops, trails
from knockon.planning.growth import Growth
from knockon.planning.subgraph import check_shape, grown_map, one_a_concept
from knockon.scoring.answers import Evidence, Matched
from knockon.scoring.matching import chances
from knockon.scoring.rankings import with_knock_ons
from knockon.scoring.topics import CLOSE
from knockon.scoring.vectors import vectors_of
from knockon.scoring.view import View, check_phrase

CAVEAT = "This is qualitative: it follows what is claimed to move what, and says nothing of how much or when."
MIXED_SHARE = 0.5  # of the strongest route, that one the other way must have
SPARE_NODES = 16  # looked at beyond those shown, for the routes and loops that pass through them
ARROWS_A_NODE = 3
LOOPS_SHOWN = 6


@dataclass(frozen=True)
class Push:
    """One step of a route."""

    cause: str
    effect: str
    sign: int
    trend: int  # which way the effect moves
    weight: float
    mirrored: bool  # the documents speak only of the cause moving the other way
    quote: str  # with its citation; on a saved map, whatever that holds
    evidence: Evidence | None


@dataclass(frozen=True)
class Effect:
    name: str
    direction: Literal["up", "down", "mixed"]  # of the factor as named: "fewer sales" goes up when sales fall
    strength: float  # in 0…1: how well its route is supported, not how large the effect is
    shock: str
    route: tuple[Push, ...]
    opposite_route: tuple[Push, ...]  # if mixed

    def row(self) -> Row:
        plain = {name: getattr(self, name) for name in ("name", "direction", "strength", "shock")}
        route = " → ".join([self.route[0].cause, *(push.effect for push in self.route)])
        return plain | {"route": route, "evidence": "\n".join(push.quote for push in self.route if push.quote)}


@dataclass(frozen=True)
class WhatIf:
    matched: tuple[Matched, ...]
    effects: tuple[Effect, ...]  # the strongest first
    loops: tuple[Loop, ...]
    notes: tuple[str, ...]
    undated: int
    caveat: str = CAVEAT

    def rows(self) -> list[Row]:
        """The effects as a table, as `pandas.DataFrame` takes it."""
        return [effect.row() for effect in self.effects]


@dataclass(frozen=True)
class Shock:
    phrase: str
    node: str
    move: int


def on_graph(view: View, phrases: Sequence[str], hops: int, limit: int, min_weight: float) -> WhatIf:
    size = _checked_size(phrases, hops, limit, min_weight)
    topics = [view.topic(phrase) for phrase in phrases]
    growth = Growth(view, one_a_concept(topics), size, min_weight)
    growth.around([True], hops)
    downstream = grown_map(growth, ARROWS_A_NODE * size)
    names = {topic.meaning.key: node.name for topic, node in zip(growth.topics, downstream.nodes, strict=False)}
    shocks = [Shock(topic.phrase, names[topic.meaning.key], topic.trend) for topic in topics]
    matched = tuple(topic.matched for topic in topics)
    return _spread(replace(downstream, matched=matched, notes=()), shocks, hops, limit, is_ranked=True)


def on_map(saved: CausalMap, phrases: Sequence[str], hops: int, limit: int, min_weight: float) -> WhatIf:
    _checked_size(phrases, hops, limit, min_weight)
    factors = [(node.name, read) for node in saved.nodes for read in meanings(node.name)]
    shocks, matched = [], []
    for phrase in phrases:
        check_phrase(phrase)
        own = meanings(phrase)[0]
        found = _factor_for(phrase, own, factors)
        shocks += [Shock(phrase, name, (own.trend or 1) * (read.trend or 1)) for name, read in found]
        matched.append(Matched(phrase, own.trend, own.name, tuple(name for name, _ in found), 0))
    arrows = tuple(arrow for arrow in saved.arrows if arrow.weight and arrow.weight >= min_weight)
    return _spread(replace(saved, arrows=arrows, matched=tuple(matched)), shocks, hops, limit)


def _checked_size(phrases: Sequence[str], hops: int, limit: int, min_weight: float) -> int:
    if limit < 1:
        raise UsageError(f"The limit must be at least 1, not {limit}.")
    size = min(len(phrases) + limit + SPARE_NODES, MOST_NODES)
    check_shape(phrases, hops, min_weight, size)
    return size


def _factor_for(phrase: str, own: Meaning, factors: list[tuple[str, Meaning]]) -> list[tuple[str, Meaning]]:
    """The one factor that the phrase names, whole or in part and in the same words if there is one; or none."""
    same = [(name, read) for name, read in factors if read.key == own.key]
    if not same and factors:
        names = [read.name for _, read in factors]
        match = chances(own.name, vectors_of([own.name])[0], names, vectors_of(names))
        same = [factor for factor, chance in zip(factors, match, strict=True) if chance >= max(CLOSE, match.max())]
    typed = phrase.strip().casefold()
    return sorted(same, key=lambda one: (one[0].casefold() != typed, (one[1].trend or 1) != (own.trend or 1)))[:1]


def _spread(chart: CausalMap, shocks: list[Shock], hops: int, limit: int, is_ranked: bool = False) -> WhatIf:
    """If the nodes are ranked, as a grown map's are, the effects shown are the first and not the strongest."""
    held = {shock.node for shock in shocks}  # a shock is given, so no route goes on through one
    free = [arrow for arrow in chart.arrows if arrow.effect not in held]
    routes: dict[str, list[tuple[Shock, Trail]]] = defaultdict(list)
    for shock in shocks:
        for trail in trails(free, shock.node, shock.move, hops):
            routes[trail.nodes[-1]].append((shock, trail))
    order = {node.name: at * is_ranked for at, node in enumerate(chart.nodes)}
    ranked = sorted(map(_effect, routes.values()), key=lambda effect: (order[effect.name], -effect.strength))
    effects = with_knock_ons(ranked, [effect for effect in ranked if len(effect.route) > 1], limit)
    effects.sort(key=lambda effect: -effect.strength)
    moved = [arrow for name in dict.fromkeys([*sorted(held), *routes]) for arrow in chart.arrows if arrow.cause == name]
    unsigned = [arrow.label for arrow in moved if not arrow.sign]
    notes = (*chart.notes, *listing("Not followed, for want of a sign", unsigned))
    return WhatIf(chart.matched, tuple(effects), tuple(loops(moved, LOOPS_SHOWN)), notes, chart.undated)


def _effect(routes: list[tuple[Shock, Trail]]) -> Effect:
    (shock, best), *others = sorted(routes, key=lambda route: -route[1].strength)
    opposite = [
        trail
        for _, trail in others
        if trail.moves[-1] != best.moves[-1]
        and trail.strength >= MIXED_SHARE * best.strength
        and len(trail.arrows) <= len(best.arrows) + 1
    ]
    return Effect(
        best.nodes[-1],
        "mixed" if opposite else "up" if best.moves[-1] > 0 else "down",
        round(best.strength, 4),
        shock.phrase,
        _pushes(best),
        _pushes(opposite[0]) if opposite else (),
    )


def _pushes(trail: Trail) -> tuple[Push, ...]:
    return tuple(_push(arrow, move) for arrow, move in zip(trail.arrows, trail.moves, strict=False))


def _push(arrow: Arrow, move: int) -> Push:
    sided = [replace(quote, mirrored=quote.mirrored != (move < 0)) for quote in arrow.evidence]
    evidence = min(sided, key=lambda quote: quote.mirrored, default=None)
    quotes = arrow.quotes[: 2 if arrow.via else 1] if arrow.via or not evidence else [quoted(evidence)]
    mirrored = is_mirrored(arrow, move)
    return Push(*arrow.ends, arrow.sign, move * arrow.sign, arrow.weight, mirrored, " ".join(quotes), evidence)
