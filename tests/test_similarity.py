import numpy as np
import pytest

from knockon.kg import similarity
from knockon.kg.elements import rows
from knockon.ontology.schema import PHRASE, SIMILAR_TO


def elements(graph, element):
    return [row for batch in rows(graph.location.folder_source().snapshot, element) for row in batch.to_pylist()]


@pytest.fixture(scope="module")
def graph(build_graph):
    causes = (
        "Higher oil prices; Rising oil prices; Lower oil prices; Higher crude oil prices; Type 1 diabetes; "
        "Type 2 diabetes; Higher steel imports; Higher steel exports"
    )
    return build_graph(*(f"{cause} caused protests." for cause in causes.split("; ")), thorough=True)


@pytest.mark.parametrize(
    ("one", "other", "linked"),
    [
        ("higher oil prices", "rising oil prices", True),
        ("higher crude oil prices", "higher oil prices", True),
        ("higher oil prices", "lower oil prices", False),
        ("type 1 diabetes", "type 2 diabetes", False),
        ("higher steel exports", "higher steel imports", False),
        ("higher oil prices", "protests", False),
    ],
)
def test_paraphrases_are_linked_but_not_opposites_or_siblings(graph, one, other, linked):
    assert {one, other} <= {phrase["text"] for phrase in elements(graph, PHRASE)}
    assert ((one, other) in {(link["start"], link["finish"]) for link in elements(graph, SIMILAR_TO)}) == linked


def test_a_pair_is_stored_once_and_never_has_opposite_trends(sample_graph):
    falls = {phrase["text"]: phrase["trend"] < 0 for phrase in elements(sample_graph, PHRASE)}
    links = elements(sample_graph, SIMILAR_TO)
    assert len({frozenset((link["start"], link["finish"])) for link in links}) == len(links) > 0
    assert all(falls[link["start"]] == falls[link["finish"]] and 0.75 <= link["score"] <= 1 for link in links)


def test_a_graph_without_mentions_has_no_links(build_graph):
    assert elements(build_graph("The meeting is on Tuesday."), SIMILAR_TO) == []


def test_cells_bring_near_vectors_together():
    random = np.random.default_rng(0)
    vectors = np.tile(random.normal(size=(2500, 32)), (2, 1)) + 0.3 * random.normal(size=(5000, 32))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    cells = similarity._cells(vectors, [f"concept {number}" for number in range(5000)])
    assert sum(np.isin((asking + 2500) % 5000, members).sum() for asking, members in cells) > 0.8 * 5000
