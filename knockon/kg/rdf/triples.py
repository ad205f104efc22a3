"""The whole graph as a stream of triples, by the terms of `ontology/rdf.py`."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from knockon.kg.elements import RELATION_EDGES, rows
from knockon.kg.snapshot import Snapshot
from knockon.ontology import rdf, schema
from knockon.ontology.progress import Progress, silent
from knockon.ontology.schema import EDGES, NODES, Edge, Node

Row = dict[str, Any]
_ELEMENTS: tuple[Node | Edge, ...] = (*NODES, *EDGES)


def triples(snapshot: Snapshot, progress: Progress = silent) -> Iterator[Quad]:
    """The ontology, then the graph, all in the default graph."""
    yield from parse(rdf.ontology(), RdfFormat.TURTLE)
    extraction = NamedNode(f"urn:knockon:extraction:{snapshot.manifest.extraction.signature}")
    agent = NamedNode(f"urn:knockon:extractor:{snapshot.manifest.extraction.model_hash}")
    yield from _about(extraction, ("rdf:type", _term("prov:Activity")), ("prov:wasAssociatedWith", agent))
    yield from _about(agent, ("rdf:type", _term("prov:SoftwareAgent")), ("rdfs:label", Literal("knockon")))
    for done, element in enumerate(_ELEMENTS):
        progress("Writing RDF", done, len(_ELEMENTS))
        for row in _rows(snapshot, element):
            yield from _node(element, row) if isinstance(element, Node) else _edge(element, row)
            if element is schema.MENTION:
                yield from _annotation(row, extraction)
    yield from _derivations(snapshot)


def _rows(snapshot: Snapshot, element: Node | Edge) -> Iterator[Row]:
    vectors = [one.name for one in element.properties if one.kind == "vector"]
    for batch in rows(snapshot, element):
        yield from batch.drop_columns(vectors).to_pylist()


def _node(node: Node, row: Row) -> Iterator[Quad]:
    subject = _named(node.label, row[node.key])
    yield Quad(subject, _term("rdf:type"), _term(_STANDARD[node.label]))
    yield from _properties(subject, node.label, row)
    for key, value in row.get("meta") or ():
        yield Quad(subject, NamedNode(rdf.iri("meta", key)), Literal(value))


def _edge(edge: Edge, row: Row) -> Iterator[Quad]:
    """A plain triple for property paths; and, if it has properties, a resource that carries them."""
    start, finish = _named(edge.start.label, row["start"]), _named(edge.end.label, row["finish"])
    yield Quad(start, _predicate(edge.type), finish)
    if edge is schema.FOUND_IN:
        yield Quad(_part(start, "target"), _term("oa:hasSource"), finish)
    if edge.properties:
        subject = _edge_named(edge, row["start"], row["finish"], row.get("sign"))
        yield from _properties(subject, edge.type, row)
        yield from _about(subject, ("ko:start", start), ("ko:finish", finish))


def _annotation(row: Row, extraction: NamedNode) -> Iterator[Quad]:
    mention, start = _named(schema.MENTION.label, row["id"]), row["sentence_start"]
    target, position, quote = (_part(mention, name) for name in ("target", "position", "quote"))
    yield from _about(mention, ("prov:wasGeneratedBy", extraction), ("oa:hasTarget", target))
    yield Quad(target, _term("rdf:type"), _term("oa:SpecificResource"))
    yield from _about(target, ("oa:hasSelector", position), ("oa:hasSelector", quote))
    yield Quad(position, _term("rdf:type"), _term("oa:TextPositionSelector"))
    for name, offset in (("oa:start", start), ("oa:end", start + len(row["sentence"]))):
        yield Quad(position, _term(name), Literal(str(offset), datatype=_term("xsd:nonNegativeInteger")))
    yield from _about(quote, ("rdf:type", _term("oa:TextQuoteSelector")), ("oa:exact", Literal(row["sentence"])))


def _derivations(snapshot: Snapshot) -> Iterator[Quad]:
    """From each causal edge to the mentions that it counts, denials included."""
    levels = (
        (snapshot.phrase_edges, snapshot.phrases["text"], ["cause_phrase", "effect_phrase", "relation"]),
        (snapshot.concept_edges, snapshot.concepts["key"], ["cause", "effect", "sign"]),
    )
    for edges, keys, by in levels:
        edges = edges.select(["start", "finish", "kind"]).rename_columns(by)
        mentions = snapshot.mentions.select([*by, "id"])
        joined = mentions.join(edges.cast(mentions.select(by).schema), by, join_type="left semi", use_threads=False)
        for batch in joined.to_batches():
            columns = keys.take(batch[0]), keys.take(batch[1]), batch[2], batch[3]
            for start, finish, kind, mention in zip(*(column.to_pylist() for column in columns), strict=True):
                edge, sign = (RELATION_EDGES[kind], None) if kind in RELATION_EDGES else (schema.INFLUENCES, kind)
                cited = _named(schema.MENTION.label, mention)
                yield Quad(_edge_named(edge, start, finish, sign), _term("prov:wasDerivedFrom"), cited)


def _properties(subject: NamedNode, element: str, row: Row) -> Iterator[Quad]:
    yield Quad(subject, _term("rdf:type"), _CLASSES[element])
    for name, predicate, kind in _LITERALS[element]:
        if (value := row[name]) is not None:
            yield Quad(subject, predicate, Literal(value) if kind == "string" else _typed(value, kind))


def _about(subject: NamedNode, *facts: tuple[str, NamedNode | Literal]) -> Sequence[Quad]:
    return [Quad(subject, _term(name), value) for name, value in facts]


def _edge_named(edge: Edge, start: str, finish: str, sign: int | None) -> NamedNode:
    return NamedNode(rdf.iri("edge", edge.type.lower(), start, finish, *([] if sign is None else [sign])))


def _part(mention: NamedNode, name: str) -> NamedNode:
    return NamedNode(f"{mention.value}:{name}")


@lru_cache(2**16)
def _named(label: str, key: str) -> NamedNode:
    return NamedNode(rdf.iri(label.lower(), key))


@lru_cache(2**16)
def _typed(value: Any, kind: schema.Kind) -> Literal:
    text = value.isoformat() + "Z" if kind == "timestamp" else str(value)
    return Literal(text, datatype=_term(rdf.DATATYPES[kind]))


@cache
def _term(name: str) -> NamedNode:
    return NamedNode(rdf.expand(name))


@cache
def _predicate(name: str) -> NamedNode:
    return _term(rdf.term(name))


# By name, since hashing a whole element for every row would be slow.
_STANDARD = {node.label: name for node, name in rdf.STANDARD_CLASSES.items()}
_CLASSES = {rdf.name_of(element): _term(rdf.class_of(element)) for element in _ELEMENTS}
_LITERALS = {
    rdf.name_of(element): [(one.name, _predicate(one.name), one.kind) for one in rdf.literals(element)]
    for element in _ELEMENTS
}
