import json
import os
import random
import socket
import threading
from collections import Counter

import pytest

from knockon import CausalGraph
from knockon.kg.elements import rows
from knockon.kg.neo4j import connection, ledger
from knockon.ontology.errors import KnockonError, Unavailable
from knockon.ontology.schema import DOCUMENT, EDGES, NODES

DROUGHT, FAMINE = "The drought caused crop failures.", "Crop failures caused famine."
SENTENCES = [
    f"{cause} {verb} {effect}."
    for cause in ("Higher oil prices", "Rising oil prices", "Lower oil prices", "Higher crude oil prices")
    for verb in ("caused", "prevented", "did not cause")
    for effect in ("layoffs", "protests")
]


class Stopped(Exception):
    pass


@pytest.fixture
def server(neo4j_address):
    server = connection.connect(neo4j_address)
    server.run("MATCH (n) DETACH DELETE n")
    yield server
    server.run("MATCH (n) DETACH DELETE n")


@pytest.fixture
def rebuild(tmp_path):
    """Make one graph hold exactly these documents, given by id."""
    graph = CausalGraph(tmp_path / "graph")

    def build(**documents):
        listed = [{"id": id} | ({"text": one} if isinstance(one, str) else one) for id, one in documents.items()]
        (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in listed))
        graph.build(tmp_path / "rows.jsonl", prune=True, force=True, thorough=True, workers=1)
        return graph

    return build


def as_text(row):
    return str(sorted((name, str(value)[:200]) for name, value in row.items() if value is not None and name != "added"))


def assert_equal(graph, server):
    snapshot = graph.location.folder_source().snapshot
    for element in (*NODES, *EDGES):
        wanted = [row for batch in rows(snapshot, element) for row in batch.to_pylist()]
        if element in NODES:
            found = [row[0] for row in server.run(f"MATCH (n:{element.label}) RETURN properties(n)")]
            found = [{name: value for name, value in row.items() if name[0] != "_"} for row in found]
        else:
            ends = f"start: a.{element.start.key}, finish: b.{element.end.key}"
            found = [row[0] for row in server.run(f"MATCH (a)-[r:{element.type}]->(b) RETURN r {{.*, {ends}}}")]
        if element == DOCUMENT:
            wanted = [row | dict(row["meta"]) | {"meta": sorted(dict(row["meta"]))} for row in wanted]
            found = [row | {"meta": sorted(row["meta"])} for row in found]
        assert Counter(map(as_text, found)) == Counter(map(as_text, wanted)), element


def stop_after(reports):
    def progress(stage, done, total):
        nonlocal reports
        reports -= stage == "Pushing"
        if reports < 0:
            raise Stopped

    return progress


def test_the_whole_sample_arrives_without_paths(sample_graph, server):
    sample_graph.push(server.address)
    assert_equal(sample_graph, server)
    assert "knockon/sample" not in str(server.run("MATCH (n) WHERE NOT n:Concept RETURN properties(n)"))
    kinds = {row[0] for row in server.run("SHOW INDEXES YIELD type, state WHERE state = 'ONLINE'")}
    assert kinds >= {"VECTOR", "FULLTEXT", "RANGE"}
    assert len(server.run("SHOW CONSTRAINTS")) > len(NODES)


def test_a_second_push_sends_only_what_changed(rebuild, server):
    rebuild(a=DROUGHT).push(server.address)
    remote = CausalGraph(server.address)
    source = remote.location.source()
    assert rebuild(a=DROUGHT).push(server.address).written == {}
    assert remote.location.source() is source

    added = rebuild(a=DROUGHT, b=FAMINE).push(server.address)
    assert [added.written[name] for name in ("Document", "Mention", "Phrase", "CAUSES")] == [1, 1, 1, 1]
    assert remote.ask("drought", "famine").verdict == "yes"
    with pytest.raises(Unavailable, match="changed the graph"):
        source.commonest(1)

    removed = rebuild(b=FAMINE).push(server.address)
    assert [removed.removed[name] for name in ("Document", "Mention", "Phrase", "CAUSES")] == [1, 1, 1, 1]
    assert remote.ask("drought", "famine").verdict == "unknown"
    assert "drought" not in str(server.run("MATCH (n) RETURN properties(n)"))


def test_any_run_of_changes_and_stopped_pushes_ends_equal(rebuild, server, monkeypatch):
    monkeypatch.setattr(ledger, "SPARE_PAGES", 2)
    chance = random.Random(1)
    for _ in range(8):
        tags = [{chance.choice(["region", "sector"]): chance.choice("xy")} for _ in SENTENCES]
        graph = rebuild(**{f"d{at}": {"text": SENTENCES[at]} | tags[at] for at in chance.sample(range(24), 12)})
        if chance.random() < 0.5:
            with pytest.raises(Stopped):
                graph.push(server.address, progress=stop_after(chance.randrange(16)))
        else:
            graph.push(server.address)
            assert_equal(graph, server)
    graph.push(server.address)
    assert_equal(graph, server)


def test_half_a_graph_gives_no_answers(rebuild, server, cli):
    graph = rebuild(a=DROUGHT, b=FAMINE)
    with pytest.raises(Stopped):
        graph.push(server.address, progress=stop_after(4))
    with pytest.raises(Unavailable, match="has not finished"):
        CausalGraph(server.address).ask("drought", "famine")
    finished = cli("push", server.address, "-g", graph.location.folder, "--json")
    assert "Document" not in finished.records[0]["written"]
    assert_equal(graph, server)


def test_a_later_push_takes_over(rebuild, server):
    graph = rebuild(a=DROUGHT)
    with pytest.raises(KnockonError, match="took over"):
        graph.push(server.address, progress=lambda stage, *_: stage == "Pushing" and graph.push(server.address))
    assert_equal(graph, server)


def test_analysts_work_survives(rebuild, server):
    rebuild(a=DROUGHT, b={"text": FAMINE, "region": "north"}).push(server.address)
    server.run(
        """MATCH (a:Phrase {text: 'crop failures'})-[r:CAUSES]->(b), (d:Document {id: 'b'})
        SET a:Watched, r.checked = true, d.rating = 5 CREATE (:Risk {name: 'R1'})-[:CAUSES]->(b)"""
    )
    theirs = """MATCH (:Watched)-[r {checked: true}]->(b)<-[:CAUSES]-(:Risk), (d {rating: 5})
             RETURN type(r), labels(b), labels(d), d.region, d.text"""

    rebuild(a=DROUGHT, b={"text": FAMINE, "sector": "farms"}, c=FAMINE).push(server.address)
    assert server.run(theirs)[0].values() == ["CAUSES", ["Phrase"], ["Document"], None, FAMINE]
    rebuild(a=DROUGHT).push(server.address)
    assert server.run(theirs)[0].values() == ["RETIRED_CAUSES", ["RetiredPhrase"], ["RetiredDocument"], None, None]
    assert CausalGraph(server.address).ask("crop failures", "famine").verdict == "unknown"
    rebuild(a=DROUGHT, b=FAMINE).push(server.address)
    assert server.run(theirs)[0].values()[1:] == [["Phrase"], ["Document"], None, FAMINE]


def test_a_push_puts_back_what_someone_deleted(rebuild, server):
    graph = rebuild(a=DROUGHT, b=FAMINE)
    graph.push(server.address)
    server.run("MATCH (c:Concept {name: 'famine'}) DETACH DELETE c")
    with pytest.raises(KnockonError, match="puts it back"):
        CausalGraph(server.address).effects("crop failures")
    graph.push(server.address)
    assert_equal(graph, server)


def test_another_graph_is_refused_unless_replaced(sample_graph, rebuild, server):
    sample_graph.push(server.address)
    graph = rebuild(a=DROUGHT)
    with pytest.raises(KnockonError, match="from another folder"):
        graph.push(server.address)
    assert CausalGraph(server.address).info() == sample_graph.info()
    graph.push(server.address, replace=True)
    assert_equal(graph, server)


@pytest.mark.parametrize("pushed_before", [False, True])
def test_foreign_nodes_under_our_labels_are_refused(sample_graph, server, pushed_before):
    if pushed_before:
        sample_graph.push(server.address)
    server.run("CREATE (:Document {name: 'an invoice'})")
    before = server.run("MATCH (n) RETURN n")
    with pytest.raises(KnockonError, match="labelled Document that knockon did not put there"):
        sample_graph.push(server.address, replace=True)
    assert [dict(row[0]) for row in server.run("MATCH (n) RETURN n")] == [dict(row[0]) for row in before]


def test_build_pushes_and_the_server_alone_answers(server, cli, tmp_path):
    assert "There is no graph" in cli("info", "-g", server.address).stderr
    (tmp_path / "note.txt").write_text(DROUGHT)
    build = "build", tmp_path / "note.txt", "-g", tmp_path / "graph", "--push", server.address
    assert " 1 Document" in cli(*build).stdout
    routed = server.address.replace("bolt", "neo4j", 1)
    assert cli("ask", "drought", "crop failure", "-g", routed, "--json").records[0]["verdict"] == "yes"


def test_a_wrong_password_stops_a_build_before_it_starts(neo4j_address, cli, tmp_path):
    environment = os.environ | {"NEO4J_USERNAME": "nobody", "NEO4J_PASSWORD": "hunter2-wrong"}
    run = cli("build", tmp_path, "-g", tmp_path / "graph", "--push", neo4j_address, env=environment)
    assert run.stderr == f"Neo4j at {neo4j_address} refused the login; check NEO4J_USERNAME and NEO4J_PASSWORD.\n"
    assert (run.status, (tmp_path / "graph").exists()) == (1, False)


def test_an_old_version_is_named(neo4j_address, monkeypatch):
    monkeypatch.setattr(connection, "OLDEST", (9999, 1))
    server = connection.Server(neo4j_address, os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"])
    with pytest.raises(KnockonError, match=r"is version \d.*needs 9999\.1 or later"):
        server.check()


@pytest.fixture
def port():
    """A port of the test's own, where nothing listens until the test says so."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_down(port, cli, scheme):
    address = f"{scheme}://127.0.0.1:{port.getsockname()[1]}"
    with pytest.raises(Unavailable):
        CausalGraph(address).info()
    run = cli("info", "-g", address)
    assert (run.status, run.stderr.count("\n"), "does not answer" in run.stderr) == (1, 1, True)


@pytest.mark.parametrize(("reply", "message"), [(b"\0\0\0\0", "too old"), (b"HTTP", "Bolt port"), (b"", "Bolt port")])
def test_a_server_that_does_not_speak_our_bolt(port, reply, message):
    def answer():
        with port.accept()[0] as peer:
            peer.recv(20)
            peer.sendall(reply)

    port.listen()
    threading.Thread(target=answer, daemon=True).start()
    with pytest.raises(KnockonError, match=message):
        CausalGraph(f"bolt://127.0.0.1:{port.getsockname()[1]}").info()


@pytest.mark.parametrize(
    "address", ["bolt://neo4j:hunter2@{}", "neo4j:hunter2@{}", "bolt://{}?password=hunter2", "http://{}/hunter2"]
)
def test_a_password_in_the_address_never_shows(port, sample_graph, address):
    address = address.format(f"127.0.0.1:{port.getsockname()[1]}")
    for call in (lambda: sample_graph.push(address), lambda: CausalGraph(address).info()):
        with pytest.raises(KnockonError) as refusal:
            call()
        assert "hunter2" not in str(refusal.value)
