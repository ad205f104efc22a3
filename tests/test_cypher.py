import csv
import datetime
import io
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from knockon import CausalGraph, UsageError

ODD = ['say "no"', "it's", "back\\slash\\", "{braces} $x", "`; CREATE (n) //", "засуха 干旱 🌾", '["a"]', "a\nb", ""]
ENDLESS = "MATCH (a:Mention), (b:Mention), (c:Mention), (d:Mention), (e:Mention), (f:Mention) WHERE "
ENDLESS += "a.sign + b.sign + c.sign + d.sign + e.sign + f.sign = 9 RETURN count(*)"


@pytest.fixture(params=["folder", "neo4j"])
def on(request):
    return request.getfixturevalue("pushed") if request.param == "neo4j" else lambda graph: graph


@pytest.fixture(scope="module")
def small(build_graph):
    return build_graph(
        {"text": "Smoking causes cancer.", "date": "2024-05-01", "district": "North", "title": '=HYPERLINK("x")'},
        {"text": "Drought causes famine.", "title": " ".join(ODD[:6]), "crop type": "rye", "odd`name": "1", "_id": "2"},
    )


def test_labels_properties_and_values(small, on):
    result = on(small).cypher(
        "MATCH (a:Phrase)<-[:CAUSE]-(m:Mention)-[:FOUND_IN]->(d:Document), (a)-[e:CAUSES]->(b:Phrase) "
        "RETURN a, b.text AS effect, e.count AS n, d.date AS day, d.district AS district, d.`crop type` AS crop "
        "ORDER BY effect"
    )
    assert result.columns == ("a", "effect", "n", "day", "district", "crop")
    assert result.rows == (
        ({"text": "smoking", "trend": 0}, "cancer", 1, "2024-05-01", "North", None),
        ({"text": "drought", "trend": 0}, "famine", 1, None, None, "rye"),
    )
    assert not result.truncated


def test_meta_fields_with_awkward_names_are_kept(build_graph):
    fields = {"Zone": "a", "zone": "b", "key": "c", "_label": "d", "x` INT64, `y": "e", "район": "f", "a\\n.b": "g"}
    [(document,)] = build_graph({"text": "Smoking causes cancer."} | fields).cypher("MATCH (d:Document) RETURN d").rows
    assert {document[name] for name in document["meta"]} >= set(fields.values())


def test_parameters_stay_values(small, on):
    values = [*ODD, 3, 0.5, True, None, [1, 2], {"a": "b"}]
    parameters = {f"p{number}": value for number, value in enumerate(values)}
    query = "RETURN " + ", ".join(f"${name} AS {name}" for name in parameters)
    assert on(small).cypher(query, parameters | {"unused": 1}).records() == [parameters]
    query = "MATCH (d:Document) WHERE d.title = $title OR d.date = $day RETURN count(*)"
    assert on(small).cypher(query, {"title": " ".join(ODD[:6]), "day": datetime.date(2024, 5, 1)}).rows == ((2,),)


def test_near_binds_the_matching_concepts(sample_graph, on):
    query = "MATCH (c:Concept) WHERE c.key IN $x RETURN c.name"
    result = on(sample_graph).cypher(query, near={"x": "the rising price of oil"})
    assert ("oil prices",) in result.rows and len(result.near["x"]) == len(result.rows)
    assert on(sample_graph).cypher(query, near={"x": "medieval harpsichords"}).rows == ()


@pytest.mark.parametrize(("cap", "truncated"), [(4, True), (5, False)])
def test_the_row_cap_says_when_it_cut(small, on, cap, truncated):
    result = on(small).cypher("UNWIND range(1, 5) AS n RETURN n", max_rows=cap)
    assert (len(result.rows), result.truncated) == (cap, truncated)


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Phrase {text: 'x'})",
        "MATCH (p:Phrase) SET p.trend = 1",
        "MATCH (p:Phrase) DETACH DELETE p",
        "RETURN 1; MATCH (p:Phrase) DELETE p",
        "RETURN 1; RETURN 2",
        "LOAD FROM 'FILE' RETURN *",
        "LOAD CSV FROM 'file://FILE' AS line RETURN line",
        "WITH 1 AS x load/**/from 'FILE' RETURN *",
        "UNWIND [1] AS x WITH x LIMIT 1LOAD FROM 'FILE' RETURN *",
        "WITH 1 AS x WHERE x < 1e5LOAD FROM 'FILE' RETURN *",
        "WITH 1 AS x /* **/ ' */ LOAD FROM \"FILE\" RETURN * //'",
        "WITH 1 AS x CALL read_csv_serial('FILE') RETURN *",
        "COPY (MATCH (p:Phrase) RETURN p.text) TO 'FILE'",
        "EXPORT DATABASE 'FILE.d'",
        "ATTACH 'FILE' AS other (dbtype lbug)",
        "LOAD EXTENSION 'FILE'",
        "CALL dbms.listConfig()",
        "RETURN nextval('x')",
        "RETURN `nextval` ('x')",
        "MATCH (n RETURN n",
        "RETURN 'open",
        "RETURN $missing",
        "RETURN 1 AS a, 2 AS a",
        "// nothing",
    ],
)
def test_refused(small, on, tmp_path, query):
    file = tmp_path / "private.csv"
    file.write_text("hidden\nhidden\n")
    with pytest.raises(UsageError) as error:
        on(small).cypher(query.replace("FILE", str(file)))
    assert "hidden" not in str(error.value) and "\n" not in str(error.value)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "hidden\nhidden\n"


def test_keywords_in_text_names_and_comments_are_harmless(small, on):
    query = (
        "/* CREATE; */ WITH 'LOAD FROM; to_json($x) //' AS `set`, $x AS load_factor RETURN `set`, load_factor; // CALL"
    )
    assert on(small).cypher(query, {"x": "1"}).rows == (("LOAD FROM; to_json($x) //", "1"),)


def test_the_guard_and_the_engine_agree_on_where_text_ends(small):
    generator = random.Random(1)
    pieces = ["'", '"', "\\", "`", "/*", "*/", "//", ";", " LOAD FROM ", "\n", "$x", "é"]
    texts = ["".join(generator.choices(pieces, k=6)) for _ in range(200)]
    quoted = ["'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'" for text in texts]
    assert small.cypher(f"RETURN [{', '.join(quoted)}]").rows == ((texts,),)


@pytest.mark.parametrize(
    ("query", "parameters", "options", "message"),
    [
        (" ", {}, {}, "empty"),
        ("RETURN 1" + " " * 20_000, {}, {}, "20,000"),
        ("RETURN " + "(" * 500 + "1" + ")" * 500, {}, {}, "nests"),
        ("RETURN '\ud800'", {}, {}, "not text"),
        ("RETURN $x", {"x": 2**64}, {}, "64 bits"),
        ("RETURN $x", {"x": object()}, {}, "must be"),
        ("RETURN $x", {"x y": 1}, {}, "cannot name"),
        ("RETURN $x", {"x": 1}, {"near": {"x": "rain"}}, "both"),
        ("RETURN 1", {}, {"timeout": float("nan")}, "time limit"),
        ("RETURN 1", {}, {"max_rows": 0}, "row cap"),
    ],
    ids=range(10),
)
def test_wrong_calls(small, query, parameters, options, message):
    with pytest.raises(UsageError, match=message):
        small.cypher(query, parameters, **options)


def test_a_slow_query_is_stopped_while_others_go_on(sample_graph, on):
    graph = on(sample_graph)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(graph.cypher, ENDLESS, timeout=1)
        assert graph.cypher("RETURN 1").rows == ((1,),)
        with pytest.raises(UsageError, match=r"time limit|longer than"):
            slow.result()


def test_a_greedy_query_is_stopped(small, monkeypatch):
    monkeypatch.setenv("KNOCKON_QUERY_MEMORY", "256")
    with pytest.raises(UsageError, match="256 MB"):
        small.cypher("RETURN size(range(1, 200000000))")


def test_one_process_answers_query_after_query_and_is_replaced_if_it_dies(build_graph):
    graph, before = build_graph("Hail causes dents."), set(psutil.Process().children())
    assert [graph.cypher("RETURN $n", {"n": n}).rows for n in range(3)] == [((0,),), ((1,),), ((2,),)]
    (waiting,) = set(psutil.Process().children()) - before
    waiting.kill()
    waiting.wait()
    assert graph.cypher("MATCH (p:Phrase) RETURN count(*)").rows == ((2,),)


def test_queries_follow_updates_and_run_on_an_empty_graph(tmp_path):
    folder = tmp_path / "it's [odd]"
    folder.mkdir()
    graph, file = CausalGraph(folder / "graph"), folder / "note.txt"
    for text, phrases in (("The meeting is on Tuesday.", 0), ("Smoking causes cancer.", 2)):
        file.write_text(text)
        graph.build(file)
        assert graph.cypher("MATCH (p:Phrase) RETURN count(*)").rows == ((phrases,),)
        assert graph.sparql("SELECT (COUNT(*) AS ?n) { ?p a ko:Phrase }").rows == ((phrases,),)


def test_a_script_needs_no_main_guard(small, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, knockon\nprint(knockon.CausalGraph(sys.argv[1]).cypher('RETURN 7').rows)")
    done = subprocess.run([sys.executable, script, small.location.folder], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("((7,),)\n", "")


def test_command_line_outputs(small, cli):
    query = "MATCH (d:Document) RETURN d.title AS title, $n AS n, $word AS word ORDER BY d.id"
    options = "--param", "n=-1", "--param", "word=[bold]a=b\x1b", "-g", small.location.folder
    run = cli("cypher", query, *options, "--csv", "--max-rows", 1)
    assert list(csv.reader(io.StringIO(run.stdout)))[1:] == [['\'=HYPERLINK("x")', "-1", "[bold]a=b\x1b"]]
    assert run.status == 0 and "Cut at 1 row" in run.stderr
    run = cli("cypher", "-", *options, "--json", input="\ufeff" + query)
    assert run.records[0] == {"title": '=HYPERLINK("x")', "n": -1, "word": "[bold]a=b\x1b"}
    table = cli("cypher", query, *options).stdout
    assert "[bold]a=b" in table and "干旱" in table and "\x1b" not in table
    assert cli("cypher", "MATCH (n) DELETE n", *options).status == 2


@pytest.mark.parametrize(
    "test",
    ["e.sign = m.sign", "a.name STARTS WITH '' AND e.sign = m.sign AND m.cue <> 'x AND y'", "e.sign=m.sign OR false"],
)
def test_an_edge_that_closes_a_cycle_is_compared_with_the_right_element(sample_graph, test):
    cycle = (
        "MATCH (a:Concept)<-[:ABOUT]-(:Phrase)<-[:CAUSE]-(m:Mention {stance: 'asserted'})-[:EFFECT]->(:Phrase)"
        "-[:ABOUT]->(b:Concept), (a)-[e:INFLUENCES]->(b) %s RETURN m.id AS id, m.sign, e.sign ORDER BY id"
    )
    alike = [row for row in sample_graph.cypher(cycle % "").rows if row[1] == row[2]]
    assert alike
    assert list(sample_graph.cypher(cycle % f"WHERE {test}").rows) == alike
