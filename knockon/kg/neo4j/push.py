"""Making a server equal to a folder, by sending only the rows that differ from its ledger."""

import re
import time
from dataclasses import dataclass

from knockon.kg.folder import FolderSource
from knockon.kg.neo4j.claim import Claim
from knockon.kg.neo4j.connection import Server, connect
from knockon.kg.neo4j.stored import StoredGraph
from knockon.kg.neo4j.writer import Writer
from knockon.kg.neo4j.writes import cypher
from knockon.kg.similarity import similar_phrases
from knockon.kg.snapshot import Snapshot
from knockon.ontology.errors import KnockonError
from knockon.ontology.plain import to_json
from knockon.ontology.progress import Progress, silent
from knockon.ontology.schema import EDGES, NODES


@dataclass(frozen=True)
class Pushed:
    address: str
    written: dict[str, int]  # new or changed, by label or type
    removed: dict[str, int]


def push(folder: FolderSource, address: str, replace: bool = False, progress: Progress = silent) -> Pushed:
    server = connect(address)
    server.check()  # a wrong address or login should not have to wait for the similarity links
    progress("Linking similar phrases", 0, 1)
    total = _rows_in(folder.snapshot)
    progress("Linking similar phrases", 1, 1)
    claim = Claim(server, folder.snapshot.manifest, replace)
    if claim.is_up_to_date:
        create_indexes(server)
        await_indexes(server, progress)
        return Pushed(server.address, {}, {})
    claim.tidy_ledgers()
    writer = Writer(claim, StoredGraph(folder.snapshot), lambda done: progress("Pushing", done, total))
    for node in NODES:
        writer.write(node)
    create_indexes(server)  # the server fills them while the edges arrive
    for edge in EDGES:
        writer.write(edge)
    for edge in EDGES:
        writer.remove_edges(edge)
    for node in NODES:
        writer.remove_nodes(node)
    await_indexes(server, progress)
    claim.finish(to_json(folder.info()))
    return Pushed(server.address, dict(+writer.written), dict(+writer.removed))


def create_indexes(server: Server) -> None:
    for statement in [*(cypher("unique", node) for node in NODES), *cypher("indexes").split(";")]:
        server.run(statement)


def await_indexes(server: Server, progress: Progress = silent) -> None:
    names = re.findall(r"INDEX (\w+)", cypher("indexes"))
    while unready := server.run(cypher("unready_indexes"), names=names):
        for name, state, _ in unready:
            if state == "FAILED":
                raise KnockonError(
                    f"Neo4j could not fill the index {name}; drop it and push again."
                )
        progress("Indexing", min(percent for _, _, percent in unready), 100)
        time.sleep(0.2)


def _rows_in(snapshot: Snapshot) -> int:
    once = snapshot.documents, snapshot.concepts, snapshot.phrase_edges, snapshot.concept_edges
    return 4 * len(snapshot.mentions) + 2 * len(snapshot.phrases) + sum(map(len, (*once, similar_phrases(snapshot))))
