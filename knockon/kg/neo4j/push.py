"""Making a server equal to a folder, by sending only the rows that differ from its ledger."""

from dataclasses import dataclass

from knockon.kg.folder import FolderSource
from knockon.kg.neo4j.claim import Claim
from knockon.kg.neo4j.connection import connect
from knockon.kg.neo4j.indexes import Indexes
from knockon.kg.neo4j.stored import StoredGraph
from knockon.kg.neo4j.writer import Writer
from knockon.kg.similarity import similar_phrases
from knockon.kg.snapshot import Snapshot
from knockon.ontology.plain import to_json
from knockon.ontology.progress import Progress, silent
from knockon.ontology.schema import CONCEPT, EDGES, EFFECT, NODES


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
    indexes = Indexes(server)
    if claim.is_up_to_date:
        indexes.create(*NODES)
        indexes.wait(progress)
        return Pushed(server.address, {}, {})
    claim.tidy_ledgers()
    writer = Writer(claim, StoredGraph(folder.snapshot), lambda done: progress("Pushing", done, total))
    # The server fills indexes while rows arrive: the vector index first, and the others when that is about done.
    for node in sorted(NODES, key=lambda node: node != CONCEPT):
        if claim.counts[node] or node in claim.retired:  # some will be looked up
            indexes.create_unique(node)
        writer.write(node)
        (indexes.create if node == CONCEPT else indexes.create_unique)(node)
    for edge in EDGES:
        writer.write(edge)
        if edge == EFFECT:
            indexes.create(*NODES)
    for edge in EDGES:
        writer.remove_edges(edge)
    for node in NODES:
        writer.remove_nodes(node)
    indexes.wait(progress)
    claim.finish(to_json(folder.info()))
    return Pushed(server.address, dict(+writer.written), dict(+writer.removed))


def _rows_in(snapshot: Snapshot) -> int:
    once = [snapshot.documents, snapshot.concepts, snapshot.phrase_edges, snapshot.concept_edges]
    once += snapshot.terms, snapshot.covered
    return 4 * len(snapshot.mentions) + 2 * len(snapshot.phrases) + sum(map(len, (*once, similar_phrases(snapshot))))
