"""GML without loops, as DoWhy wants it."""

import re
from collections.abc import Iterator

from knockon.planning.causal_map import CausalMap, Row
from knockon.planning.formats.format import Format
from knockon.planning.formats.graphml import arrow_fields, node_fields


def write(chart: CausalMap) -> Iterator[str]:
    ids = {node.name: at for at, node in enumerate(chart.nodes)}
    yield "graph [\n  directed 1\n"
    for node in chart.nodes:
        yield _record("node", {"id": ids[node.name]} | node_fields(node))
    for arrow in chart.arrows:
        yield _record("edge", {"source": ids[arrow.cause], "target": ids[arrow.effect]} | arrow_fields(arrow))
    yield "]\n"


def _record(kind: str, fields: Row) -> str:
    return f"  {kind} [ {' '.join(f'{name} {_value(value)}' for name, value in fields.items())} ]\n"


def _value(value: str | float) -> str:
    if isinstance(value, str):
        return '"' + re.sub(r'[^ -~]|[&"]', lambda found: f"&#{ord(found[0])};", value) + '"'
    return f"{value:.4f}" if isinstance(value, float) else str(int(value))


FORMAT = Format("gml", (".gml",), "text/plain", write, cycles=False)
