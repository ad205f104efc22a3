"""The schema's rows as Neo4j holds them: meta as properties, and a few private ones that make `ask` quick."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knockon.kg.elements import ends_of, keys_of, outlines
from knockon.kg.neo4j.connection import Unlogged
from knockon.kg.neo4j.ledger import ENTRY, Entries
from knockon.kg.snapshot import Snapshot
from knockon.kg.source import LINK, Ids
from knockon.ontology.schema import CONCEPT, DOCUMENT, INFLUENCES, MENTION, Edge, Node

# A mention's `_link` is one such record, so that a thousand are read without a hop and unpacked at once.
PACKED_LINK = np.dtype([*LINK.descr, ("document", np.int64)]).newbyteorder("<")
PRIVATE = {DOCUMENT: ("_pages",), MENTION: ("_cause", "_effect", "_link"), CONCEPT: ("_number",)}
ROWS_PER_WRITE, BYTES_PER_WRITE = 10_000, 4_000_000
_TAKEN = frozenset({*(one.name for one in DOCUMENT.properties), *PRIVATE[DOCUMENT]})


def meta_property(field: str) -> str:
    return f"meta_{field}" if field in _TAKEN else field


def meta_of(document: Mapping[str, Any]) -> dict[str, str]:
    """A Document's `meta` lists the properties that came from its meta, which tells them from an analyst's."""
    fields = {meta_property(field): field for field in _TAKEN}
    return {fields.get(name, name): document[name] for name in document["meta"] if name in document}


def key_numbers(keys: pa.Array) -> Ids:
    """A number for each key, the same in every version of every graph."""
    return _computed("(md5_number_lower(key) >> 1)::BIGINT", pa.record_batch({"key": keys}))


def _computed(expression: str, batch: pa.RecordBatch) -> np.ndarray:
    with _database().cursor() as database:
        return database.from_arrow(batch).project(f"{expression} AS value").fetchnumpy()["value"]


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect()


def hex_numbers(keys: Sequence[str]) -> Ids:
    """Mentions' ids and documents' keys are 64-bit numbers already."""
    return np.frombuffer(bytes.fromhex("".join(keys)), ">i8").astype(np.int64)


def hex_key(number: int) -> str:
    return f"{number % 2**64:016x}"


class StoredGraph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.keys = cache(partial(keys_of, snapshot))
        self.key_numbers = cache(lambda node: key_numbers(self.keys(node)))

    def outlines(self, element: Node | Edge) -> Iterator[pa.RecordBatch]:
        for outline in outlines(self.snapshot, element):
            if element in PRIVATE:
                for name, column in zip(PRIVATE[element], self._private(element, outline["number"]), strict=True):
                    outline = outline.append_column(name, column)
            yield outline

    def entries(self, element: Node | Edge, outline: pa.RecordBatch) -> Entries:
        """An outline tells all: a document's key follows from its text, and an embedding from its name."""
        entries = np.zeros(len(outline), ENTRY)
        numbered = {"number": element} if isinstance(element, Node) else ends_of(element)
        for field, (name, node) in zip(("start", "finish"), numbered.items(), strict=False):
            entries[field] = self.key_numbers(node)[outline[name].to_numpy()]
        if element == INFLUENCES:
            entries["sign"] = outline["sign"].to_numpy()
        values = outline.drop_columns(list(numbered))
        if element == CONCEPT:
            values = values.append_column("embedder", pa.repeat(self.snapshot.manifest.embedder_hash, len(values)))
        # Should DuckDB ever change this hash, one push sends every row again, and no harm is done.
        entries["digest"] = _computed("hash(*COLUMNS(*)) | 1", values) if values.num_columns else 1
        return entries

    def _private(self, node: Node, numbers: pa.Array) -> tuple[pa.Array, ...]:
        if node == CONCEPT:
            return (pa.array(self.key_numbers(CONCEPT)[numbers.to_numpy()]),)
        if node == DOCUMENT:
            return (self.snapshot.documents["pages"].take(numbers).combine_chunks(),)
        links = self._links[numbers.to_numpy()]
        packed = pa.Array.from_buffers(pa.binary(links.itemsize), len(links), [None, pa.py_buffer(links.tobytes())])
        return pa.array(links["cause"]), pa.array(links["effect"]), packed

    @cached_property
    def _links(self) -> np.ndarray:
        mentions = self.snapshot.mentions
        concepts, documents = self.key_numbers(CONCEPT), hex_numbers(self.keys(DOCUMENT).to_pylist())
        numbers = {"cause": concepts, "effect": concepts, "origin": documents, "document": documents}
        links = np.empty(len(mentions), PACKED_LINK)
        links["mention"] = hex_numbers(self.keys(MENTION).to_pylist())
        for name in (PACKED_LINK.names or ())[1:]:
            column = mentions[name].to_numpy()
            links[name] = numbers[name][column] if name in numbers else column
        return links


def write_sized(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    """Stretches of a batch that are small enough for one transaction."""
    size = max(1, min(ROWS_PER_WRITE, len(batch) * BYTES_PER_WRITE // max(batch.nbytes, 1)))
    return (batch.slice(first, size) for first in range(0, len(batch), size))


def parameters(batch: pa.RecordBatch) -> dict[str, Any]:
    """A list a column, which is far less to send and to unpack than a map a row."""
    return {name: Unlogged(_plain(batch[name])) for name in batch.schema.names}


def _plain(column: pa.Array) -> list[Any]:
    if pa.types.is_fixed_size_list(column.type):
        return column.flatten().to_numpy().reshape(len(column), -1).tolist()
    if pa.types.is_map(column.type):
        return [{meta_property(field): value for field, value in meta} for meta in column.to_pylist()]
    if pa.types.is_temporal(column.type):  # the driver packs text faster than dates
        return pc.replace_substring(column.cast(pa.string()), " ", "T").to_pylist()
    if pa.types.is_primitive(column.type) and not column.null_count:
        return column.to_numpy().tolist()
    return column.to_pylist()
