"""The whole graph as N-Triples, by the terms of `ontology/rdf.py`. Lines are put together a column at a time."""

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import RdfFormat, parse, serialize

from knockon.kg.elements import RELATION_EDGES, ROWS_PER_BATCH, ends_of, filled, keys_of, outlines
from knockon.kg.snapshot import Snapshot
from knockon.ontology import rdf, schema
from knockon.ontology.progress import Progress, silent
from knockon.ontology.schema import EDGES, NODES, Edge, Kind, Node

Text: TypeAlias = pa.Array | str  # one for each row, or the same for all
_ELEMENTS: tuple[Node | Edge, ...] = (*NODES, *EDGES)
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


def triples(snapshot: Snapshot, progress: Progress = silent) -> Iterator[bytes]:
    """Whole lines, many at a time: the ontology, then the graph."""
    yield serialize(parse(rdf.ontology(), RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES) or b""
    extraction = f"<urn:knockon:extraction:{snapshot.manifest.extraction.signature}>"
    agent = f"<urn:knockon:extractor:{snapshot.manifest.extraction.model_hash}>"
    yield _lines(
        *_about(extraction, ("rdf:type", _term("prov:Activity")), ("prov:wasAssociatedWith", agent)),
        *_about(agent, ("rdf:type", _term("prov:SoftwareAgent")), ("rdfs:label", '"knockon"')),
    )
    names = _Names(snapshot)
    for done, element in enumerate(_ELEMENTS):
        progress("Writing RDF", done, len(_ELEMENTS))
        for outline in outlines(snapshot, element):
            for rows in filled(snapshot, element, outline) if element is schema.DOCUMENT else [outline]:
                yield (
                    _node(element, rows, names, extraction)
                    if isinstance(element, Node)
                    else _edge(element, rows, names)
                )
    yield from _derivations(snapshot, names)


class _Names:
    """The IRIs of nodes, which are given by number, and of the edges between them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._keys = {
            node: pa.array(map(rdf.in_iri, keys_of(snapshot, node).to_pylist()), pa.string()) for node in NODES
        }

    def node(self, node: Node, numbers: pa.Array, part: str = "") -> pa.Array:
        return _joined(f"<{rdf.node_iri(node, '')}", self._keys[node].take(numbers), f"{part}>")

    def edge(self, edge: Edge, rows: pa.RecordBatch) -> pa.Array:
        keys = [self._keys[node].take(rows[end]) for end, node in ends_of(edge).items()]
        keys += [rows["sign"].cast(pa.string())] if edge is schema.INFLUENCES else []
        return _joined(f"<{rdf.iri('edge', edge.type.lower())}:", pc.binary_join_element_wise(*keys, ":"), ">")


def _node(node: Node, rows: pa.RecordBatch, names: _Names, extraction: str) -> bytes:
    subject = names.node(node, rows["number"])
    lines = [*_about(subject, ("rdf:type", _term(rdf.STANDARD_CLASSES[node]))), *_properties(subject, node, rows)]
    if node is schema.DOCUMENT:
        lines.append(_meta(subject, rows["meta"]))
    if node is schema.MENTION:
        lines += _annotation(rows, names, extraction)
    return _lines(*lines)


def _edge(edge: Edge, rows: pa.RecordBatch, names: _Names) -> bytes:
    """A plain triple for property paths; and, if it has properties, a resource that carries them."""
    start, finish = (names.node(node, rows[end]) for end, node in ends_of(edge).items())
    lines = _about(start, (rdf.term(edge.type), finish))
    if edge is schema.FOUND_IN:
        lines += _about(names.node(edge.start, rows["start"], ":target"), ("oa:hasSource", finish))
    if edge.properties:
        subject = names.edge(edge, rows)
        lines += [*_properties(subject, edge, rows), *_about(subject, ("ko:start", start), ("ko:finish", finish))]
    return _lines(*lines)


def _annotation(rows: pa.RecordBatch, names: _Names, extraction: str) -> list[pa.Array]:
    parts = "", ":target", ":position", ":quote"
    mention, target, position, quote = (names.node(schema.MENTION, rows["number"], part) for part in parts)
    offsets = rows["sentence_start"], pc.add(rows["sentence_start"], pc.utf8_length(rows["sentence"]))
    start, end = (_typed(offset, "xsd:nonNegativeInteger") for offset in offsets)
    return [
        *_about(mention, ("prov:wasGeneratedBy", extraction), ("oa:hasTarget", target)),
        *_about(target, ("rdf:type", _term("oa:SpecificResource"))),
        *_about(target, ("oa:hasSelector", position), ("oa:hasSelector", quote)),
        *_about(position, ("rdf:type", _term("oa:TextPositionSelector")), ("oa:start", start), ("oa:end", end)),
        *_about(quote, ("rdf:type", _term("oa:TextQuoteSelector")), ("oa:exact", _quoted(rows["sentence"]))),
    ]


def _derivations(snapshot: Snapshot, names: _Names) -> Iterator[bytes]:
    """From each causal edge to the mentions that it counts, denials included."""
    of_phrases = _counted(snapshot, snapshot.phrase_edges, "cause_phrase", "effect_phrase", "relation")
    counted = {edge: of_phrases.filter(pc.field("relation") == relation) for relation, edge in RELATION_EDGES.items()}
    counted[schema.INFLUENCES] = _counted(snapshot, snapshot.concept_edges, "cause", "effect", "sign")
    for edge, mentions in counted.items():
        for rows in mentions.to_batches(ROWS_PER_BATCH):
            cited = names.node(schema.MENTION, rows["number"])
            yield _lines(*_about(names.edge(edge, rows), ("prov:wasDerivedFrom", cited)))


def _counted(snapshot: Snapshot, edges: pa.Table, start: str, finish: str, kind: str) -> pa.Table:
    """The `number` of each mention that one of `edges` counts, with that edge's `start`, `finish` and kind."""
    by = ["start", "finish", kind]
    mentions = snapshot.mentions.select([start, finish, kind]).rename_columns(by)
    edges = edges.select(["start", "finish", "kind"]).rename_columns(by).cast(mentions.schema)
    numbered = mentions.append_column("number", pa.arange(0, len(mentions)))
    return numbered.join(edges, by, join_type="left semi", use_threads=False)


def _properties(subject: pa.Array, element: Node | Edge, rows: pa.RecordBatch) -> list[pa.Array]:
    facts = [(rdf.term(one.name), _literal(rows[one.name], one.kind)) for one in rdf.literals(element)]
    return _about(subject, ("rdf:type", _term(rdf.class_of(element))), *facts)


def _meta(documents: pa.Array, meta: pa.MapArray) -> pa.Array:
    """Each document's lines as one text."""
    fields = meta.cast(pa.list_(pa.struct([meta.type.key_field, meta.type.item_field])))
    keys, values = fields.flatten().flatten()
    predicates = pa.array([f" <{rdf.iri('meta', key)}> " for key in keys.to_pylist()], pa.string())
    lines = _joined(documents.take(fields.value_parent_indices()), predicates, _quoted(values), " .\n")
    return pc.binary_join(pa.ListArray.from_arrays(pc.subtract(fields.offsets, fields.offsets[0]), lines), "")


def _literal(values: pa.Array, kind: Kind) -> pa.Array:
    if kind == "timestamp":
        values = pc.replace_substring(_joined(values.cast(pa.timestamp("s")).cast(pa.string()), "Z"), " ", "T")
    return _quoted(values) if kind == "string" else _typed(values, rdf.DATATYPES[kind])


def _typed(values: pa.Array, datatype: str) -> pa.Array:
    return _joined('"', values.cast(pa.string()), f'"^^{_term(datatype)}')


def _quoted(texts: pa.Array) -> pa.Array:
    for character, escape in _ESCAPES.items():
        texts = pc.replace_substring(texts, character, escape)
    return _joined('"', texts, '"')


def _about(subject: Text, *facts: tuple[str, Text]) -> list[pa.Array]:
    """A column of lines for each fact. A row with no value has no line."""
    return [_joined(subject, f" {_term(name)} ", value, " .\n") for name, value in facts]


def _lines(*columns: pa.Array) -> bytes:
    """Row by row, so that what is said of one subject stays together."""
    rows = pc.binary_join_element_wise(*columns, "", null_handling="replace").cast(pa.binary())
    return rows.as_py() if isinstance(rows, pa.Scalar) else b"".join(rows.to_pylist())


def _joined(*pieces: Text) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")


@cache
def _term(name: str) -> str:
    return f"<{rdf.expand(name)}>"
