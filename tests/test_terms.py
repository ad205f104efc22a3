import random

import pytest
from keeping import elements, fresh, tables, write

from knockon import CausalGraph
from knockon.ontology import schema
from knockon.ontology.concepts import meaning
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.terms import Term
from knockon.ontology.vocabulary import Vocabulary

SENTENCES = [
    "The drought caused zorbling.",
    "Good harvests improved food access.",
    "The war caused food insecurity.",
    "Inflation caused quibbets.",
    "Food insecurity caused riots.",
    "Frost caused crop failures.",
    "Hail caused crop losses.",
    "Oil prices caused bankruptcies.",
    "Crude oil prices caused bankruptcies.",
]
ROWS = [
    "zorbling,narrower,food insecurity",
    "food access,opposite,food insecurity",
    "quibbets,same,food insecurity",
    "crude oil prices,distinct,oil prices",
    "snarks,same,boojums",
]


def terms_file(folder, *rows):
    (folder / "mine.csv").write_text("".join(f"{row}\n" for row in ("term,relation,concept", *rows)))
    return folder / "mine.csv"


@pytest.fixture(scope="module")
def plain(build_graph):
    return build_graph(*SENTENCES)


@pytest.fixture(scope="module")
def taught(build_graph, tmp_path_factory):
    graph = build_graph(*SENTENCES)
    graph.terms(terms_file(tmp_path_factory.mktemp("terms"), *ROWS))
    return graph


VOCABULARY = [
    ("Crisis (IPC Phase 3)", "narrower", "food insecurity"),
    ("Emergency (IPC Phase 4)", "narrower", "food insecurity"),
    ("food access", "opposite", "food insecurity"),
    ("food shortage", "same", "food insecurity"),
    ("insecurity", "same", "armed violence"),
    ("CPI", "same", "consumer prices"),
    ("CPI-U", "same", "CPI"),
    ("dry spell", "same", "less rain"),
    ("severe malnutrition", "narrower", "malnutrition"),
]


def vocabulary(rows):
    return Vocabulary(Term(*row, line) for line, row in enumerate(rows, 2))


@pytest.mark.parametrize(
    ("phrase", "trend", "name"),
    [
        ("Crisis (IPC Phase 3) outcomes", 0, "crisis ipc phase 3"),
        ("Crisis (IPC Phase 3) or worse", 0, "crisis ipc phase 3"),
        ("the persistence of Crisis (IPC Phase 3) conditions", 0, "crisis ipc phase 3"),
        ("worsening Crisis (IPC Phase 3) outcomes", 1, "crisis ipc phase 3"),
        (
            "Crisis (IPC Phase 3) and Emergency (IPC Phase 4) outcomes",
            0,
            "crisis ipc phase 3 and emergency ipc phase 4",
        ),
        ("food access", -1, "food insecurity"),
        ("improved food access", -1, "food insecurity"),
        ("limited access to food in cities", 1, "food insecurity in cities"),
        ("shortages of food", 0, "food insecurity"),
        ("worsening insecurity", 1, "armed violence"),
        ("core CPI fell sharply", -1, "core consumer prices"),
        ("a rise in the CPI-U", 1, "consumer prices"),
        ("fewer dry spells", 1, "rain"),
        ("severe malnutrition", 0, "severe malnutrition"),
    ],
)
def test_a_term_catches_its_variants(phrase, trend, name):
    read = vocabulary(VOCABULARY).meaning(phrase)
    assert (read.trend, read.name) == (trend, name)


@pytest.mark.parametrize(
    "phrase",
    [
        "reports on Crisis (IPC Phase 3)",
        "Crisis (IPC Phase 3) thresholds",
        "a fuel crisis",
        "food access programmes",
        "agencies monitoring food access",
        "food",
        "food insecurity",
        "CPI and wages",
    ],
)
def test_a_term_leaves_alone_what_is_only_about_it(phrase):
    assert vocabulary(VOCABULARY).meaning(phrase) == meaning(phrase)


def test_rows_are_refused_exactly_when_their_signs_cannot_all_hold():
    chance, words = random.Random(1), ["alpha", "bravo", "delta", "gamma", "kappa"]
    for _ in range(200):
        rows = [(chance.choice(words), chance.choice(["same", "opposite"]), chance.choice(words)) for _ in range(4)]
        signs = [dict(zip(words, f"{number:05b}", strict=True)) for number in range(32)]
        if not any(all((sign[a] == sign[b]) == (how == "same") for a, how, b in rows) for sign in signs):
            with pytest.raises(UsageError, match="contradicts"):
                vocabulary(rows)
            continue
        for term, how, concept in rows:
            one, other = map(vocabulary(rows).meaning, (term, concept))
            assert (one.key, (one.trend < 0) == (other.trend < 0)) == (other.key, how == "same")


def signs(ranking):
    return {line.name: line.sign for line in ranking.lines}


def test_terms_bring_in_evidence_with_its_sign(plain, taught):
    assert signs(plain.causes("food insecurity")).keys().isdisjoint({"drought", "inflation"})
    found = taught.causes("food insecurity")
    harvests = next(line for line in found.lines if "harvests" in line.name)
    assert signs(found) == {"drought": 1, "inflation": 1, "war": 1, harvests.name: -1}
    assert harvests.evidence[0].terms == "food access, opposite, food insecurity"
    assert taught.ask("war", "food insecurity").evidence[0].terms is None


@pytest.mark.parametrize(
    ("cause", "effect", "verdict"),
    [
        ("war", "quibbets", "yes"),
        ("war", "less food access", "yes"),
        ("war", "better food access", "no"),
        ("drought", "food insecurity", "yes"),
        ("drought", "acute food insecurity", None),
        ("war", "zorbling", "unknown"),
        ("drought", "riots", "yes"),
    ],
)
def test_questions_are_read_by_the_terms(taught, cause, effect, verdict):
    as_the_broader_fares = taught.ask("war", effect).verdict
    assert taught.ask(cause, effect).verdict == (verdict or as_the_broader_fares)


def test_distinct_terms_are_never_matched_or_gathered(plain, taught):
    assert (plain.ask("oil prices", "bankruptcies").count, len(plain.causes("bankruptcies").lines)) == (2, 1)
    assert (taught.ask("oil prices", "bankruptcies").count, len(taught.causes("bankruptcies").lines)) == (1, 2)
    for graph, is_linked in ((plain, True), (taught, False)):
        links = [{row["start"], row["finish"]} for row in elements(graph, schema.SIMILAR_TO)]
        assert ({"oil prices", "crude oil prices"} in links) == is_linked


def test_terms_hold_in_maps_and_audits(taught):
    assert [arrow.ends for arrow in taught.map(["drought", "food insecurity"]).arrows] == [
        ("drought", "food insecurity")
    ]
    assert {"drought", "inflation"} <= {node.name for node in taught.export("food insecurity").nodes}
    assert [one.status for one in taught.audit([("drought", "quibbets")]).findings] == ["supported"]


KINDS = (
    """MATCH (t:Term {relation: 'narrower'})<-[:COVERED_BY]-(p:Phrase) RETURN p.text AS kind, t.concept AS concept"""
)


def test_terms_hold_in_cypher_and_sparql(taught):
    causes = "MATCH (a:Concept)-[:INFLUENCES {sign: 1}]->(b:Concept) WHERE b.key IN $near RETURN a.name ORDER BY a.name"
    assert taught.cypher(causes, near={"near": "quibbets"}).rows == (("drought",), ("inflation",), ("war",))
    assert taught.cypher(KINDS).rows == (("zorbling", "food insecurity"),)
    kinds = 'SELECT ?kind ?concept { [] ko:text ?kind ; ko:coveredBy [ ko:relation "narrower" ; ko:concept ?concept ] }'
    assert taught.sparql(kinds).rows == (("zorbling", "food insecurity"),)


def test_terms_go_with_a_push(plain, taught, pushed):
    server = pushed(taught)
    assert server.cypher(KINDS).rows == taught.cypher(KINDS).rows
    for phrase in ("quibbets", "zorbling", "bankruptcies"):
        there, here = ({line.evidence for line in graph.causes(phrase).lines} for graph in (server, taught))
        assert there == here
    assert pushed(plain).cypher("MATCH (t:Term) RETURN t").rows == ()


def test_the_report_says_what_each_row_matched(taught):
    assert [(term.line, term.mentions, term.examples) for term in taught.terms().terms] == [
        (2, 1, ("zorbling",)),
        (3, 1, ("food access",)),
        (4, 1, ("quibbets",)),
        (5, 2, ("crude oil prices", "oil prices")),
        (6, 0, ()),
    ]


def test_terms_last_through_updates_and_come_off_cleanly(tmp_path):
    docs = write(tmp_path / "docs", {"a.txt": SENTENCES[2]})
    graph, stages = fresh(tmp_path / "graph", docs), []
    graph.terms(terms_file(tmp_path, *ROWS), progress=lambda stage, *_: stages.append(stage))
    assert "Finding mentions" not in stages
    graph.build(write(docs, {"b.txt": SENTENCES[3]}))
    assert graph.ask("inflation", "food insecurity").verdict == "yes"
    assert len(graph.terms(terms_file(tmp_path)).dropped) == len(ROWS)
    assert tables(graph) == tables(fresh(tmp_path / "never taught", docs))


def test_a_build_takes_in_a_terms_file_that_was_put_in_the_folder(tmp_path):
    write(tmp_path, {"a.txt": SENTENCES[3], "graph/terms.csv": f"term,relation,concept\n{ROWS[2]}\n"})
    graph = fresh(tmp_path / "graph", tmp_path)
    assert (graph.info().documents, graph.ask("inflation", "food insecurity").verdict) == (1, "yes")
    (tmp_path / "graph" / "terms.csv").unlink()
    graph.build()
    assert graph.ask("inflation", "food insecurity").verdict == "unknown"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a b,same,cats", "a b,opposite,cats"], "Line 3 contradicts line 2"),
        (["cats,same,dogs", "dogs,same,owls", "cats,distinct,owls"], "Line 4 contradicts lines 2, 3"),
        (["cats,narrower,pets", "pets,narrower,cats"], "Line 3 contradicts line 2"),
        (["cats,narrower,pets", "pets,narrower,animals", "animals,distinct,cats"], "Line 4 contradicts lines 2, 3"),
        (["cats,narrower,pets", "cats,same,pets"], "Line 2 contradicts line 3"),
        (["cats,narrower,pets", "pets,opposite,pests"], "Line 2 contradicts line 3"),
        (["cats,opposite,cat"], "Line 2 contradicts itself"),
        (["lack of rain,narrower,weather"], "Line 2: .* less “rain”"),
        (["cats,like,dogs"], "Line 2 has the relation 'like'"),
        (["cats,same,dogs", "cats,same,"], "Line 3 needs a concept"),
        (["the,same,dogs"], "Line 2 needs a term"),
        ([f"{'x' * 201},same,dogs"], "Line 2 needs a term"),
        ([f"cat{number},same,dogs" for number in range(5001)], "more than 5,000"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_changes_nothing(taught, tmp_path, rows, message):
    before = (taught.location.folder / "terms.csv").read_bytes()
    with pytest.raises(UsageError, match=message):
        taught.terms(terms_file(tmp_path, *rows))
    assert (taught.location.folder / "terms.csv").read_bytes() == before


def test_terms_need_a_graph(tmp_path):
    with pytest.raises(KnockonError, match="no graph"):
        CausalGraph(tmp_path / "none").terms(terms_file(tmp_path, *ROWS))


def test_candidates_come_from_use_as_well_as_from_meaning(build_graph):
    graph = build_graph(
        "The drought caused famine.", "The drought caused zorbling.", "Famine is near. Wars cause snarks."
    )
    reasons = {candidate.term: candidate.reason for candidate in graph.suggest_terms("famine")}
    assert {"zorbling", "snarks", "drought"} <= reasons.keys()
    assert "famine" not in reasons


def test_the_command_reads_a_spreadsheets_file_and_keeps_its_notes(build_graph, cli, tmp_path):
    folder = build_graph(SENTENCES[3]).location.folder
    (tmp_path / "mine.csv").write_text("Term;Relation;Concept;Note\r\nQuibbets;Same;hunger;=1+1\r\n", "utf-16")
    assert [one["examples"] for one in cli("terms", tmp_path / "mine.csv", "-g", folder, "--json").records] == [
        ["quibbets"]
    ]
    assert (folder / "terms.csv").read_text() == "term,relation,concept,Note\nQuibbets,Same,hunger,'=1+1\n"
    assert "terms: Quibbets, same, hunger" in cli("causes", "hunger", "-g", folder).stdout
