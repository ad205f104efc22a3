"""Time every job through Python, the command line and HTTP, on each graph given.

    python benchmarks/interfaces.py knockon/sample LARGE [--push] [--runs 3]

Each argument is documents, which are built and the build timed, or a graph's folder, which is copied and not changed.
Python and HTTP are warm, and a command includes its start-up. A time is the median of runs with different phrases.
--push also times pushes, to new servers from tools/neo4j/server on NEO4J_PORT.
"""

import argparse
import csv
import http.client
import json
import os
import secrets
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

from answers import command_seconds
from http_load import questions, serving
from maps import commonest_factors
from neo4j_push import new_server
from queries import TIMEOUT, timed
from updates import sentences

from knockon import CausalGraph
from knockon.extraction.reserved import MANIFEST
from knockon.kg.cookbook import recipes

WAYS = PYTHON, COMMAND, HTTP = "Python", "command", "HTTP"
BATCH, FACTORS = 100, 20  # pairs and factors in a run, if the graph has enough
SINGLE_JOBS = 7  # that take one pair each


class Bench:
    def __init__(self, graph: CausalGraph) -> None:
        self.graph, self.scratch = graph, graph.location.folder.parent
        self.seconds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def python(self, job: str, call: Callable[..., object], *arguments: object, **options: object) -> None:
        self.seconds[job][PYTHON].append(timed(partial(call, *arguments, **options))[1])

    def command(self, job: str, *arguments: object) -> None:
        self.seconds[job][COMMAND].append(command_seconds(*map(str, arguments), "-g", self.graph.location.address))

    def http(self, job: str, port: int, route: str, body: object = None, **parameters: str) -> None:
        def request() -> None:
            connection = http.client.HTTPConnection("127.0.0.1", port)
            is_text, path = isinstance(body, str), f"{route}?{urlencode(parameters)}"
            sent = None if body is None else (body if is_text else json.dumps(body)).encode()
            kind = "text/plain" if is_text else "application/json"
            connection.request("POST" if sent else "GET", path, sent, {"Content-Type": kind})
            response = connection.getresponse()
            reply = response.read()
            connection.close()
            if response.status != 200:
                sys.exit(f"{route} gave {response.status}: {reply.decode()}")

        self.seconds[job][HTTP].append(timed(request)[1])

    def table(self, name: str, *rows: tuple[str, ...]) -> Path:
        with (self.scratch / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return self.scratch / name


def building(bench: Bench, given: Path) -> None:
    graph = bench.graph
    if (given / MANIFEST).exists():
        shutil.copytree(given, graph.location.folder, ignore=shutil.ignore_patterns("cache-*"))
        if graph.build(dry_run=True).extracted_again:
            sys.exit(f"{given} has another extractor, so an update would extract it all again; build it first.")
        graph.build()  # takes in any change of the word lists, which the first update would otherwise pay for
        return
    bench.command("build", "build", given)
    shutil.rmtree(graph.location.folder)
    bench.python("build", graph.build, given)


def one_round(bench: Bench, port: int, pairs: list[tuple[str, str]], factors: list[str]) -> None:
    """Each job that only reads, in each way. Each has its own phrases, since a graph remembers those it has matched.

    The pairs left over make the batch. With none, the round only warms up, and so starts no command.
    """
    graph, recipe, fresh, batch = bench.graph, recipes()["causes"], iter(pairs), pairs[SINGLE_JOBS:]

    def job(name: str, call: Callable[[], object], words: list[object], route: str, body=None, **query: str) -> None:
        bench.python(name, call)
        bench.http(name, port, route, body, **query)
        if batch:
            bench.command(name, *words)

    for name in ("ask", "paths"):
        cause, effect = pair = next(fresh)
        job(name, partial(getattr(graph, name), *pair), [name, *pair], f"/{name}", cause=cause, effect=effect)
    effect = next(fresh)[1]
    job("causes", partial(graph.causes, effect), ["causes", effect], "/causes", effect=effect)
    for language, query in (("cypher", recipe.ladybug), ("sparql", recipe.sparql)):
        near = {"effect": (effect := next(fresh)[1])}
        call, words = partial(getattr(graph, language), query, near=near), [language, query, f"--near=effect={effect}"]
        job(language, call, words, f"/{language}", {"query": query, "near": near})
    page, cause, shock = bench.scratch / "map.html", next(fresh)[0], next(fresh)[0]
    call, words = partial(graph.export, cause, output=page), ["export", cause, "-o", page]
    job("export", call, words, "/export", phrase=cause, format="html")
    listed = bench.table("factors.csv", ("factor",), *zip(factors))
    call, words = partial(graph.map, listed, output=page), ["map", listed, "-o", page]
    job(f"map of {len(factors)} factors", call, words, "/map", listed.read_text("utf-8"), type="csv", format="html")
    job("whatif", partial(graph.whatif, shock), ["whatif", shock], "/whatif", shock=shock)
    if batch:
        words = ["ask", "--pairs", bench.table("pairs.csv", ("cause", "effect"), *batch), "--json"]
        body = [{"cause": one, "effect": other} for one, other in batch]
        job(f"batch of {len(batch)}", lambda: list(graph.ask_pairs(batch)), words, "/ask", body)


def reading(bench: Bench, runs: int) -> None:
    graph, folder = bench.graph, bench.graph.location.address
    bench.python("cypher's store, made once", graph.cypher, "RETURN 1", timeout=TIMEOUT)
    bench.python("sparql's store, made once", graph.sparql, "ASK {}", timeout=TIMEOUT)
    asked, factors = list(questions(folder, (SINGLE_JOBS + BATCH) * (runs + 1))), commonest_factors(folder)
    with serving(folder) as (port, _):
        one_round(Bench(graph), port, asked[:SINGLE_JOBS], factors[:2])
        for run in range(runs):
            pairs, listed = (items[run::runs][: len(items) // runs] for items in (asked[SINGLE_JOBS:], factors[2:]))
            one_round(bench, port, pairs[: SINGLE_JOBS + BATCH], listed[:FACTORS])


def writing(bench: Bench, runs: int, pushes: bool) -> None:
    def in_python(job: str, name: str, argument: object) -> None:
        bench.python(job, getattr(bench.graph, name), argument)

    for number, way in enumerate((in_python, bench.command)):
        with new_server() if pushes else nullcontext() as server:
            if server:
                way("first push", "push", server.address)
            for run in range(runs):
                document = bench.scratch / "new.txt"
                document.write_text(" ".join(islice(sentences(0.3, number * runs + run), 100)))
                way("update by one document", "build", document)
                if server:
                    way("push of that update", "push", server.address)
                way("remove it", "remove", document)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("given", nargs="+", type=Path, metavar="DOCUMENTS_OR_GRAPH")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--push", action="store_true")
    options = parser.parse_args()
    os.environ |= {"NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": secrets.token_hex()}
    for given in options.given:
        with tempfile.TemporaryDirectory(prefix="knockon-benchmark-") as scratch:
            bench = Bench(CausalGraph(Path(scratch, "graph")))
            building(bench, given)
            info = bench.graph.info()
            reading(bench, options.runs)
            writing(bench, options.runs, options.push)
        print(f"\n| ms on {given.name}: {info.mentions:,} mentions | {' | '.join(WAYS)} |\n|---|---|---|---|")
        for job, times in bench.seconds.items():
            cells = (f"{1000 * statistics.median(times[way]):,.0f}" if way in times else "" for way in WAYS)
            print(f"| {job} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
