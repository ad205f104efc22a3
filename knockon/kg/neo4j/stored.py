"""The schema's rows as Neo4j holds them: meta as properties, and a few private ones that make `ask` quick."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knockon.kg.elements import rows
from knockon.kg.snapshot import Snapshot
from knockon.kg.source import LINK, Ids
from knockon.ontology.schema import CONCEPT, DOCUMENT, MENTION, Edge, Node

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


def key_numbers(keys: pa.Array | pa.ChunkedArray) -> Ids:
    """A number for each key, the same in every version of every graph."""
    with duckdb.connect() as database:
        numbered = database.from_arrow(pa.table({"key": keys})).project(f"{key_number_sql('key')} AS number")
        return np.asarray(numbered.fetchnumpy()["number"], np.int64)


def key_number_sql(column: str) -> str:
    return f'(md5_number_lower("{column}") >> 1)::BIGINT'


def hex_numbers(keys: Sequence[str]) -> Ids:
    """Mentions' ids and documents' keys are 64-bit numbers already."""
    return np.frombuffer(bytes.fromhex("".join(keys)), ">i8").astype(np.int64)


def hex_key(number: int) -> str:
    return f"{number % 2**64:016x}"


class StoredGraph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def batches(self, element: Node | Edge) -> Iterator[pa.RecordBatch]:
        for batch in rows(self.snapshot, element):
            if element in PRIVATE:
                batch = self._with_private(element, batch)
            yield batch

    def keys(self, node: Node) -> pa.ChunkedArray:
        return getattr(self.snapshot, f"{node.label.lower()}s")[node.key]

    def _with_private(self, node: Node, batch: pa.RecordBatch) -> pa.RecordBatch:
        if node == CONCEPT:
            return batch.append_column("_number", pa.array(key_numbers(batch["key"])))
        if node == DOCUMENT:
            at = pc.index_in(batch["key"], self.keys(DOCUMENT).combine_chunks())
            return batch.append_column("_pages", self.snapshot.documents["pages"].take(at).combine_chunks())
        links = self._links[np.searchsorted(self._mention_numbers, hex_numbers(batch["id"].to_pylist()))]
        packed = pa.Array.from_buffers(pa.binary(links.itemsize), len(links), [None, pa.py_buffer(links.tobytes())])
        for name, column in (("_cause", links["cause"]), ("_effect", links["effect"]), ("_link", packed)):
            batch = batch.append_column(name, pa.array(column))
        return batch

    @cached_property
    def _links(self) -> np.ndarray:
        """In the order of their mentions' numbers."""
        mentions = self.snapshot.mentions
        concepts, documents = key_numbers(self.keys(CONCEPT)), hex_numbers(self.keys(DOCUMENT).to_pylist())
        numbers = {"cause": concepts, "effect": concepts, "origin": documents, "document": documents}
        links = np.empty(len(mentions), PACKED_LINK)
        links["mention"] = hex_numbers(self.keys(MENTION).to_pylist())
        for name in (PACKED_LINK.names or ())[1:]:
            column = mentions[name].to_numpy()
            links[name] = numbers[name][column] if name in numbers else column
        return links[np.argsort(links["mention"])]

    @cached_property
    def _mention_numbers(self) -> Ids:
        return np.ascontiguousarray(self._links["mention"])


def write_sized(batch: pa.RecordBatch) -> Iterator[slice]:
    """Stretches of a batch that are small enough for one transaction."""
    size = max(1, min(ROWS_PER_WRITE, len(batch) * BYTES_PER_WRITE // max(batch.nbytes, 1)))
    return (slice(first, first + size) for first in range(0, len(batch), size))


def parameters(batch: pa.RecordBatch) -> dict[str, list[Any]]:
    """A list a column, which is far less to send and to unpack than a map a row."""
    return {name: _plain(batch[name]) for name in batch.schema.names}


def _plain(column: pa.Array) -> list[Any]:
    if pa.types.is_fixed_size_list(column.type):
        return column.flatten().to_numpy().reshape(len(column), -1).tolist()
    if pa.types.is_map(column.type):
        return [{meta_property(field): value for field, value in meta} for meta in column.to_pylist()]
    if pa.types.is_temporal(column.type):  # the driver packs text faster than dates
        return pc.replace_substring(column.cast(pa.string()), " ", "T").to_pylist()
    return column.to_pylist()
