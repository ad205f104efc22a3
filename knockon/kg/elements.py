"""The whole graph, streamed as the schema's nodes and edges. Neo4j, Cypher and RDF all read it here."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knockon.extraction.embedder import DIMENSIONS
from knockon.kg.arrow_files import taken
from knockon.kg.similarity import similar_phrases
from knockon.kg.snapshot import Snapshot
from knockon.ontology import schema
from knockon.ontology.schema import CONCEPT, DOCUMENT, MENTION, PHRASE, TERM, Edge, Kind, Node

ROWS_PER_BATCH = 20_000
EXAMPLES_AT_ONCE = 1_000_000  # one array holds at most 2 GB of text
ARROW_TYPES: dict[Kind, pa.DataType] = {
    "string": pa.string(),
    "integer": pa.int64(),
    "float": pa.float64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "vector": pa.list_(pa.float32(), DIMENSIONS),
    "map": pa.map_(pa.string(), pa.string()),
}
RELATION_EDGES = {"promotes": schema.CAUSES, "inhibits": schema.INHIBITS, "affects": schema.AFFECTS}
_END_COLUMNS = {
    schema.FOUND_IN: "document",
    schema.CAUSE: "cause_phrase",
    schema.EFFECT: "effect_phrase",
    schema.ABOUT: "concept",
}


def columns(element: Node | Edge) -> pa.Schema:
    """A node's properties; or an edge's `start` and `finish`, which are its nodes' keys, and its properties."""
    ends = [("start", pa.string()), ("finish", pa.string())] if isinstance(element, Edge) else []
    return pa.schema(ends + [(one.name, ARROW_TYPES[one.kind]) for one in element.properties])


def rows(snapshot: Snapshot, element: Node | Edge) -> Iterator[pa.RecordBatch]:
    wanted = columns(element)
    ends = {name: keys_of(snapshot, node) for name, node in ends_of(element).items()}
    for outline in outlines(snapshot, element):
        for batch in filled(snapshot, element, outline):
            found = [ends[name].take(batch[name]) if name in ends else batch[name] for name in wanted.names]
            yield pa.record_batch(found, schema=wanted)


def outlines(snapshot: Snapshot, element: Node | Edge) -> Iterator[pa.RecordBatch]:
    """The rows less what is slow to make, for a reader that wants only a few of them whole.

    A node has its `number` in its table, and no text or embedding. An edge's ends are such numbers.
    """
    table = _node_table(snapshot, element) if isinstance(element, Node) else _edge_table(snapshot, element)
    kinds = {"number": pa.int64(), **dict.fromkeys(ends_of(element), pa.int64())}
    kinds |= {one.name: ARROW_TYPES[one.kind] for one in element.properties}
    held = pa.schema({name: kind for name, kind in kinds.items() if name in table.column_names})
    for batch in table.select(held.names).to_batches(ROWS_PER_BATCH):
        if len(batch):  # Ladybug takes an empty batch for the end
            yield batch.cast(held)


def filled(snapshot: Snapshot, element: Node | Edge, outline: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    """Some rows of an outline with their texts or embeddings, in the same order."""
    if element == CONCEPT:
        vectors = pa.array(snapshot.vectors[outline["number"].to_numpy()].ravel()).cast(pa.float32())
        yield outline.append_column("embedding", pa.FixedSizeListArray.from_arrays(vectors, DIMENSIONS))
    elif element == DOCUMENT:
        places = snapshot.documents.select(["part", "text_hash"]).take(outline["number"])
        for part in places["part"].unique().to_pylist():
            texts, here = snapshot.texts(part), pc.equal(places["part"], part).combine_chunks()
            at = pc.index_in(places["text_hash"].filter(here), texts["text_hash"].combine_chunks())
            yield outline.filter(here).append_column("text", texts["text"].take(at).combine_chunks())
    else:
        yield outline


def ends_of(element: Node | Edge) -> dict[str, Node]:
    return {"start": element.start, "finish": element.end} if isinstance(element, Edge) else {}


def table_of(snapshot: Snapshot, node: Node) -> pa.Table:
    return getattr(snapshot, f"{node.label.lower()}s")


def keys_of(snapshot: Snapshot, node: Node) -> pa.Array:
    """By number."""
    return table_of(snapshot, node)[node.key].combine_chunks()


def _node_table(snapshot: Snapshot, node: Node) -> pa.Table:
    table = table_of(snapshot, node)
    table = table.append_column("number", pa.array(np.arange(len(table))))
    if node == MENTION:
        return table.drop_columns("origin").append_column("origin", keys_of(snapshot, DOCUMENT).take(table["origin"]))
    return table.sort_by("part") if node == DOCUMENT else table  # so that a part's texts are read once


def _edge_table(snapshot: Snapshot, edge: Edge) -> pa.Table:
    if edge in _END_COLUMNS:
        ends = table_of(snapshot, edge.start)[_END_COLUMNS[edge]]
        return pa.table({"start": np.arange(len(ends)), "finish": ends})
    if edge == schema.SIMILAR_TO:
        return similar_phrases(snapshot)
    if edge == schema.COVERED_BY:
        start = pc.index_in(snapshot.covered["text"], keys_of(snapshot, PHRASE))
        return pa.table({"start": start, "finish": pc.index_in(snapshot.covered["term"], keys_of(snapshot, TERM))})
    if edge == schema.INFLUENCES:
        table = snapshot.concept_edges.rename_columns({"kind": "sign"})
    else:
        relation = next(relation for relation, its_edge in RELATION_EDGES.items() if its_edge == edge)
        table = snapshot.phrase_edges.filter(pc.equal(snapshot.phrase_edges["kind"], relation))
    quotes, batches = snapshot.mentions.select(["sentence", "document"]), table.to_batches(EXAMPLES_AT_ONCE)
    examples = pa.concat_tables([quotes[:0], *(taken(quotes, batch["example"]) for batch in batches)])
    table = table.drop_columns("example").append_column("example", examples["sentence"])
    return table.append_column("document", snapshot.documents["id"].take(examples["document"]))
