"""One suite for a graph in its folder and the same graph on Neo4j."""

import datetime

import pytest

from knockon.ontology.errors import KnockonError, UsageError

AWKWARD = [
    "O'Neill's strike",
    'the "green" levy',
    "the a\\b outage",
    "the {x} $token bug",
    "the `rm` script",
    "the Москва blackout",
    "the 東京 earthquake",
    "the München flood",
]
META = {"district": " Boston ", "Trade Route": "a'b\\{c}", "key": "k1", "added": "by hand"}
DOCUMENTS = [
    {"text": "The drought caused crop failures.", "date": "2020-05-01", "title": "Dry \\ 'year'"} | META,
    {"text": "Crop failures caused famine.", "date": "2022-05-01", "district": "Dallas"},
    {"text": "The drought caused wildfires.", "district": "Boston"},
    {"text": "Vaccines do not cause autism."},
    {"text": "The museum shows violins. It also shows tractors."},
    *({"text": f"{cause[0].upper()}{cause[1:]} caused delays.", "id": cause} for cause in AWKWARD),
]


@pytest.fixture(scope="module")
def folder(build_graph):
    return build_graph(*DOCUMENTS, thorough=True)


@pytest.fixture(params=["folder", "neo4j"])
def graph(request, folder):
    return folder if request.param == "folder" else request.getfixturevalue("pushed")(folder)


@pytest.mark.parametrize(
    ("cause", "effect", "limits", "verdict"),
    [
        ("drought", "crop failure", {}, "yes"),
        ("crop failure", "drought", {}, "unknown"),
        ("vaccines", "autism", {}, "no"),
        ("drought", "famine", {}, "yes"),
        ("drought", "famine", {"hops": 1}, "unknown"),
        ("drought", "famine", {"until": 2021}, "unknown"),
        ("drought", "famine", {"where": {"district": "boston"}}, "unknown"),
        ("drought", "famine", {"where": {"district": ["boston", "DALLAS"]}}, "yes"),
        ("drought", "crop failure", {"since": "2020-05-01", "until": "2020-05-01"}, "yes"),
        ("drought", "crop failure", {"where": {"trade route": "a'b\\{c}", "key": "k1", "id": "d0"}}, "yes"),
        ("drought", "crop failure", {"where": {"date": "2020-05-01", "added": "by hand"}}, "yes"),
        ("drought", "crop failure", {"where": {"district": "' OR true //"}}, "unknown"),
        ("drought", "wildfires", {"since": 1900}, "unknown"),
        ('"}) DETACH DELETE n // AND (', "x ~*:[", {}, "unknown"),
    ],
)
def test_verdicts(graph, cause, effect, limits, verdict):
    assert graph.ask(cause, effect, **limits).verdict == verdict


@pytest.mark.parametrize("cause", AWKWARD)
def test_awkward_text_stays_text(graph, folder, cause):
    answer = graph.ask(cause, "delays", where={"id": cause})
    assert answer.verdict == "yes"
    assert answer.evidence[0].sentence.lower() == f"{cause} caused delays.".lower()
    assert answer.evidence == folder.ask(cause, "delays", where={"id": cause}).evidence


def test_rankings_and_paths(graph):
    assert {line.name for line in graph.effects("drought").lines} == {"crop failures", "wildfires"}
    assert [line.name for line in graph.causes("famine", hops=2).lines] == ["crop failures", "drought"]
    (route,) = graph.paths("drought", "famine").paths
    assert [step.evidence.document for step in route.steps] == ["d0", "d1"]


def test_an_unknown_answer_shows_passages(graph):
    assert [passage.document for passage in graph.ask("a violin", "tractors").passages] == ["d4"]
    assert graph.ask("a violin", "tractors", where={"district": "Boston"}).passages == ()


def test_a_document_comes_back_whole(graph):
    (evidence,) = graph.ask("drought", "crop failure").evidence
    document, (mention,) = graph.document(evidence.document_key)
    assert (document.title, document.date) == ("Dry \\ 'year'", datetime.date(2020, 5, 1))
    assert document.meta.items() >= {name: value.strip() for name, value in META.items()}.items()
    assert document.text[mention.effect.start : mention.effect.end] == "crop failures"
    with pytest.raises(KnockonError, match="no document"):
        graph.document("' OR 1=1")


def test_info_and_what_filters_leave_out(graph, folder):
    assert graph.info() == folder.info()
    assert graph.ask("drought", "famine", since=2000).undated == len(DOCUMENTS) - 2
    assert graph.ask("drought", "famine", since=2000, where={"district": "Boston"}).undated == 1
    with pytest.raises(UsageError, match="No document has a field 'county'"):
        graph.ask("drought", "famine", where={"county": "x"})


@pytest.mark.parametrize("on_server", [False, True])
def test_a_graph_without_mentions(request, build_graph, on_server):
    graph = build_graph("The meeting is on Tuesday.")
    graph = request.getfixturevalue("pushed")(graph) if on_server else graph
    assert graph.ask("drought", "famine").verdict == "unknown"
    assert graph.causes("famine").lines == ()


def test_the_sample_gets_the_same_answers_from_both(sample_graph, pushed):
    server = pushed(sample_graph)
    phrases = ["drought", "crop failures", "higher oil prices", "inflation", "higher interest rates", "unemployment"]
    pairs = [(cause, effect) for cause in phrases for effect in phrases if cause != effect]
    for one, other in zip(sample_graph.ask_pairs(pairs), server.ask_pairs(pairs), strict=True):
        assert (one.verdict, one.count, one.sources) == (other.verdict, other.count, other.sources)
        assert one.score == pytest.approx(other.score, abs=0.01)
