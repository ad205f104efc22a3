"""GraphML, for Gephi, yEd, igraph and networkx."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from knockon.planning.causal_map import Arrow, CausalMap, Node, Row
from knockon.planning.formats.drawn import Drawn, Sketch, xml_tree
from knockon.planning.formats.format import Format
from knockon.planning.markup import tag

TYPES = {str: "string", int: "int", float: "double", bool: "boolean"}


def node_fields(node: Node) -> Row:
    return {"label" if name == "name" else name: value for name, value in node.row().items()}


def arrow_fields(arrow: Arrow) -> Row:
    return {name: value for name, value in arrow.row().items() if name not in ("cause", "effect")}


def spelt(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def write(chart: CausalMap) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for kind, fields in (("node", node_fields(Node(""))), ("edge", arrow_fields(Arrow("", "", 0)))):
        for name, value in fields.items():
            yield tag("key", id=name, for_=kind, **{"attr.name": name, "attr.type": TYPES[type(value)]}) + "\n"
    yield '<graph edgedefault="directed">\n'
    for node in chart.nodes:
        yield tag("node", *_data(node_fields(node)), id=node.name) + "\n"
    for arrow in chart.arrows:
        yield tag("edge", *_data(arrow_fields(arrow)), source=arrow.cause, target=arrow.effect) + "\n"
    yield "</graph>\n</graphml>\n"


def _data(fields: Row) -> list[str]:
    return [tag("data", spelt(value), key=name) for name, value in fields.items() if value != ""]


def read(text: str) -> Sketch:
    root = xml_tree(text)
    keys = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in root.iter("key")}

    def fields(element: Element) -> dict[str, str]:
        found = {keys.get(data.get("key"), ""): data.text or "" for data in element.findall("data")}
        shown = [label.text for label in element.findall("data//*") if label.tag in ("NodeLabel", "EdgeLabel")]  # yEd's
        return found | {"label": "".join(filter(None, shown[:1])).strip() or found.get("label", "")}

    names = {}
    for node in root.iter("node"):
        own = fields(node)
        names[node.attrib["id"]] = own.get("label") or own.get("name") or node.attrib["id"]
    arrows = []
    for edge in root.iter("edge"):
        own, ends = fields(edge), [names.get(edge.attrib[end], edge.attrib[end]) for end in ("source", "target")]
        sign, label = own.get("sign") or own.get("polarity"), own.get("label") or own.get("type")
        arrows.append(
            Drawn(ends[0], ends[1], sign, own.get("weight"), own.get("evidence", ""), label, own.get("contested"))
        )
    return Sketch(list(names.values()), arrows)


FORMAT = Format("graphml", (".graphml",), "application/graphml+xml", write, streams=True)
