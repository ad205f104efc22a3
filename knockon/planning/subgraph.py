"""`export`: the map around or between phrases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knockon.kg.source import Concepts
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.plural import counted
from knockon.ontology.weights import weight
from knockon.planning.arrows import QUOTES, STRAY_SHARE, Pairs, arrow_of, by_chance, check_weight, pairs_of
from knockon.planning.causal_map import MOST_NODES, Arrow, CausalMap, Node, listing
from knockon.planning.growth import Growth
from knockon.planning.names import distinct
from knockon.scoring.naming import with_pole
from knockon.scoring.surroundings import UNSIGNED
from knockon.scoring.tally import Claims
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

DIRECTIONS = {"both": (True, False), "effects": (True,), "causes": (False,), "between": ()}
MOST_HOPS, MOST_PHRASES = 8, 20
ARROWS_A_NODE = 1.3  # a denser picture cannot be read
SMALL_MAP = 16  # nodes; one with fewer may have as many arrows
BYPASS = 0.1  # what is left of an arrow's worth if it goes from a cause to an effect, past the phrases
AT_A_PHRASE = 8  # and if it starts or ends at one, as the arrow that closes a loop through it does
SPLIT_SHARE = 0.5  # with more against it, an arrow's sign is in too much doubt to add it
PARAPHRASES_SHOWN = 8
Ends = tuple[int, int]


def subgraph(
    view: View, phrases: Sequence[str], hops: int, direction: str, min_weight: float, max_nodes: int
) -> CausalMap:
    check_shape(phrases, hops, min_weight, max_nodes)
    if direction not in DIRECTIONS:
        raise UsageError(f"The direction must be one of {', '.join(DIRECTIONS)}, not {direction!r}.")
    asked = [view.topic(phrase) for phrase in phrases]
    if direction == "between" and len(one_a_concept(asked)) < 2:
        raise UsageError("A map between phrases needs two different ones.")
    if not any(len(topic.close) for topic in asked):
        nearest = view.source.concepts(asked[0].ids[:3]).names
        hint = f"; the nearest are {', '.join(f'“{name}”' for name in nearest)}" if nearest else ""
        raise KnockonError(f"No concept in the graph matches “{asked[0].phrase}”{hint}.")
    growth = Growth(view, one_a_concept(asked), max_nodes, min_weight)
    growth.between(hops)
    growth.around(DIRECTIONS[direction], hops)
    growth.names[len(growth.topics) :] = map(with_pole, growth.names[len(growth.topics) :])
    found = grown_map(growth, round(ARROWS_A_NODE * max(len(growth.names), min(max_nodes, SMALL_MAP))))
    joined = {name for arrow in found.arrows for name in arrow.ends}
    return replace(found, matched=tuple(topic.matched for topic in asked)).noting(
        *listing("No arrow was found for", [node.name for node in found.nodes if node.name not in joined]),
        *["The documents name more factors; these are the best supported. --max-nodes gives more."] * growth.is_cut,
    )


def check_shape(phrases: Sequence[str], hops: int, min_weight: float, max_nodes: int) -> None:
    check_weight(min_weight)
    if not 1 <= len(phrases) <= MOST_PHRASES:
        raise UsageError(f"Give from 1 to {MOST_PHRASES} phrases, not {len(phrases)}.")
    if not 1 <= hops <= MOST_HOPS:
        raise UsageError(f"Hops must be from 1 to {MOST_HOPS}, not {hops}.")
    if not len(phrases) <= max_nodes <= MOST_NODES:
        raise UsageError(f"The most nodes must be from {len(phrases)} to {MOST_NODES}, not {max_nodes}.")


def one_a_concept(topics: Sequence[Topic]) -> list[Topic]:
    return list({topic.meaning.key: topic for topic in topics}.values())


def grown_map(growth: Growth, most_arrows: int) -> CausalMap:
    """The chosen nodes, with the arrows by which they came and the best supported of the others."""
    view, ids = growth.view, np.array(sorted(growth.owner), np.int64)
    owner, match = (np.array([table[concept] for concept in ids.tolist()]) for table in (growth.owner, growth.match))
    links = view.source.links(ids, ids, view.filters)
    causes, effects = np.searchsorted(ids, links["cause"]), np.searchsorted(ids, links["effect"])
    claims = Claims(links, match[causes] * match[effects], np.zeros(len(links), bool))
    pairs = pairs_of(claims, owner[causes].astype(np.int64), owner[effects].astype(np.int64))

    concepts = [view.source.concepts(ids[owner == node]) for node in range(len(growth.names))]
    found = _supported(pairs, growth)
    worths = _worths(found, pairs, [int(own.mentions.sum()) for own in concepts], growth)
    ranked = sorted(worths, key=lambda ends: (ends not in growth.backbone, -worths[ends], ends))
    joined = _joined(set(range(len(growth.topics))), ranked[:most_arrows])
    names = list(distinct(growth.names))
    arrows = [
        _arrow(view, names[cause], names[effect], found[cause, effect], claims, pairs)
        for cause, effect in ranked[:most_arrows]
        if cause in joined
    ]
    nodes = [_node(names[node], concepts[node], node < len(growth.topics)) for node in sorted(joined)]
    weaker = len(found) - len(arrows)
    return CausalMap(
        f"Causal map: {', '.join(names[: len(growth.topics)])}",
        tuple(nodes),
        tuple(sorted(arrows, key=lambda arrow: -arrow.weight)),
        notes=(f"Left out to keep the map readable: {counted(weaker, 'weaker arrow')} among its nodes.",)
        * (weaker > 0),
        undated=view.undated,
    )


def _supported(pairs: Pairs, growth: Growth) -> dict[Ends, int]:
    """For each pair that deserves an arrow, the cell of its best supported sign."""
    signed = pairs.support * [1, 0, 1]
    cells = 3 * np.arange(len(signed)) + np.where(signed.any(1), signed.argmax(1), 1)
    support, against = pairs.support.flat[cells], pairs.against.flat[cells]
    rows = {ends: row for row, ends in enumerate(zip(pairs.cause.tolist(), pairs.effect.tolist(), strict=True))}
    stands = (support > 0) & (support >= pairs.denial.flat[cells]) & (weight(support, against) >= growth.min_weight)
    return {
        (cause, effect): int(cells[row])
        for (cause, effect), row in rows.items()
        if cause != effect and stands[row] and support[row] >= STRAY_SHARE * support[rows.get((effect, cause), row)]
    }


def _worths(found: dict[Ends, int], pairs: Pairs, mentions: list[int], growth: Growth) -> dict[Ends, float]:
    """Of the arrows that may be drawn. One that no node came by must be clear, and more than chance would give."""
    worths, against = dict[Ends, float](), pairs.against
    for ends, cell in found.items():
        support, chance = pairs.support.flat[cell], by_chance(*(mentions[node] for node in ends))
        if ends in growth.backbone or (support >= chance and against.flat[cell] <= SPLIT_SHARE * support):
            worths[ends] = (support - against.flat[cell]) / chance * (1 if cell % 3 != 1 else UNSIGNED)
            worths[ends] *= BYPASS if [growth.is_effect.get(node) for node in ends] == [False, True] else 1
            worths[ends] *= AT_A_PHRASE if min(ends) < len(growth.topics) else 1
    return worths


def _joined(nodes: set[int], arrows: list[Ends]) -> set[int]:
    while more := {node for ends in arrows if nodes.intersection(ends) for node in ends} - nodes:
        nodes |= more
    return nodes


def _arrow(view: View, cause: str, effect: str, cell: int, claims: Claims, pairs: Pairs) -> Arrow:
    sign, claims = cell % 3 - 1, claims[pairs.cell // 3 == cell // 3]
    signs, denied = claims.links["sign"], claims.links["denied"]
    supporting = claims[~denied & (signs == sign)]
    opposing = claims[np.where(denied, (signs == sign) | (signs == 0), signs * sign < 0)]
    arrow = arrow_of(cause, effect, sign, supporting, opposing, view.source)
    # The quotes show the cause moving each way, if the documents do, since a what-if may need either.
    sided = replace(supporting, mirrored=supporting.links["cause_trend"] < 0)
    if not sided.mirrored.any():
        return arrow
    rising = sided.unmirrored.cited(view.source, QUOTES - 1)
    return replace(arrow, evidence=rising + sided[sided.mirrored].cited(view.source, QUOTES - len(rising)))


def _node(name: str, concepts: Concepts, focus: bool) -> Node:
    others = [concepts.names[at] for at in np.argsort(-concepts.mentions, kind="stable")]
    others = [other for other in others if other != name.lower()]
    return Node(name, int(concepts.mentions.sum()), tuple(others[:PARAPHRASES_SHOWN]), focus)
