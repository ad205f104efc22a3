import json

import pytest

from knockon.kg.neo4j.query import run_query
from knockon.ontology.errors import UsageError


@pytest.fixture
def run(pushed, sample_graph):
    address = pushed(sample_graph).location.address
    return lambda query, timeout=30, max_rows=100, **parameters: run_query(
        address, query, parameters, timeout, max_rows
    )


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (m:Mention)-[r]->(n) RETURN m, r, n LIMIT 3;",
        "MATCH p = (:Concept)-[:INFLUENCES*1..2]->(:Concept) RETURN p LIMIT 1",
        "MATCH p = (:Concept) ((a)-[:INFLUENCES]->(b) WHERE a <> b){1,2} (:Concept) RETURN length(p) LIMIT 1",
        "MATCH p = SHORTEST 1 (:Concept {name: 'drought'})-[:INFLUENCES]->+(:Concept) RETURN length(p)",
        "MATCH (a:Phrase) OPTIONAL MATCH (a)-[s:SIMILAR_TO]-(b) RETURN a.text, max(s.score) ORDER BY a.text SKIP 1",
        "MATCH (a:Phrase) WHERE NOT (a)-[:CAUSES]->() OR EXISTS { (a)<-[:CAUSES]-() } RETURN DISTINCT a.trend",
        "MATCH (d:Document) CALL (d) { MATCH (d)<--(m) RETURN count(m) AS n } RETURN d.added, d.date, n",
        "CALL { RETURN 1 AS n UNION RETURN 2 AS n } RETURN n, 0.0 / 0, duration.between(date(), date())",
        "CALL db.index.fulltext.queryNodes('phrase_text', 'droughts') YIELD node RETURN node.text",
        "MATCH (c:Concept) WITH c LIMIT 1 CALL db.index.vector.queryNodes('concept_embedding', 2, c.embedding) "
        "YIELD node RETURN vector.similarity.cosine(node.embedding, c.embedding)",
        "RETURN 'load csv; call dbms.listConfig()' AS `call a.b()` // CREATE (n); LOAD CSV",
    ],
)
def test_reading_gives_plain_values(run, query):
    columns, rows, _ = run(query)
    assert len(rows[0]) == len(columns)
    assert json.loads(json.dumps(rows, allow_nan=False)) == rows
    assert "_link" not in str(rows)


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Note)",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) SET n.x = 1 RETURN n",
        "CALL { CREATE (:Note) } IN TRANSACTIONS",
        "DROP INDEX concept_embedding",
        "RETURN 1; RETURN 2",
        "LOAD CSV FROM $file AS line RETURN line",
        "load /* ' */ csv FROM $file AS line RETURN line",
        "RETURN [x IN [1] | COLLECT { LOAD CSV FROM $file AS line RETURN line }]",
        "RETURN [x IN [1] | COLLECT { \\u004cOAD CSV FROM $file AS line RETURN line }]",
        "RETURN [x IN [1] | COLLECT { WITH 1.CALL dbms.listConfig() YIELD name RETURN name }]",
        "RETURN [x IN [1] | COLLECT { CALL `dbms`.`listConfig`() YIELD name RETURN name }]",
        "CALL dbms.listConfig",
        "CALL db.checkpoint()",
        "RETURN apoc.version()",
        "SHOW SETTINGS",
        "SHOW USERS",
        "SHOW DATABASES",
        "TERMINATE TRANSACTIONS 'none'",
    ],
)
def test_anything_but_reading_the_graph_is_refused(run, tmp_path, query):
    (tmp_path / "own.csv").write_text("a line\n")
    with pytest.raises(UsageError, match=r"can only read|one statement|escape"):
        run(query, file=(tmp_path / "own.csv").as_uri())


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("MATCH (n RETURN n", "cannot run the query: Invalid input"),
        ("RETURN 1 / 0", "by zero"),
        ("RETURN $who", r"needs a value for \$who"),
        ("PROFILE RETURN 1", "cannot run the query"),
        ("UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)", "time limit of 0.2 s"),
    ],
)
def test_a_bad_query_gets_one_sentence(run, query, message):
    with pytest.raises(UsageError, match=message) as error:
        run(query, timeout=0.2 if "limit" in message else 30)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(("count", "truncated"), [(3, False), (4, True), (10**9, True)])
def test_the_row_cap_says_when_it_cut(run, count, truncated):
    assert run("UNWIND range(1, $n) AS i RETURN i", max_rows=3, n=count) == (["i"], [[1], [2], [3]], truncated)
