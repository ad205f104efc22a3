"""Making a server equal to a folder, by sending only the rows that differ from its ledger."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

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
from knockon.ontology.schema import CONCEPT, EDGES, NODES, Node

LONGEST_KEY = 8000  # bytes; an index holds no longer one


@dataclass(frozen=True)
class Pushed:
    address: str
    written: dict[str, int]  # new or changed, by label or type
    removed: dict[str, int]


def push(folder: FolderSource, address: str, replace: bool = False, progress: Progress = silent) -> Pushed:
    _check_lengths(folder)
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
    for node in sorted(NODES, key=lambda node: node != CONCEPT):  # the vector index takes longest
        writer.write(node)
        create_indexes(server, [node])  # the server fills them while the rest arrives
    for edge in EDGES:
        writer.write(edge)
    for edge in EDGES:
        writer.remove_edges(edge)
    for node in NODES:
        writer.remove_nodes(node)
    await_indexes(server, progress)
    claim.finish(to_json(folder.info()))
    return Pushed(server.address, dict(+writer.written), dict(+writer.removed))


def create_indexes(server: Server, nodes: Sequence[Node] = NODES) -> None:
    for node in nodes:
        for statement in (cypher("unique", node), *cypher("indexes").split(";")):
            if f"(n:{node.label})" in statement:
                server.run(statement)


def await_indexes(server: Server, progress: Progress = silent) -> None:
    names = re.findall(r"INDEX (\w+)", cypher("indexes"))
    while unready := server.run(cypher("unready_indexes"), names=names):
        for name, state, _ in unready:
            if state == "FAILED":
                raise KnockonError(f"Neo4j could not fill the index {name}; drop it and push again.")
        progress("Indexing", min(percent for _, _, percent in unready), 100)
        time.sleep(0.2)


def _check_lengths(folder: FolderSource) -> None:
    """Neo4j would refuse such a phrase only halfway through the push."""
    phrases, mentions = folder.snapshot.phrases, folder.snapshot.mentions
    lengths = np.max([pc.binary_length(phrases[name]).to_numpy() for name in ("text", "name", "key")], axis=0)
    longer = np.maximum(*(lengths[mentions[end].to_numpy()] for end in ("cause_phrase", "effect_phrase")))
    for mention in folder.mentions(np.flatnonzero(longer > LONGEST_KEY)[:1].tolist()):
        raise KnockonError(
            f"The document {mention.document!r} has a phrase of over {LONGEST_KEY:,} bytes, which Neo4j cannot index; "
            f"take it out with `knockon remove {mention.document_key}` and push again."
        )


def _rows_in(snapshot: Snapshot) -> int:
    once = [snapshot.documents, snapshot.concepts, snapshot.phrase_edges, snapshot.concept_edges]
    once += snapshot.terms, snapshot.covered
    return 4 * len(snapshot.mentions) + 2 * len(snapshot.phrases) + sum(map(len, (*once, similar_phrases(snapshot))))
