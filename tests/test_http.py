"""The service's questions and queries, over real connections."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests
import SPARQLWrapper

from knockon import CausalGraph
from knockon.ontology.plain import to_json

NAMES = "SELECT ?name { ?c skos:prefLabel ?name } ORDER BY ?name"


@pytest.fixture(scope="module")
def graph(build_graph):
    return build_graph(
        {"text": "The drought caused crop failures.", "date": "2020-05-01", "region": "north"},
        {"text": "Crop failures caused famine.", "date": "2022-05-01", "region": "south"},
        {"text": "Higher oil prices caused inflation. Higher oil prices caused protests. Oil spills caused pollution."},
        thorough=True,
    )


@pytest.fixture(scope="module")
def url(serve, graph):
    return serve(graph)


def plain(record):
    return json.loads(to_json(record))


def test_an_answer_is_the_command_lines(url, graph, cli):
    answer = requests.get(url + "ask?cause=drought&effect=crop+failures").json()
    assert answer["verdict"] == "yes"
    assert [answer] == cli("ask", "drought", "crop failures", "--json", "-g", graph.location.address).records


@pytest.mark.parametrize(
    ("route", "call"),
    [
        ("ask?cause=Could drought cause famine?", lambda graph: graph.ask("drought", "famine")),
        ("ask?cause=drought&effect=famine&since=2021", lambda graph: graph.ask("drought", "famine", since=2021)),
        ("causes?effect=famine&hops=2", lambda graph: graph.causes("famine", hops=2)),
        ("effects?cause=drought&where=region=south", lambda graph: graph.effects("drought", where=["region=south"])),
        ("paths?cause=drought&effect=famine", lambda graph: graph.paths("drought", "famine")),
        ("suggest?text=dro", lambda graph: graph.suggest("dro")),
        ("examples", lambda graph: [{"cause": cause, "effect": effect} for cause, effect in graph.examples()]),
        ("info", lambda graph: graph.info()),
        ("health", lambda graph: {"status": "ok"}),
    ],
)
def test_routes_give_pythons_records(url, graph, route, call):
    assert requests.get(url + route).json() == plain(call(graph))


def test_a_batch_keeps_its_order(url):
    pairs = [{"cause": "famine", "effect": "inflation"}, {"cause": "drought", "effect": "crop failures"}]
    assert [answer["verdict"] for answer in requests.post(url + "ask", json=pairs).json()] == ["unknown", "yes"]


def test_a_quote_leads_to_its_document(url):
    (quote,) = requests.get(url + "ask?cause=drought&effect=crop failures").json()["evidence"]
    found = requests.get(url + "document", {"key": quote["document_key"]}).json()
    assert found["document"]["text"][quote["cause"]["start"] : quote["cause"]["end"]] == quote["cause"]["text"]
    assert [mention["id"] for mention in found["mentions"]] == [quote["id"]]


@pytest.mark.parametrize("back_end", ["folder", "neo4j"])
@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("oi", ["oil prices", "oil spills"]),
        ("  Oil  Sp", ["oil spills"]),
        ("fail", ["crop failures"]),
        ("lower oil pr", ["lower oil prices"]),
        ("the dro", ["drought"]),
        ("demonstrations and protests", ["protests"]),
        ("ugh", []),
        (".*", []),
        ("", []),
    ],
)
def test_suggestions(request, graph, back_end, typed, first):
    graph = graph if back_end == "folder" else request.getfixturevalue("pushed")(graph)
    assert [suggestion.phrase for suggestion in graph.suggest(typed)][: len(first) or None] == first


def test_cypher(url):
    query = "MATCH (a:Concept)-[:INFLUENCES]->(b:Concept) WHERE a.key IN $cause AND b.name <> $other RETURN b.name"
    asked = {"query": query, "near": {"cause": "oil price"}, "parameters": {"other": "protests"}}
    assert requests.post(url + "cypher", json=asked).json()["rows"] == [["inflation"]]
    found = requests.get(url + "cypher", {"query": "MATCH (d:Document) RETURN d.id AS id", "max_rows": 2}).json()
    assert (found["columns"], len(found["rows"]), found["truncated"]) == (["id"], 2, True)


@pytest.mark.parametrize(("method", "sent"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")])
def test_sparql_from_a_real_client(url, method, sent):
    client = SPARQLWrapper.SPARQLWrapper(url + "sparql", returnFormat="json")
    client.setMethod(method)
    client.setRequestMethod(sent)
    client.setQuery(NAMES)
    assert client.queryAndConvert()["results"]["bindings"][0]["name"]["value"] == "crop failures"


def test_sparql_formats_and_row_cap(url):
    client = SPARQLWrapper.SPARQLWrapper(url + "sparql", returnFormat="xml")
    client.setQuery("CONSTRUCT WHERE { ?c skos:prefLabel ?name }")
    assert "famine" in {str(name) for name in client.queryAndConvert().objects()}
    table = requests.get(url + "sparql", {"query": NAMES, "max_rows": 1}, headers={"Accept": "text/csv"})
    assert (table.text.splitlines(), table.headers["Knockon-Truncated"]) == (["name", "crop failures"], "true")


def test_queries_touch_no_file_and_make_no_request(url, tmp_path):
    (tmp_path / "secret.csv").write_text("a\n1\n")
    for route, query in [
        ("cypher", "MATCH (d:Document) DETACH DELETE d"),
        ("cypher", f"LOAD FROM '{tmp_path}/secret.csv' RETURN *"),
        ("cypher", f"COPY (MATCH (d:Document) RETURN d.id) TO '{tmp_path}/out.csv'"),
        ("cypher", "RETURN 1; RETURN 2"),
        ("sparql", "DELETE WHERE { ?s ?p ?o }"),
        ("sparql", f"SELECT * {{ SERVICE <{url}sparql> {{ ?s ?p ?o }} }}"),
    ]:
        assert requests.post(url + route, json={"query": query}).status_code == 400, query
    assert [file.name for file in tmp_path.iterdir()] == ["secret.csv"]


def test_questions_are_answered_while_a_query_runs_to_its_limit(url):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(requests.get, url + "sparql", {"query": endless, "timeout": 2})
        assert requests.get(url + "ask?cause=drought&effect=famine").ok
        assert "time limit of 2 s" in slow.result().json()["detail"]
        assert 400 <= slow.result().status_code < 500


def test_a_rebuild_is_picked_up_with_no_failed_request(serve, graph, tmp_path):
    copy = CausalGraph(shutil.copytree(graph.location.folder, tmp_path / "graph"))
    asked = serve(CausalGraph(tmp_path / "graph")) + "ask?cause=smoking&effect=cancer"
    (tmp_path / "new.txt").write_text("Smoking causes cancer.")
    verdicts = [requests.get(asked).json()["verdict"]]
    with ThreadPoolExecutor() as pool:
        building = pool.submit(copy.build, tmp_path / "new.txt", workers=1)
        while not building.done():
            verdicts.append(requests.get(asked).json()["verdict"])
        building.result()
    assert (verdicts[0], requests.get(asked).json()["verdict"]) == ("unknown", "yes")


def test_neo4j_is_served_too(serve, graph, pushed):
    url = serve(pushed(graph))
    assert requests.get(url + "ask?cause=drought&effect=famine").json()["verdict"] == "yes"
    recipe = requests.get(url + "cookbook").json()[0]
    assert requests.post(url + "cypher", json={"query": recipe["cypher"], "near": recipe["near"]}).json()["rows"]
    assert requests.get(url + "sparql", {"query": NAMES}).status_code == 400


def test_the_commands_workers_share_a_crowd_follow_the_graph_and_end_with_it(graph, tmp_path):
    def crowd(route):
        """Replies to many at once, until they have needed a worker."""
        with ThreadPoolExecutor(16) as pool:
            while True:
                replies = [reply.json() for reply in pool.map(requests.get, [url + route] * 48)]
                assert replies == replies[:1] * 48
                if workers():
                    return replies[0]

    def workers():
        return [child for child in service.children() if "--multiprocessing-fork" in child.cmdline()]

    copy = CausalGraph(shutil.copytree(graph.location.folder, tmp_path / "graph"))
    command = [sys.executable, "-m", "knockon", "serve", "--port", "0", "--workers", "2", "-g", tmp_path / "graph"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as service:
        try:
            url = next(word for word in service.stderr.readline().split() if word.startswith("http://127.0.0.1:"))
            assert "<title>knockon" in requests.get(url).text
            assert requests.get(url + "effects?cause=drought").ok and not workers()
            assert crowd("ask?cause=drought&effect=famine") == plain(copy.ask("drought", "famine"))
            assert "not a date" in crowd("causes?effect=famine&since=soon")["detail"]
            copy.remove("d1")
            assert crowd("ask?cause=drought&effect=famine")["verdict"] == "unknown"
            workers()[0].kill()
            assert crowd("effects?cause=drought") == plain(copy.effects("drought"))
        finally:
            service.terminate()
        assert service.stderr.read() == ""  # it ends only when the workers have
