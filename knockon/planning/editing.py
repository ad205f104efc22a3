"""A map as an analyst has changed it: some nodes expanded, some hidden."""

from collections.abc import Collection
from dataclasses import replace

from knockon.planning.causal_map import CausalMap
from knockon.planning.subgraph import subgraph
from knockon.scoring.view import View

NEIGHBOURS = 8  # that an expanded node is given, counting those that the map has


def edited(
    view: View, chart: CausalMap, expand: Collection[str], hide: Collection[str], min_weight: float
) -> CausalMap:
    """Names that are not on the map change nothing."""
    for name in expand:
        if any(node.name == name for node in chart.nodes):
            chart = _joined(chart, name, subgraph(view, [name], 1, "both", min_weight, NEIGHBOURS + 1))
    return _without(chart, set(hide)) if hide else chart


def _joined(chart: CausalMap, name: str, around: CausalMap) -> CausalMap:
    known = {wording: node.name for node in chart.nodes for wording in node.paraphrases}
    known |= {node.name: node.name for node in chart.nodes} | {node.name: name for node in around.nodes if node.focus}
    arrows = {arrow.ends: arrow for arrow in chart.arrows}
    for arrow in around.arrows:
        cause, effect = (known.get(end, end) for end in arrow.ends)
        if cause != effect:
            arrows.setdefault((cause, effect), replace(arrow, cause=cause, effect=effect))
    new = [node for node in around.nodes if node.name not in known]
    return replace(chart, nodes=(*chart.nodes, *new), arrows=tuple(arrows.values()))


def _without(chart: CausalMap, hidden: set[str]) -> CausalMap:
    """What was tied only to a hidden node goes with it."""
    arrows = tuple(arrow for arrow in chart.arrows if hidden.isdisjoint(arrow.ends))
    kept = {name for arrow in arrows for name in arrow.ends} | {node.name for node in chart.nodes if node.focus}
    return replace(chart, nodes=tuple(node for node in chart.nodes if node.name in kept - hidden), arrows=arrows)
