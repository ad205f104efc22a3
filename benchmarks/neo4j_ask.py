"""Whether a folder and Neo4j hold and answer the same, and how long a warm `ask` takes on each.

It puts the graph on the server named in KNOCKON_TEST_NEO4J, in place of any other.
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np

from knockon import CausalGraph
from knockon.kg.elements import rows
from knockon.kg.neo4j.connection import connect
from knockon.kg.neo4j.writes import cypher
from knockon.ontology.rdf import name_of
from knockon.ontology.schema import EDGES, NODES
from knockon.scoring.pairs import read_pairs

WARM_UP = 20  # questions, left out of the times


def verdicts(title: str, graph: CausalGraph, pairs: list[tuple[str, str]]) -> list[str]:
    """A phrase is remembered once it has been matched, so questions with two new phrases are also timed apart."""
    found, seen, every, fresh = [], set(), [], []
    for number, pair in enumerate(pairs):
        started = time.perf_counter()
        found.append(graph.ask(*pair).verdict)
        if number >= min(WARM_UP, len(pairs) // 2):
            every.append(1000 * (time.perf_counter() - started))
            fresh += every[-1:] * seen.isdisjoint(pair)
        seen.update(pair)
    for kind, milliseconds in (("questions", every), ("with two new phrases", fresh)):
        if milliseconds:
            median, slow = np.percentile(milliseconds, [50, 95])
            print(f"{title:7}{len(milliseconds)} {kind}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("pairs", type=Path, help="a table with the columns cause and effect")
    parser.add_argument("--limit", type=int, help="only the first so many pairs")
    arguments = parser.parse_args()
    if not (address := os.environ.get("KNOCKON_TEST_NEO4J")):
        parser.error("name a server whose graph may be replaced in KNOCKON_TEST_NEO4J")
    folder = CausalGraph(arguments.graph)
    folder.push(address, replace=True)
    for element in (*NODES, *EDGES):
        here = sum(map(len, rows(folder.location.folder_source().snapshot, element)))
        there = connect(address).run(cypher("count_nodes" if element in NODES else "count_edges", element))[0][0]
        print(f"{name_of(element):12}{here:12,}{there:12,}{'' if here == there else '  DIFFERENT'}")

    pairs = [(pair.cause, pair.effect) for pair in read_pairs(arguments.pairs)][: arguments.limit]
    # Neo4j goes first, so that it is the one to pay for embedding the phrases.
    both = zip(verdicts("Neo4j", CausalGraph(address), pairs), verdicts("folder", folder, pairs), strict=True)
    agree = [one == other for one, other in both if {one, other} != {"unknown"}]
    print(f"Verdicts agree on {sum(agree)} of the {len(agree)} pairs where either is not unknown, of {len(pairs)}.")


if __name__ == "__main__":
    main()
