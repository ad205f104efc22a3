"""Cytoscape's JSON."""

from collections.abc import Iterator

from knockon.planning.causal_map import CausalMap
from knockon.planning.formats.format import Format, as_json, json_list
from knockon.planning.formats.graphml import arrow_fields


def write(chart: CausalMap) -> Iterator[str]:
    yield f'{{"data": {as_json({"name": chart.title})}, "directed": true, "multigraph": {as_json(chart.whole)},\n'
    yield '"elements": {"nodes": '
    yield from json_list({"data": {"id": node.name, "value": node.name} | node.row()} for node in chart.nodes)
    yield ',\n"edges": '
    yield from json_list(  # networkx tells a pair's arrows apart by `key`
        {"data": {"source": arrow.cause, "target": arrow.effect, "key": arrow.sign} | arrow_fields(arrow)}
        for arrow in chart.arrows
    )
    yield "}}\n"


FORMAT = Format("cytoscape", (".cyjs", ".cytoscape.json"), "application/json", write, streams=True)
