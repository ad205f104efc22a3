"""The schema in RDF: its terms, stable IRIs, an OWL ontology and SHACL shapes.

An edge only says that someone wrote so. Its terms are therefore knockon's own, and none is transitive.
"""

import json
from collections.abc import Iterator
from urllib.parse import quote

from knockon.ontology import schema
from knockon.ontology.schema import EDGES, NODES, Edge, Kind, Node, Property

PREFIXES = {
    "ko": "urn:knockon:schema#",
    "meta": "urn:knockon:meta:",
    **{node.label.lower(): f"urn:knockon:{node.label.lower()}:" for node in NODES},
    "edge": "urn:knockon:edge:",
    "oa": "http://www.w3.org/ns/oa#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "sh": "http://www.w3.org/ns/shacl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
DATATYPES: dict[Kind, str] = {  # vectors are left out, and a map's keys become `meta:` terms
    "string": "xsd:string",
    "integer": "xsd:integer",
    "float": "xsd:double",
    "date": "xsd:date",
    "timestamp": "xsd:dateTime",
}
STANDARD_CLASSES = {
    schema.DOCUMENT: "prov:Entity",
    schema.MENTION: "oa:Annotation",
    schema.PHRASE: "skos:Concept",
    schema.CONCEPT: "skos:Concept",
    schema.TERM: "prov:Entity",
}
_STANDARD_TERMS = {"FOUND_IN": "prov:wasQuotedFrom", "SIMILAR_TO": "skos:closeMatch", "name": "skos:prefLabel"}
_OPTIONAL = frozenset({"title", "date", "url", "source", "page", "first_date", "last_date", "terms", "correction"})
_WITH_CLASS: tuple[Node | Edge, ...] = (*NODES, *(edge for edge in EDGES if edge.properties))
_UNIT = "sh:minInclusive 0 ; sh:maxInclusive 1"
_VALUES = {
    "relation": 'sh:in ("promotes" "inhibits" "affects")',
    "Term relation": 'sh:in ("same" "opposite" "narrower" "distinct")',
    "stance": 'sh:in ("asserted" "hedged" "denied")',
    "sign": "sh:in (-1 0 1)",
    "trend": "sh:in (-1 0 1)",
    "confidence": _UNIT,
    "weight": _UNIT,
}
_ONE = "sh:minCount 1 ; sh:maxCount 1"
_TARGET_SHAPE = f"""ko:MentionShape sh:property [ sh:path oa:hasTarget ; {_ONE} ; sh:node ko:TargetShape ] .
ko:TargetShape a sh:NodeShape ;
    sh:property [ sh:path oa:hasSource ; {_ONE} ; sh:class ko:Document ] ;
    sh:property [ sh:path (oa:hasSelector oa:start) ; {_ONE} ; sh:minInclusive 0 ] ;
    sh:property [ sh:path (oa:hasSelector oa:end) ; {_ONE} ; sh:minInclusive 1 ] ;
    sh:property [ sh:path (oa:hasSelector oa:exact) ; {_ONE} ; sh:datatype xsd:string ] ."""


def expand(name: str) -> str:
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local


def iri(prefix: str, *keys: object) -> str:
    """It depends on the keys alone, so it is the same in every export."""
    return PREFIXES[prefix] + ":".join(map(in_iri, keys))


def in_iri(key: object) -> str:
    """A space becomes `_`."""
    return quote(str(key), " ").replace("_", "%5F").replace(" ", "_")


def node_iri(node: Node, key: str) -> str:
    return iri(node.label.lower(), key)


def name_of(element: Node | Edge) -> str:
    return element.label if isinstance(element, Node) else element.type


def class_of(element: Node | Edge) -> str:
    """An edge has a class if it has properties to carry."""
    return "ko:" + name_of(element).title().replace("_", "")


def term(name: str) -> str:
    """The predicate of a property's name or an edge's type."""
    first, *rest = name.lower().split("_")
    return _STANDARD_TERMS.get(name) or "ko:" + first + "".join(map(str.title, rest))


def literals(element: Node | Edge) -> list[Property]:
    return [one for one in element.properties if one.kind in DATATYPES]


def ontology() -> str:
    """In Turtle."""
    return _turtle(_definitions())


def shapes() -> str:
    """In Turtle."""
    return _turtle([*map(_shape, _WITH_CLASS), _TARGET_SHAPE])


def _definitions() -> Iterator[str]:
    yield _described("<urn:knockon:schema>", "a owl:Ontology", "What documents say causes what.")
    yield _described("ko:Edge", "a owl:Class ; rdfs:subClassOf prov:Entity", "a link with its properties")
    for end, meaning in (("start", "the node that an edge leaves"), ("finish", "the node that an edge points to")):
        yield _described(term(end), "a owl:ObjectProperty ; rdfs:domain ko:Edge", meaning)
    for element in _WITH_CLASS:
        parent = STANDARD_CLASSES[element] if isinstance(element, Node) else "ko:Edge"
        yield _described(class_of(element), f"a owl:Class ; rdfs:subClassOf {parent}", element.meaning)
    for edge in EDGES:
        if edge.type not in _STANDARD_TERMS:
            ends = f"rdfs:domain {class_of(edge.start)} ; rdfs:range {class_of(edge.end)}"
            yield _described(term(edge.type), f"a owl:ObjectProperty ; {ends}", edge.meaning)
    owners: dict[Property, list[str]] = {}
    for element in _WITH_CLASS:
        for one in literals(element):
            owners.setdefault(one, []).append(class_of(element).removeprefix("ko:"))
    for one, classes in owners.items():
        if one.name not in _STANDARD_TERMS:
            facts = f"a owl:DatatypeProperty ; rdfs:range {DATATYPES[one.kind]}"
            yield _described(term(one.name), facts, f"{', '.join(classes)}: {one.meaning}")


def _described(name: str, facts: str, meaning: str) -> str:
    return f"{name} {facts} ;\n    rdfs:comment {json.dumps(meaning, ensure_ascii=False)} ."


def _shape(element: Node | Edge) -> str:
    rules = []
    for one in literals(element):
        count = "sh:maxCount 1" if one.name in _OPTIONAL else _ONE
        allowed = _VALUES.get(f"{name_of(element)} {one.name}") or _VALUES.get(one.name)
        values = f" ; {allowed}" if allowed else ""
        rules.append(f"sh:path {term(one.name)} ; {count} ; sh:datatype {DATATYPES[one.kind]}{values}")
    if isinstance(element, Edge):
        links = [("start", element.start, True), ("finish", element.end, True)]
    else:
        leaving = [edge for edge in EDGES if edge.start == element]
        links = [(edge.type, edge.end, not edge.properties and edge != schema.COVERED_BY) for edge in leaving]
    rules += [
        f"sh:path {term(name)} ; sh:class {class_of(end)}" + f" ; {_ONE}" * is_single for name, end, is_single in links
    ]
    head = f"{class_of(element)}Shape a sh:NodeShape ; sh:targetClass {class_of(element)}"
    return " ;\n    ".join([head, *(f"sh:property [ {rule} ]" for rule in rules)]) + " ."


def _turtle(statements: Iterator[str] | list[str]) -> str:
    head = "\n".join(f"@prefix {prefix}: <{namespace}> ." for prefix, namespace in PREFIXES.items())
    return "\n\n".join([head, *statements]) + "\n"
