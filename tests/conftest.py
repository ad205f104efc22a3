import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import knockon
from knockon import CausalGraph

SAMPLE = Path(knockon.__file__).parent / "sample"


@pytest.fixture(scope="session")
def sample_graph(tmp_path_factory):
    """The demo sample's graph. Tests only read it."""
    graph = CausalGraph(tmp_path_factory.mktemp("sample") / "graph")
    graph.build(SAMPLE)
    return graph


@pytest.fixture(scope="session")
def build_graph(tmp_path_factory):
    """Build a graph of texts, or of rows with a text; ids default to d0, d1 and so on."""

    def build(*documents, **options):
        folder = tmp_path_factory.mktemp("built")
        rows = [{"text": document} if isinstance(document, str) else document for document in documents]
        lines = [json.dumps({"id": f"d{number}"} | row) + "\n" for number, row in enumerate(rows)]
        (folder / "documents.jsonl").write_text("".join(lines))
        graph = CausalGraph(folder / "graph")
        graph.build(folder / "documents.jsonl", **options)
        return graph

    return build


@pytest.fixture(scope="session")
def neo4j_address():
    """The one server that tests may use, and wipe."""
    if not (address := os.environ.get("KNOCKON_TEST_NEO4J")):
        pytest.skip("needs a server to wipe: set NEO4J_PASSWORD, run `make neo4j`, and name it in KNOCKON_TEST_NEO4J")
    return address


@pytest.fixture(scope="session")
def pushed(neo4j_address):
    """Put a graph on the test server, in place of the last one. Gives the graph as the server has it."""

    def push(graph):
        graph.push(neo4j_address, replace=True)
        return CausalGraph(neo4j_address)

    return push


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture(scope="session")
def cli():
    """Run the command line in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "knockon", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return Run(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def serve():
    """Serve a graph on a free loopback port until the tests end. Gives its address, with a slash at the end."""
    import threading

    from knockon.api.http import server

    running = []

    def start(graph, token=None):
        listener, service = server.listen("127.0.0.1", 0), server.service(graph, token)
        running.append((service, threading.Thread(target=service.run, args=([listener],))))
        running[-1][1].start()
        return server.url_of(listener)

    yield start
    for service, thread in running:
        service.should_exit = True
        thread.join()


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("KNOCKON_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
