"""GEXF, Gephi's own format."""

from collections.abc import Iterator

from knockon.planning.causal_map import Arrow, CausalMap, Node, Row
from knockon.planning.formats.format import Format
from knockon.planning.formats.graphml import TYPES, arrow_fields, node_fields, spelt
from knockon.planning.markup import Markup, block, tag

BUILT_IN = ("label", "weight")


def write(chart: CausalMap) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield '<graph defaultedgetype="directed">\n'
    for kind, fields in (("node", node_fields(Node(""))), ("edge", arrow_fields(Arrow("", "", 0)))):
        types = {name: (TYPES | {int: "integer"})[type(value)] for name, value in _own(fields).items()}
        yield block(
            "attributes", *(tag("attribute", id=name, title=name, type=types[name]) for name in types), class_=kind
        )
    yield "\n<nodes>\n"
    for node in chart.nodes:
        yield tag("node", _values(node_fields(node)), id=node.name, label=node.name) + "\n"
    yield "</nodes>\n<edges>\n"
    for number, arrow in enumerate(chart.arrows):
        values, weight = _values(arrow_fields(arrow)), str(arrow.weight)
        yield tag("edge", values, id=number, source=arrow.cause, target=arrow.effect, weight=weight) + "\n"
    yield "</edges>\n</graph>\n</gexf>\n"


def _own(fields: Row) -> Row:
    return {name: value for name, value in fields.items() if name not in BUILT_IN}


def _values(fields: Row) -> Markup:
    return tag("attvalues", *(tag("attvalue", for_=name, value=spelt(value)) for name, value in _own(fields).items()))


FORMAT = Format("gexf", (".gexf",), "application/gexf+xml", write, streams=True)
