"""The statements of `writes.cypher`, filled in from the schema."""

import re
from functools import cache

from knockon.kg.neo4j.connection import statements
from knockon.kg.neo4j.stored import PRIVATE
from knockon.ontology.rdf import name_of
from knockon.ontology.schema import DOCUMENT, INFLUENCES, Edge, Node

_CONVERTED = {"date": "date", "timestamp": "localdatetime"}


def own_properties(element: Node | Edge) -> list[str]:
    """All that a push writes on it, but for a node's key."""
    if isinstance(element, Edge):
        return [one.name for one in element.properties]
    return [*(one.name for one in element.properties[1:]), *PRIVATE.get(element, ())]


@cache
def cypher(name: str, element: Node | Edge | None = None) -> str:
    blanks = _blanks(element) if element else {}
    return re.sub(r"<(\w+)>", lambda blank: blanks[blank[1]], statements("writes")[name])


def _blanks(element: Node | Edge) -> dict[str, str]:
    special = [cypher(f"set_{one.kind}") for one in element.properties if one.kind in ("map", "vector")]
    values = [
        f"{one.name}: {_CONVERTED.get(one.kind, '')}($rows.{one.name}[i])"
        for one in element.properties
        if one.kind not in ("map", "vector")
    ]
    blanks = {"name": name_of(element), "lower": name_of(element).lower(), "more": " ".join(special)}
    if isinstance(element, Node):
        values += [f"{name}: $rows.{name}[i]" for name in PRIVATE.get(element, ())]
        blanks |= {"key": element.key, "forget": cypher("forget_meta") if element == DOCUMENT else ""}
    else:
        for role, node in (("start", element.start), ("end", element.end)):
            blanks |= {role: node.label, f"{role}_key": node.key}
        blanks["identity"] = "sign: $rows.sign[i]" if element == INFLUENCES else ""
    return blanks | {"values": ", ".join(values)}
