"""One push's batches: what is new or changed goes in, and what the folder no longer has comes out."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knockon.kg.elements import ends_of, filled
from knockon.kg.neo4j.claim import Claim
from knockon.kg.neo4j.connection import Unlogged
from knockon.kg.neo4j.ledger import Entries
from knockon.kg.neo4j.stored import ROWS_PER_WRITE, StoredGraph, key_numbers, parameters, write_sized
from knockon.kg.neo4j.writes import cypher, own_properties
from knockon.kg.source import Ids
from knockon.ontology.rdf import name_of
from knockon.ontology.schema import NODES, Edge, Node

UNKNOWN = -1


class Writer:
    """Write all nodes, then all edges; then remove edges, then nodes."""

    def __init__(self, claim: Claim, graph: StoredGraph, report_rows_done: Callable[[int], None]) -> None:
        self.written: Counter[str] = Counter()
        self.removed: Counter[str] = Counter()
        self._claim, self._graph, self._report = claim, graph, report_rows_done
        self._done = 0
        # By the folder's numbers, Neo4j's own, which need no index.
        self._ids = {node: np.full(len(graph.keys(node)), UNKNOWN) for node in NODES}
        self._keys: dict[Node, tuple[pa.Array, pa.Array]] = {}

    def write(self, element: Node | Edge) -> None:
        for outline in self._graph.outlines(element):
            entries = self._graph.entries(element, outline)
            new, changed = self._claim.ledgers[element].compare(entries)
            if not self._claim.is_as_recorded(element):
                new, changed = np.zeros_like(new), new | changed | self._claim.has_lost_rows(element)
            self._advance(len(outline) - int((new | changed).sum()))
            self._send_all(element, "create", outline.filter(new), entries[new])
            self._send_all(element, "merge", outline.filter(changed), entries[changed])

    def remove_edges(self, edge: Edge) -> None:
        for entries in self._unwanted(edge):
            ends = {"start": self._keys_of(edge.start, entries["start"])}
            ends["finish"] = self._keys_of(edge.end, entries["finish"])
            self._remove("remove_edges", edge, entries, ends | {"sign": entries["sign"].tolist(), "size": len(entries)})

    def remove_nodes(self, node: Node) -> None:
        for entries in self._unwanted(node):
            self._remove("remove_nodes", node, entries, {"keys": self._keys_of(node, entries["start"])})

    def _send_all(self, element: Node | Edge, verb: str, outline: pa.RecordBatch, entries: Entries) -> None:
        for whole in filled(self._graph.snapshot, element, outline):
            for batch in write_sized(whole):
                self._send(element, verb, batch, entries[: len(batch)])
                entries = entries[len(batch) :]
                self._advance(len(batch))

    def _send(self, element: Node | Edge, verb: str, batch: pa.RecordBatch, entries: Entries) -> None:
        columns: dict[str, Any] = parameters(batch) | {"size": len(batch)}
        columns |= {name: Unlogged(self._ids_of(node, columns[name])) for name, node in ends_of(element).items()}
        numbers = columns.pop("number", None)
        with self._claim.recording(element, entries) as transaction:
            if isinstance(element, Edge):
                transaction.run(cypher(f"{verb}_edges", element), rows=columns).consume()
            else:
                if element in self._claim.retired:
                    transaction.run(cypher("revive_nodes", element), rows={element.key: columns[element.key]})
                (self._ids[element][numbers],) = transaction.run(cypher(f"{verb}_nodes", element), rows=columns).value()
        self.written[name_of(element)] += len(batch)

    def _ids_of(self, node: Node, numbers: list[int]) -> list[int]:
        known, wanted = self._ids[node], np.array(numbers)
        if len(unknown := np.unique(wanted[known[wanted] == UNKNOWN])):
            keys = self._graph.keys(node).take(unknown).to_pylist()
            ((found, ids),) = self._claim.server.run(cypher("find_nodes", node), rows={"keys": keys})
            known[unknown[found]] = ids
        return known[wanted].tolist()

    def _unwanted(self, element: Node | Edge) -> list[Entries]:
        entries = self._claim.ledgers[element].unwanted()
        return [entries[first : first + ROWS_PER_WRITE] for first in range(0, len(entries), ROWS_PER_WRITE)]

    def _remove(self, statement: str, element: Node | Edge, entries: Entries, rows: dict[str, Any]) -> None:
        with self._claim.recording(element, entries) as transaction:
            blank = dict.fromkeys(own_properties(element))
            transaction.run(cypher(statement, element), rows=rows, blank=blank).consume()
        self.removed[name_of(element)] += len(entries)

    def _keys_of(self, node: Node, numbers: Ids) -> list[str | None]:
        """The ledger has only numbers. The folder knows their keys, unless some nodes have gone from it."""
        if node not in self._keys:
            if len(self._claim.ledgers[node].unwanted()):
                keys = pa.array(self._claim.server.run(cypher("all_keys", node))[0][0], pa.string())
                self._keys[node] = keys, pa.array(key_numbers(keys))
            else:
                self._keys[node] = self._graph.keys(node), pa.array(self._graph.key_numbers(node))
        keys, their_numbers = self._keys[node]
        return keys.take(pc.index_in(pa.array(numbers), their_numbers)).to_pylist()

    def _advance(self, rows: int) -> None:
        self._done += rows
        self._report(self._done)
