import datetime
import io
import socket

import pyshacl
import pytest
import rdflib
from rdflib.query import Result

from knockon import CausalGraph, UsageError
from knockon.kg.rdf.writing import write_rdf
from knockon.ontology import rdf

KO, OA, PROV = (rdflib.Namespace(rdf.PREFIXES[prefix]) for prefix in ("ko", "oa", "prov"))
ODD = 'say "no" \\u0041 \\ {x} <y> $z засуха 🌾 _%20'
ROWS = [
    {"text": f"{ODD}.\n\nSmoking causes cancer. Cancer causes poverty.", "title": ODD, "crop type/ä": "rye"},
    {"text": 'The café\'s "50% off" sale caused long queues in Zürich.', "date": "2024-05-01"},
]


@pytest.fixture(scope="module")
def small(build_graph):
    return build_graph(*ROWS)


def exported(graph, folder, format="turtle"):
    write_rdf(graph.location.folder_source().snapshot, folder / "graph.rdf", format)
    return rdflib.Graph().parse(folder / "graph.rdf", format="nt" if format == "ntriples" else format)


def violations(data):
    return pyshacl.validate(data, shacl_graph=rdflib.Graph().parse(data=rdf.shapes()))[2].count("Constraint Violation")


def test_the_sample_passes_the_shapes_and_uses_only_defined_terms(sample_graph, tmp_path):
    data = exported(sample_graph, tmp_path)
    assert violations(data) == 0
    used = {term for triple in data for term in triple[1:] if term.startswith(KO)}
    assert used <= set(rdflib.Graph().parse(data=rdf.ontology()).subjects())
    for kind in (KO.Causes, KO.Inhibits, KO.Affects, KO.Influences):
        edges = list(data.subjects(rdflib.RDF.type, kind))
        cited = [len(list(data.objects(edge, PROV.wasDerivedFrom))) for edge in edges]
        assert edges and cited == [
            int(data.value(one, KO["count"])) + int(data.value(one, KO.denials)) for one in edges
        ]


@pytest.mark.parametrize("predicate", [KO.cause, KO.weight, KO.stance, KO.start, OA.exact, PROV.wasQuotedFrom])
def test_the_shapes_catch_damage(small, tmp_path, predicate):
    data = exported(small, tmp_path)
    data.set((next(data.subjects(predicate)), predicate, rdflib.Literal(7)))
    assert violations(data)


def test_a_value_too_long_for_the_parser_is_stored_and_exported(build_graph, tmp_path):
    raw = ODD + "\n\t" + "x" * 17_000_000
    graph = build_graph({"text": "Hail causes dents.", "raw": raw})
    assert graph.sparql("SELECT (STRLEN(?raw) AS ?n) { ?d meta:raw ?raw }").rows == ((len(raw),),)
    write_rdf(graph.location.folder_source().snapshot, tmp_path / "graph.ttl")
    assert b"x" * 17_000_000 in (tmp_path / "graph.ttl").read_bytes()


def test_both_formats_hold_the_same_text_and_selectors_find_the_quotes(small, tmp_path):
    data = exported(small, tmp_path)
    assert set(data) == set(exported(small, tmp_path, "ntriples"))
    assert str(next(data.objects(None, KO["title"]))) == ODD
    assert str(next(data.objects(None, rdflib.URIRef("urn:knockon:meta:crop_type%2F%C3%A4")))) == "rye"
    found = data.query(
        "SELECT ?text ?start ?end ?exact { ?target oa:hasSource/ko:text ?text ; "
        "oa:hasSelector [ oa:start ?start ; oa:end ?end ], [ oa:exact ?exact ] }"
    )
    assert len(found) >= 3 and all(text[int(start) : int(end)] == str(exact) for text, start, end, exact in found)


def test_iris_outlast_an_update(tmp_path):
    graph, versions = CausalGraph(tmp_path / "graph"), []
    for name, text in (("b.txt", "Smoking causes cancer."), ("a.txt", "Asbestos causes cancer.")):
        (tmp_path / name).write_text(text)
        graph.build(tmp_path / name)
        versions.append(set(exported(graph, tmp_path).subjects()))
    assert rdflib.URIRef("urn:knockon:edge:causes:smoking:cancer") in versions[0] < versions[1]
    assert str(tmp_path) not in (tmp_path / "graph.rdf").read_text("utf-8")


@pytest.mark.parametrize(
    ("query", "parameters", "rows"),
    [
        ("SELECT ?x { phrase:smoking ko:causes+/ko:text ?x } ORDER BY ?x", {}, [("cancer",), ("poverty",)]),
        ("ASK { phrase:cancer ko:causes phrase:smoking }", {}, [(False,)]),
        ("SELECT ?id { ?d ko:title $title ; ko:id ?id }", {"title": ODD}, [("d0",)]),
        (
            "SELECT ?day { ?d a ko:Document ; ko:date ?day FILTER (?day > $x) }",
            {"x": datetime.date(2024, 1, 1)},
            [("2024-05-01",)],
        ),
        ("SELECT $n { VALUES $n { $x } FILTER ($n IN ($y)) }", {"x": [1, 2, 3], "y": [2, 5]}, [(2,)]),
        (
            "SELECT ('$x' AS ?a) ($x AS ?b) ?c {} # SERVICE",
            {"x": '" } SERVICE <a:b> { #'},
            [("$x", '" } SERVICE <a:b> { #', None)],
        ),
        ("PREFIX service: <a:from> SELECT (service:x AS ?from) {}", {}, [("a:fromx",)]),
        ("CONSTRUCT { ?a ko:x 1.5 } { ?a ko:text 'cancer' }", {}, [("urn:knockon:phrase:cancer", str(KO.x), 1.5)]),
    ],
)
def test_sparql(small, query, parameters, rows):
    assert list(small.sparql(query, parameters).rows) == rows


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?a ?b ?c } }",
        "ASK { sErViCe SILENT <URL> { ?a ?b ?c } }",
        "ASK { SERVICESILENT<URL>{ ?a ?b ?c } }",
        "ASK { ?a ko:count 1SERVICE<URL>{ ?a ?b ?c } }",
        "PREFIX : <URL> ASK { SERVICE:x { ?a ?b ?c } }",
        "PREFIX : <URL> ASK { FILTER(1<2)SERVICE:x#>\n{ ?a ?b ?c } }",
        "ASK { FILTER('a'<'b>') SERVICE <URL> { ?a ?b ?c } } #'",
        "ASK { \\u0053ERVICE <URL> { ?a ?b ?c } }",
        "SELECT * FROM <URL> { ?a ?b ?c }",
        "SELECT * FROMNAMED<URL> { ?a ?b ?c }",
        "LOAD <URL>",
        "INSERT DATA { ko:a ko:b ko:c }",
        "ASK {} ; DROP ALL",
        "SELECT * { ?a unknown:b ?c }",
        "SELECT * { VALUES ?x { $missing } }",
        "SELECT * { ?a ?b",
    ],
)
def test_refused_without_a_request(small, query):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        with pytest.raises(UsageError, match=r"refused|not valid|needs a value"):
            small.sparql(query.replace("URL", f"http://127.0.0.1:{listener.getsockname()[1]}/"))
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("accept", "media_type", "format"),
    [
        ("", "application/sparql-results+json", "json"),
        ("text/html, application/json", "application/sparql-results+json", "json"),
        ("text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml", "xml"),
        ("*/*, text/csv", "text/csv", "csv"),
        ("text/tab-separated-values", "text/tab-separated-values", "tsv"),
    ],
)
def test_protocol_formats_with_the_row_cap(small, accept, media_type, format):
    text = 'say "no",\t\\ {x}\nзасуха'
    query = "SELECT ?x ?unbound (BNODE() AS ?node) { VALUES ?x { $x 'b' 'c' } }"
    response = small.sparql_response(query, {"x": text}, accept, max_rows=2)
    assert response.media_type.startswith(media_type) and response.truncated
    assert [str(row.x) for row in Result.parse(io.BytesIO(response.body), format=format)] == [text, "b"]


def test_protocol_formats_of_other_results(small):
    assert Result.parse(io.BytesIO(small.sparql_response("ASK {}").body), format="json").askAnswer is True
    for query, count in (("SELECT * {}", 1), ("SELECT ?x {}", 1), ("SELECT ?x { ?x ko:x 1 }", 0)):
        assert len(Result.parse(io.BytesIO(small.sparql_response(query).body), format="json").bindings) == count
    for accept, format in (("", "turtle"), ("application/rdf+xml", "xml"), ("application/ld+json", "json-ld")):
        body = small.sparql_response("DESCRIBE phrase:smoking", accept=accept).body
        assert (None, KO.text, rdflib.Literal("smoking")) in rdflib.Graph().parse(data=body, format=format)


def test_limits(small, monkeypatch):
    product = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
    assert small.sparql(f"SELECT ?a {product}", max_rows=3).truncated
    with pytest.raises(UsageError, match="time limit"):
        small.sparql(f"SELECT (COUNT(*) AS ?n) {product}", timeout=0.5)
    monkeypatch.setenv("KNOCKON_QUERY_MEMORY", "256")
    with pytest.raises(UsageError, match="256 MB"):
        small.sparql(f"SELECT * {product} ORDER BY ?a")


def test_command_line(small, cli):
    query = "SELECT ?name { VALUES ?key { $x } ?c ko:key ?key ; ko:influences/skos:prefLabel ?name }"
    run = cli("sparql", query, "--near", "x=more smoking", "--json", "-g", small.location.folder)
    assert run.records == [{"name": "cancer"}] and "matches smok" in run.stderr
