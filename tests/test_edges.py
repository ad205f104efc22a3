"""An edge's figures, against their definitions."""

import datetime

import pytest
from keeping import elements

from knockon.ontology import schema

ASSERTED = "Smoking causes cancer."
AGAIN = "We know that smoking causes cancer."
HEDGED = "Smoking may cause cancer."
DENIED = "Smoking does not cause cancer."


@pytest.fixture(scope="module")
def graph(build_graph):
    return build_graph(
        {"text": f"{ASSERTED} {AGAIN}", "date": "2020-01-01"},
        {"text": "SMOKING  causes cancer!", "date": "2023-01-01"},
        {"text": ASSERTED},
        {"text": HEDGED, "date": "2021-01-01"},
        {"text": DENIED, "date": "2019-01-01"},
        {"text": "Cancer causes smoking.", "date": "2024-01-01"},
        "Vaccines do not cause autism.",
        "Higher interest rates reduce investment.",
        "Lower interest rates cause higher investment.",
        thorough=True,
    )


@pytest.mark.parametrize("kind", [schema.CAUSES, schema.INFLUENCES], ids=["phrases", "concepts"])
def test_copies_count_once_hedges_less_and_denials_against(graph, kind):
    mentions = elements(graph, schema.MENTION)
    confidence = {mention["sentence"]: mention["confidence"] for mention in mentions}
    stance = {mention["sentence"]: mention["stance"] for mention in mentions}
    assert [stance[sentence] for sentence in (ASSERTED, HEDGED, DENIED)] == ["asserted", "hedged", "denied"]
    # The first document is the source of its own two sentences and of both copies.
    support = max(confidence[one] for one in (ASSERTED, AGAIN, "SMOKING  causes cancer!")) + 0.7 * confidence[HEDGED]

    edge, reverse = sorted(
        (row for row in elements(graph, kind) if "cancer" in (row["start"], row["finish"])),
        key=lambda row: -row["count"],
    )
    assert (edge["count"], edge["sources"], edge["denials"], edge["c_score"]) == (5, 2, 1, (5 + 1) / (1 + 1))
    assert edge["weight"] == pytest.approx(support / (support + 1) * support / (support + confidence[DENIED]), abs=1e-4)
    assert (edge["first_date"], edge["last_date"]) == (datetime.date(2020, 1, 1), datetime.date(2023, 1, 1))
    assert (reverse["count"], reverse["sources"], reverse["denials"], reverse["c_score"]) == (1, 1, 0, 0.3333)
    assert (reverse["example"], reverse["document"]) == ("Cancer causes smoking.", "d5")


def test_denials_alone_make_no_edge(graph):
    assert any("autism" in mention["sentence"] for mention in elements(graph, schema.MENTION))
    assert not [row for row in elements(graph, schema.INFLUENCES) if "autism" in row["example"]]


def test_opposite_wordings_of_one_link_share_a_signed_edge(graph):
    (edge,) = (row for row in elements(graph, schema.INFLUENCES) if "investment" in row["example"])
    assert (edge["sign"], edge["sources"], edge["first_date"]) == (-1, 2, None)
