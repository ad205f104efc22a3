"""A push's hold on a server: whether it may write there, what is there already, and its transactions."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from neo4j import Transaction

from knockon.kg.neo4j.connection import Server, Unlogged
from knockon.kg.neo4j.ledger import Entries, Ledger
from knockon.kg.neo4j.state import LAYOUT
from knockon.kg.neo4j.writes import cypher
from knockon.kg.store import Manifest
from knockon.ontology.errors import KnockonError
from knockon.ontology.rdf import name_of
from knockon.ontology.schema import EDGES, NODES, Edge, Node


class Claim:
    """The newest push has the server; an older one that is still running stops at its next transaction."""

    def __init__(self, server: Server, manifest: Manifest, replace: bool) -> None:
        self.server = server
        self._push = uuid.uuid4().hex
        if not server.run(cypher("state")):
            for node in NODES:  # before anything at all is written to someone else's server
                self._check_ours(node, server.run(cypher("count_nodes", node))[0][0], 0)
            server.run(cypher("one_state"))
        with server.transaction() as transaction:
            state = _one(transaction, cypher("lock"))
            if state.get("graph", manifest.graph) != manifest.graph and not replace:
                raise KnockonError(
                    f"Neo4j at {server.address} holds a graph from another folder; "
                    "use another server, or `knockon push --replace` to put this one in its place."
                )
            self._take_stock(transaction)
            pushed = {"graph": manifest.graph, "version": manifest.version, "layout": LAYOUT}
            is_whole = state.get("finished") and not any(map(self.has_lost_rows, self.ledgers))
            self.is_up_to_date = bool(is_whole) and pushed.items() <= state.items()
            if not self.is_up_to_date:
                transaction.run(cypher("set_state"), state=pushed | {"push": self._push, "finished": False})

    def is_as_recorded(self, element: Node | Edge) -> bool:
        """Then a row that the ledger lacks need not be looked for before it is created."""
        return self.counts[element] == len(self.ledgers[element]) and element not in self.retired

    def has_lost_rows(self, element: Node | Edge) -> bool:
        """Someone deleted them, and the ledger cannot tell which."""
        return self.counts[element] < len(self.ledgers[element])

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.server.transaction() as transaction:
            if _one(transaction, cypher("lock")).get("push") != self._push:
                raise KnockonError(f"A later push to {self.server.address} took over from this one, and will finish.")
            yield transaction

    @contextmanager
    def recording(self, element: Node | Edge, entries: Entries) -> Iterator[Transaction]:
        """A transaction that also enters what it does in the ledger."""
        with self.transaction() as transaction:
            yield transaction
            transaction.run(cypher("add_pages"), element=name_of(element), pages=Unlogged([entries.tobytes()]))

    def tidy_ledgers(self) -> None:
        for element, ledger in self.ledgers.items():
            if ledger.is_untidy:
                with self.transaction() as transaction:
                    transaction.run(cypher("drop_pages"), element=name_of(element))
                    transaction.run(cypher("add_pages"), element=name_of(element), pages=ledger.pages())

    def finish(self, info: str) -> None:
        with self.transaction() as transaction:
            transaction.run(cypher("set_state"), state={"finished": True, "info": info})

    def _take_stock(self, transaction: Transaction) -> None:
        pages = defaultdict(list)
        for name, page in transaction.run(cypher("read_ledger")):
            pages[name].append(page)
        elements: tuple[Node | Edge, ...] = (*NODES, *EDGES)
        self.ledgers = {element: Ledger(pages[name_of(element)]) for element in elements}
        self.counts = {
            element: _one(transaction, cypher("count_nodes" if isinstance(element, Node) else "count_edges", element))
            for element in elements
        }
        self.retired = {node for node in NODES if _one(transaction, cypher("count_retired", node))}
        for node in NODES:
            self._check_ours(node, self.counts[node], len(self.ledgers[node]))

    def _check_ours(self, node: Node, found: int, pushed: int) -> None:
        if found > pushed:
            raise KnockonError(
                f"Neo4j at {self.server.address} has nodes labelled {node.label} that knockon did not put there "
                f"({found - pushed:,}); give them another label, or use another server."
            )


def _one(transaction: Transaction, statement: str) -> Any:
    return transaction.run(statement).value()[0]
