"""One push's batches: what is new or changed goes in, and what the folder no longer has comes out."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from knockon.kg.neo4j.claim import Claim
from knockon.kg.neo4j.ledger import Entries, entries_of
from knockon.kg.neo4j.stored import ROWS_PER_WRITE, StoredGraph, key_numbers, parameters, write_sized
from knockon.kg.neo4j.writes import cypher, name_of, own_properties
from knockon.kg.source import Ids
from knockon.ontology.schema import NODES, Edge, Node


class Writer:
    """Write all nodes, then all edges; then remove edges, then nodes."""

    def __init__(self, claim: Claim, graph: StoredGraph, report_rows_done: Callable[[int], None]) -> None:
        self.written: Counter[str] = Counter()
        self.removed: Counter[str] = Counter()
        self._claim, self._graph, self._report = claim, graph, report_rows_done
        self._done = 0
        self._ids: dict[Node, dict[str, int]] = {node: {} for node in NODES}  # Neo4j's own, which need no index
        self._keys: dict[Node, tuple[pa.Array, pa.Array]] = {}

    def write(self, element: Node | Edge) -> None:
        ledger, everything = self._claim.ledgers[element], self._claim.has_lost_rows(element)
        # Where the server has none of this kind, nothing needs looking for first.
        verb = "merge" if self._claim.counts[element] or element in self._claim.retired else "create"
        if isinstance(element, Node) and verb == "merge":
            self._claim.server.run(cypher("unique", element))
        with duckdb.connect() as database:
            for batch in self._graph.batches(element):
                entries = entries_of(database, element, batch)
                changed = ledger.changed(entries) | everything
                self._advance(len(batch) - int(changed.sum()))
                batch, entries = batch.filter(changed), entries[changed]
                for rows in write_sized(batch):
                    self._send(element, verb, parameters(batch[rows]), entries[rows])

    def remove_edges(self, edge: Edge) -> None:
        for entries in self._unwanted(edge):
            ends = {"start": self._keys_of(edge.start, entries["start"])}
            ends["finish"] = self._keys_of(edge.end, entries["finish"])
            self._remove("remove_edges", edge, entries, ends | {"sign": entries["sign"].tolist(), "size": len(entries)})

    def remove_nodes(self, node: Node) -> None:
        for entries in self._unwanted(node):
            self._remove("remove_nodes", node, entries, {"keys": self._keys_of(node, entries["start"])})

    def _send(self, element: Node | Edge, verb: str, columns: dict[str, list[Any]], entries: Entries) -> None:
        if isinstance(element, Edge):
            columns["start"] = self._ids_of(element.start, columns["start"])
            columns["finish"] = self._ids_of(element.end, columns["finish"])
        with self._claim.recording(element, entries) as transaction:
            if isinstance(element, Edge):
                transaction.run(cypher(f"{verb}_edges", element), columns, size=len(entries)).consume()
            else:
                if element in self._claim.retired:
                    transaction.run(cypher("revive_nodes", element), {element.key: columns[element.key]})
                (ids,) = transaction.run(cypher(f"{verb}_nodes", element), columns, size=len(entries)).value()
                self._ids[element].update(zip(columns[element.key], ids, strict=True))
        self.written[name_of(element)] += len(entries)
        self._advance(len(entries))

    def _ids_of(self, node: Node, keys: list[str]) -> list[int | None]:
        known = self._ids[node]
        if unknown := [key for key in set(keys) if key not in known]:
            known.update(zip(*self._claim.server.run(cypher("find_nodes", node), keys=unknown)[0], strict=True))
        return list(map(known.get, keys))

    def _unwanted(self, element: Node | Edge) -> list[Entries]:
        entries = self._claim.ledgers[element].unwanted()
        return [entries[first : first + ROWS_PER_WRITE] for first in range(0, len(entries), ROWS_PER_WRITE)]

    def _remove(self, statement: str, element: Node | Edge, entries: Entries, given: dict[str, Any]) -> None:
        with self._claim.recording(element, entries) as transaction:
            transaction.run(cypher(statement, element), given, blank=dict.fromkeys(own_properties(element))).consume()
        self.removed[name_of(element)] += len(entries)

    def _keys_of(self, node: Node, numbers: Ids) -> list[str | None]:
        """The ledger has only numbers. The folder knows their keys, unless some nodes have gone from it."""
        if node not in self._keys:
            if len(self._claim.ledgers[node].unwanted()):
                keys = pa.array(self._claim.server.run(cypher("all_keys", node))[0][0], pa.string())
            else:
                keys = self._graph.keys(node).combine_chunks()
            self._keys[node] = keys, pa.array(key_numbers(keys))
        keys, their_numbers = self._keys[node]
        return keys.take(pc.index_in(pa.array(numbers), their_numbers)).to_pylist()

    def _advance(self, rows: int) -> None:
        self._done += rows
        self._report(self._done)
