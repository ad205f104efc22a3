"""The whole graph, streamed as the schema's nodes and edges. Neo4j, Cypher, RDF and exports all read it here."""

from collections.abc import Iterator

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knockon.extraction.embedder import DIMENSIONS
from knockon.kg.derive import sql
from knockon.kg.similarity import similar_phrases
from knockon.kg.snapshot import Snapshot
from knockon.ontology.schema import CONCEPT, DOCUMENT, SIMILAR_TO, Edge, Kind, Node

ROWS_PER_BATCH = 20_000
ARROW_TYPES: dict[Kind, pa.DataType] = {
    "string": pa.string(),
    "integer": pa.int64(),
    "float": pa.float64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "vector": pa.list_(pa.float32(), DIMENSIONS),
    "map": pa.map_(pa.string(), pa.string()),
}


def columns(element: Node | Edge) -> pa.Schema:
    """A node's properties; or an edge's `start` and `finish`, which are its nodes' keys, and its properties."""
    ends = [("start", pa.string()), ("finish", pa.string())] if isinstance(element, Edge) else []
    return pa.schema(ends + [(one.name, ARROW_TYPES[one.kind]) for one in element.properties])


def rows(snapshot: Snapshot, element: Node | Edge) -> Iterator[pa.RecordBatch]:
    """In no fixed order."""
    schema = columns(element)
    read = {DOCUMENT: _documents, CONCEPT: _concepts, SIMILAR_TO: _similar}.get(element)
    for batch in read(snapshot) if read else _selected(snapshot, element):
        yield batch.select(schema.names).cast(schema)


def _documents(snapshot: Snapshot) -> Iterator[pa.RecordBatch]:
    for part in snapshot.manifest.parts:
        documents, texts = snapshot.documents.filter(pc.field("part") == part), snapshot.texts(part)
        text = texts["text"].take(pc.index_in(documents["text_hash"], texts["text_hash"].combine_chunks()))
        yield from documents.append_column("text", text).to_batches()


def _concepts(snapshot: Snapshot) -> Iterator[pa.RecordBatch]:
    first = 0
    for batch in snapshot.concepts.to_batches(ROWS_PER_BATCH):
        vectors = snapshot.vectors[first : first + len(batch)].astype(np.float32)
        yield batch.append_column("embedding", pa.FixedSizeListArray.from_arrays(vectors.ravel(), DIMENSIONS))
        first += len(batch)


def _similar(snapshot: Snapshot) -> Iterator[pa.RecordBatch]:
    texts = snapshot.phrases["text"].combine_chunks()
    for batch in similar_phrases(snapshot).to_batches(ROWS_PER_BATCH):
        yield pa.record_batch({end: texts.take(batch[end]) for end in ("start", "finish")} | {"score": batch["score"]})


def _selected(snapshot: Snapshot, element: Node | Edge) -> Iterator[pa.RecordBatch]:
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        for name in ("documents", "mentions", "phrases", "concepts", "phrase_edges", "concept_edges"):
            table = getattr(snapshot, name)
            database.register(name, table.append_column("number", pa.array(np.arange(len(table), dtype=np.int32))))
        database.register("terms", snapshot.terms)
        database.register("covered", snapshot.covered)
        database.execute(sql("elements"))
        view = element.label if isinstance(element, Node) else element.type
        yield from database.sql(f"FROM {view}").to_arrow_reader(ROWS_PER_BATCH)
