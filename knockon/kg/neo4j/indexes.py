"""The constraints and indexes that a push gives a server."""

import re
import time

from knockon.kg.neo4j.connection import Server
from knockon.kg.neo4j.writes import cypher
from knockon.ontology.errors import KnockonError
from knockon.ontology.progress import Progress, silent
from knockon.ontology.schema import Node

CHECK_EVERY = 0.25  # seconds


class Indexes:
    """Asks only for those that are missing, since a statement takes Neo4j time even if it changes nothing."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._statements = {_name(statement): statement for statement in cypher("indexes").split(";")}
        self._there = {name for name, _, _ in server.run(cypher("show_indexes"))}

    def create_unique(self, node: Node) -> None:
        self._create(cypher("unique", node))

    def create(self, *nodes: Node) -> None:
        """A constraint is made at once. The other indexes fill in the background."""
        for node in nodes:
            self.create_unique(node)
            for statement in self._statements.values():
                if f"(n:{node.label})" in statement:
                    self._create(statement)

    def wait(self, progress: Progress = silent) -> None:
        while unready := [
            (name, state, percent)
            for name, state, percent in self._server.run(cypher("show_indexes"))
            if name in self._statements and state != "ONLINE"
        ]:
            for name, state, _ in unready:
                if state == "FAILED":
                    raise KnockonError(f"Neo4j could not fill the index {name}; drop it and push again.")
            progress("Indexing", min(percent for _, _, percent in unready), 100)
            time.sleep(CHECK_EVERY)

    def _create(self, statement: str) -> None:
        if _name(statement) not in self._there:
            self._server.run(statement)
            self._there.add(_name(statement))


def _name(statement: str) -> str:
    return re.findall(r"(?:INDEX|CONSTRAINT) (\w+)", statement)[0]
