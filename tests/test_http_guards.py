"""Who the service refuses, and how it words its errors."""

import os
import socket

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings

from knockon import CausalGraph

TOKEN = "a token for these tests"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def graph(build_graph):
    return build_graph("The drought caused crop failures.", "Crop failures caused higher food prices.")


@pytest.fixture(scope="module")
def url(serve, graph):
    return serve(graph)


@pytest.mark.parametrize(
    ("route", "headers", "status"),
    [
        ("info", {"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ("info", {"Host": "[::1]:8000"}, 200),
        ("info", {"Host": "other.example"}, 403),
        ("info", {"Host": "localhost.other.example:8000"}, 403),
        ("info", {"Host": "127.0.0.1.other.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ("info", {"Host": "localhost:8000", "Origin": "http://localhost:9000"}, 403),
        ("info", {"Origin": "null"}, 403),
        ("info", {"Sec-Fetch-Site": "cross-site"}, 403),
        ("info", {"Sec-Fetch-Site": "same-site"}, 403),
        ("", {"Sec-Fetch-Site": "cross-site"}, 200),
    ],
)
def test_other_sites_cannot_read(url, route, headers, status):
    response = requests.get(url + route, headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in response.headers


def test_a_token_guards_all_but_health(serve, graph):
    url = serve(graph, TOKEN)
    for route in ("", "info", "openapi.json", "web/main.js", "health/../info"):
        assert requests.get(url + route).status_code == 401
    for wrong in ("Bearer wrong", "Bearer é", "Basic !", "Basic é", TOKEN, "Bearer"):
        assert requests.get(url + "info", headers={"Authorization": wrong}).status_code == 401
    assert requests.get(url + "health").ok
    assert requests.get(url + "info", headers={"Authorization": f"Bearer {TOKEN}", "Host": "team.example"}).ok
    assert requests.get(url + "info", auth=("anyone", TOKEN)).ok
    assert requests.get(url + "info", auth=("", TOKEN), headers={"Origin": "https://other.example"}).status_code == 403


@pytest.mark.parametrize(("token", "said"), [("", "set KNOCKON_TOKEN"), ("short", "at least 16")])
def test_no_open_address_without_a_good_token(cli, tmp_path, token, said):
    run = cli("serve", "--host", "0.0.0.0", "-g", tmp_path, env=os.environ | {"KNOCKON_TOKEN": token})
    assert run.status == 2 and said in run.stderr


def test_a_port_in_use(cli, graph):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--port", taken.getsockname()[1], "-g", graph.location.address)
    assert run.status == 1 and "another --host or --port" in run.stderr


@pytest.mark.parametrize(
    ("route", "sent", "status", "said"),
    [
        ("ask", None, 400, "needs `cause`"),
        ("ask?cause=a&effect=", None, 400, "phrase is empty"),
        ("ask?cause=a&effect=b&hops=9", None, 400, "`hops`"),
        ("ask?cause=a&effect=b&since=yesterday", None, 400, "not a date"),
        ("ask?cause=a&effect=b&where=colour=red", None, 400, "No document has a field"),
        pytest.param("causes?effect=" + "a" * 1001, None, 400, "1000 characters", id="long phrase"),
        ("ask", {"json": [{"cause": "a", "effect": "b"}] * 1001}, 400, "1000 items"),
        ("ask", {"json": [{"cause": "", "effect": "b"}]}, 400, "phrase is empty"),
        ("ask", {"json": "pairs.csv"}, 400, "list"),
        ("ask", {"json": [{"cause": "\ud800", "effect": "b"}]}, 400, "`0.cause`"),
        ("ask", {"data": "[" * 100_000, "headers": JSON}, 400, "not valid JSON"),
        ("ask", {"data": " " * 2**21 + "[]", "headers": JSON}, 413, "over 2 MB"),
        ("sparql", {"data": iter([b" " * 2**21, b"ASK {}"])}, 413, "over 2 MB"),
        ("sparql", {"data": "[" * 100_000, "headers": JSON}, 400, "not valid JSON"),
        ("sparql", {"data": {"update": "CLEAR ALL"}}, 400, "updates are refused"),
        ("sparql", {"data": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}}, 415, "refused"),
        ("sparql?query=ASK{}&default-graph-uri=urn:x", None, 400, "this graph alone"),
        ("sparql?query=SELEC", None, 400, "not valid SPARQL"),
        ("cypher?query=RETURN 1&timeout=31", None, 400, "`timeout`"),
        ("document?key=none", None, 404, "no document"),
        ("web/%2e%2e/graph.py", None, 404, "nothing at this address"),
        ("info", {}, 405, "method"),
    ],
)
def test_an_error_is_one_sentence(url, route, sent, status, said):
    response = requests.get(url + route) if sent is None else requests.post(url + route, **sent)
    sentence = response.json()["detail"]
    assert (response.status_code, said in sentence) == (status, True), sentence
    assert sentence.endswith(".") and ". " not in sentence and "\n" not in sentence


def test_no_reply_holds_a_path(url, graph):
    key = graph.ask("drought", "crop failures").evidence[0].document_key
    routes = [
        "info",
        f"document?key={key}",
        "cypher?query=MATCH (d:Document) RETURN d",
        "sparql?query=SELECT*{?s ?p ?o}",
    ]
    for route in routes:
        response = requests.get(url + route)
        assert response.ok and str(graph.location.folder.parent) not in response.text


@pytest.mark.parametrize("back_end", ["folder", "neo4j"])
def test_a_graph_that_is_gone_is_503(serve, tmp_path, back_end):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        url = serve(CausalGraph(tmp_path if back_end == "folder" else f"bolt://127.0.0.1:{closed.getsockname()[1]}"))
        for route in ("health", "ask?cause=a&effect=b", "document?key=a"):
            response = requests.get(url + route)
            assert response.status_code == 503 and tmp_path.name not in response.text


def without_filters(case):
    """Random dates and fields would stop nearly every request before it reached the graph."""
    case.query = {name: value for name, value in (case.query or {}).items() if name not in ("since", "until", "where")}
    return case


def fuzz(operation):
    cases, examples = operation.as_strategy(), int(os.environ.get("KNOCKON_FUZZ", 8))
    quiet = {"database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}

    @seed(1)
    @settings(max_examples=examples, phases=[Phase.generate], **quiet)
    @given(cases.map(without_filters) | cases)
    def check(case):
        checks = [schemathesis.checks.not_a_server_error, schemathesis.checks.response_schema_conformance]
        case.call_and_validate(checks=checks, timeout=300)

    check()


def test_generated_requests_get_documented_replies_and_no_5xx(url):
    for operation in schemathesis.openapi.from_url(url + "openapi.json", timeout=300).get_all_operations():
        fuzz(operation.ok())
