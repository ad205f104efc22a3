"""Where a graph is: a folder, or a Neo4j server."""

import os
import re
import threading
from pathlib import Path

from knockon.extraction.reserved import MANIFEST
from knockon.kg.folder import FolderSource
from knockon.kg.snapshot import open_snapshot
from knockon.kg.source import Source
from knockon.ontology.errors import UsageError

DEFAULT_FOLDER = "knockon-graph"
_LIKE_AN_ADDRESS = re.compile(r"://|^[\w.-]{2,}:.*@")  # the second, taken for a folder, would show a password


def is_server(address: str) -> bool:
    return bool(re.match(r"(bolt|neo4j)(\+s|\+ssc)?://", address, re.IGNORECASE))


class Location:
    """Gives the graph as it stands: the same source until a writer has changed it, then a new one."""

    def __init__(self, address: str | Path | None) -> None:
        self.address = str(address or os.environ.get("KNOCKON_GRAPH") or DEFAULT_FOLDER)
        if _LIKE_AN_ADDRESS.search(self.address) and not is_server(self.address):
            raise UsageError("A graph is a folder, or an address that starts with bolt:// or neo4j://.")
        if is_server(self.address):
            from knockon.kg.neo4j.connection import checked_address

            self.address = checked_address(self.address)  # from here on it can be shown
        self._path = Path(os.path.expanduser(self.address)).absolute()  # noqa: PTH111 - never raises
        self._opened: tuple[bytes, FolderSource] | None = None
        self._served: tuple[str, Source] | None = None
        self._opening = threading.Lock()

    @property
    def folder(self) -> Path:
        if is_server(self.address):
            raise UsageError("This needs the graph's folder, not a Neo4j address; give the folder with -g.")
        return self._path

    def source(self) -> Source:
        return self._server_source() if is_server(self.address) else self.folder_source()

    def folder_source(self) -> FolderSource:
        try:
            manifest = (self.folder / MANIFEST).read_bytes()
        except OSError:
            manifest = b""  # opening it will say what is wrong
        with self._opening:
            if self._opened is None or self._opened[0] != manifest:
                self._opened = manifest, FolderSource(open_snapshot(self.folder))
            return self._opened[1]

    def _server_source(self) -> Source:
        from knockon.kg.neo4j.connection import connect
        from knockon.kg.neo4j.source import Neo4jSource
        from knockon.kg.neo4j.state import whole_graph

        server = connect(self.address)
        state = whole_graph(server)
        with self._opening:
            if self._served is None or self._served[0] != state["push"]:
                self._served = state["push"], Neo4jSource(server, state)
            return self._served[1]
