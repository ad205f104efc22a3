"""A first push against plain batched UNWIND … MERGE, and a push after one more document.

Each load gets a new server from tools/neo4j/server, on NEO4J_PORT, so neither gains from the other's warming it up.
They load a copy of the graph less one document. The graph itself is then the one with a document more.
"""

import argparse
import os
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from knockon import CausalGraph
from knockon.kg.elements import ends_of, filled
from knockon.kg.neo4j.connection import Server
from knockon.kg.neo4j.indexes import Indexes
from knockon.kg.neo4j.stored import StoredGraph, meta_property, write_sized
from knockon.kg.similarity import similar_phrases
from knockon.kg.snapshot import Snapshot
from knockon.ontology.schema import CONCEPT, DOCUMENT, EDGES, INFLUENCES, NODES, Edge, Node

LAUNCHER = Path(__file__).parent.parent / "tools" / "neo4j" / "server"


@contextmanager
def new_server() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as data:
        environment = os.environ | {"NEO4J_DATA": data}
        subprocess.run([LAUNCHER, "start"], env=environment, check=True, stdout=subprocess.DEVNULL)
        try:
            yield Server(
                f"bolt://127.0.0.1:{os.environ.get('NEO4J_PORT', 7687)}", "neo4j", os.environ["NEO4J_PASSWORD"]
            )
        finally:
            subprocess.run([LAUNCHER, "stop"], env=environment, check=True)


def plain_statement(element: Node | Edge) -> str:
    if isinstance(element, Node):
        vector = "WITH n, row CALL db.create.setNodeVectorProperty(n, 'embedding', row.embedding)"
        merge = f"MERGE (n:{element.label} {{{element.key}: row.set.{element.key}}}) SET n += row.set"
        return f"UNWIND $rows AS row {merge} {vector * (element == CONCEPT)}"
    start, end, sign = element.start, element.end, "{sign: row.set.sign}" * (element == INFLUENCES)
    return f"""UNWIND $rows AS row
        MATCH (a:{start.label} {{{start.key}: row.start}}) MATCH (b:{end.label} {{{end.key}: row.finish}})
        MERGE (a)-[r:{element.type} {sign}]->(b) SET r += row.set"""


def plain_row(element: Node | Edge, row: dict) -> dict:
    row.pop("number", None)
    if element == DOCUMENT:
        meta = {meta_property(field): value for field, value in row["meta"]}
        row |= meta | {"meta": list(meta)}
    apart = ("start", "finish") if isinstance(element, Edge) else ("embedding",) * (element == CONCEPT)
    return {name: row.pop(name) for name in apart} | {"set": row}


def plain_load(server: Server, graph: StoredGraph) -> None:
    """The same rows in batches of the same sizes, a map a row, with the constraints made first."""
    indexes = Indexes(server)
    for node in NODES:
        indexes.create_unique(node)
    for element in (*NODES, *EDGES):
        for outline in graph.outlines(element):
            for whole in filled(graph.snapshot, element, outline):
                for batch in write_sized(whole):
                    for at, (name, node) in enumerate(ends_of(element).items()):
                        batch = batch.set_column(at, name, graph.keys(node).take(batch[name]))
                    server.run(plain_statement(element), rows=[plain_row(element, row) for row in batch.to_pylist()])


def search_indexes(server: Server) -> None:
    indexes = Indexes(server)
    indexes.create(*NODES)
    indexes.wait()


def timed(title: str, work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    seconds = time.perf_counter() - started
    print(f"{title:52}{seconds:8.2f} s", flush=True)
    return seconds


def snapshot(graph: CausalGraph) -> Snapshot:
    return graph.location.folder_source().snapshot


def take_out_a_typical_document(graph: CausalGraph) -> None:
    documents = snapshot(graph).documents
    mentions = np.bincount(snapshot(graph).mentions["document"].to_numpy(), minlength=len(documents))
    graph.remove(documents["key"][int(np.abs(mentions - mentions.mean()).argmin())].as_py())


def compare(before: CausalGraph, after: CausalGraph, late_indexes: bool) -> None:
    info = before.info()
    print(f"{info.documents:,} documents, {info.mentions:,} mentions, {info.concepts:,} concepts")
    timed("similarity links, which both loads then find made", lambda: similar_phrases(snapshot(before)))
    with new_server() as server:
        if not late_indexes:
            search_indexes(server)
        plain = timed("plain UNWIND … MERGE", lambda: plain_load(server, StoredGraph(snapshot(before))))
        if late_indexes:
            plain += timed("its search indexes", lambda: search_indexes(server))
    with new_server() as server:
        first = timed("first push, with its search indexes", lambda: before.push(server.address))
        linking = timed("similarity links after one more document", lambda: similar_phrases(snapshot(after)))
        second = timed("push of that document", lambda: print(after.push(server.address)))
        before.push(server.address)
        timed("the same push once Neo4j has planned its statements", lambda: after.push(server.address))
    print(f"The first push is {plain / first:.2f}× as fast as the plain load.")
    for title, whole in (("the plain load", plain), ("the first push", first)):
        print(f"The second takes {second / whole:.1%} of {title}, or {(second + linking) / whole:.1%} with linking.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--late-indexes", action="store_true", help="the plain load makes its search indexes last")
    given = parser.parse_args()
    os.environ |= {"NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": secrets.token_hex()}
    with tempfile.TemporaryDirectory() as scratch:
        before, after = (
            CausalGraph(shutil.copytree(given.graph, Path(scratch, name), ignore=shutil.ignore_patterns("cache-*")))
            for name in ("before", "after")
        )
        take_out_a_typical_document(before)
        compare(before, after, given.late_indexes)


if __name__ == "__main__":
    main()
