import runpy
import shlex
from pathlib import Path

import pytest

from knockon.kg.cookbook import recipes
from knockon.ontology.errors import UsageError

ROOT = Path(__file__).parent.parent
BENCHMARK = runpy.run_path(str(ROOT / "benchmarks" / "queries.py"))

# A row that the sample must give. Text need only be part of its cell.
EXPECTED = {
    "causes": {"cause": "irrigation", "effect": "crop failure", "sign": -1, "quote": "rrigation", "document": ".md"},
    "effects": {"cause": "drought", "effect": "crop failure", "sign": 1, "quote": "rought"},
    "evidence": {"document": "harvest-assessment.md", "date": "2023-09-12", "stance": "asserted", "quote": "drought"},
    "c-score": {"forward": lambda count: count >= 3, "backward": 0, "c_score": lambda score: score >= 4},
    "chains": {"via": "crop failure", "sign": 1},
    "knock-on": {"via": "crop failure", "effect": "food prices", "sign": 1},
    "common-causes": {"cause": "oil prices", "on_one": lambda net: net > 0, "on_other": lambda net: net > 0},
    "loops": {"via": "interest rates", "kind": "balancing"},
    "contested": {"cause": "fuel subsidies", "effect": "smuggling", "claim": "smuggling", "denial": "smuggling"},
    "new-since": {"cause": "clean water", "first_date": "2025-"},
    "one-document": {"cause": "clean water", "effect": "diarrhoea", "sign": -1},
    "by-year": {"year": 2024, "mentions": lambda count: count >= 2, "documents": lambda count: count >= 2},
}


@pytest.fixture(params=["ladybug", "sparql", "neo4j"])
def cook(request):
    def run(graph, name, **given):
        recipe = recipes()[name]
        graph = request.getfixturevalue("pushed")(graph) if request.param == "neo4j" else graph
        method = graph.sparql if request.param == "sparql" else graph.cypher
        near, values = (
            {key: given.get(key, one) for key, one in part.items()} for part in (recipe.near, recipe.parameters)
        )
        return method(getattr(recipe, request.param), values, near=near)

    return run


def fits(cell, wanted):
    return wanted(cell) if callable(wanted) else wanted in cell if isinstance(wanted, str) else wanted == cell


@pytest.mark.parametrize("name", recipes())
def test_each_query_finds_what_the_sample_says_and_the_engines_agree(sample_graph, cook, name):
    result, recipe = cook(sample_graph, name), recipes()[name]
    assert any(all(fits(row[key], wanted) for key, wanted in EXPECTED[name].items()) for row in result.records())
    assert BENCHMARK["agree"](result, sample_graph.sparql(recipe.sparql, recipe.parameters, near=recipe.near))


@pytest.fixture(scope="module")
def small_graph(build_graph):
    return build_graph(
        {"text": "Poverty causes crime. Crime causes poverty.", "date": "2020-05-01"},
        {"text": "Poverty leads to crime. Smoking causes cancer.", "date": "2024-05-01", "id": "1"},
        {"text": "Smoking causes cancer. Poverty does not cause crime.", "date": "2024-06-01"},
    )


def test_exact_answers_on_a_small_graph(small_graph, cook):
    def rows(name, columns, **given):
        return [row[:columns] for row in cook(small_graph, name, **given).rows]

    assert rows("c-score", 3, cause="poverty", effect="crime") == [(2, 1, 1.5)]
    assert rows("c-score", 3, cause="volcanoes", effect="crime") == [(0, 0, 1.0)]
    assert rows("causes", 1, effect="volcanoes") == []
    assert rows("loops", 5, topic="crime") == [("poverty", 1, 2, "reinforcing", 1)]
    assert rows("contested", 5) == [("poverty", "crime", 1, 2, 1)]
    assert rows("new-since", 2, since="2024-05-01") == [("smoking", "cancer")]
    assert rows("one-document", 2, document=1) == [("smoking", "cancer")]  # as `--param document=1` gives it
    assert rows("one-document", 2, document="d2") == []  # it only repeats that one


@pytest.mark.parametrize("name", ["new-since", "one-document"])
def test_a_forgotten_parameter_is_named(small_graph, name):
    for run, query in ((small_graph.cypher, recipes()[name].ladybug), (small_graph.sparql, recipes()[name].sparql)):
        with pytest.raises(UsageError, match="needs a value"):
            run(query)


def test_knock_on_follows_only_the_best_effects_though_some_lead_nowhere(build_graph, cook):
    dead_ends = ["asthma", "bankruptcies", "blackouts", "cancer", "erosion", "famine", "layoffs", "riots", "wildfires"]
    best = " ".join(f"Drought {{0}} {effect}." for effect in (*dead_ends, "poverty"))
    others = "Drought causes migration. Migration causes unemployment. Poverty causes crime."
    graph = build_graph(best.format("causes"), best.format("leads to"), others, thorough=True)
    assert cook(graph, "knock-on").rows == (("poverty", "crime", 2, 1, 1, 1),)


@pytest.mark.parametrize("with_server", [False, True], ids=["embedded", "neo4j"])
def test_every_store_has_the_same_counts(sample_graph, request, with_server):
    server = request.getfixturevalue("pushed")(sample_graph) if with_server else None
    counts = BENCHMARK["counts"](sample_graph, server)
    assert {name: found for name, found in counts.items() if len(set(found.values())) > 1} == {}
    assert {name for name, found in counts.items() if not found["folder"]} == {"Term", "COVERED_BY"}  # it has no terms


def test_the_listed_commands_run(sample_graph, cli):
    command = next(line for line in cli("cookbook").stdout.splitlines() if "cypher chains" in line)
    run = cli(*shlex.split(command)[1:], "-g", sample_graph.location.folder, "--json")
    assert "crop failure" in run.records[0]["via"]


def test_generated_pages_are_current():
    pages = runpy.run_path(str(ROOT / "tools" / "write_docs.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert not stale, "run python tools/write_docs.py"
