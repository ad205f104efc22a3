import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLE

from knockon import CausalGraph, KnockonError
from knockon.extraction.embedder import embedder

TABLES = Path(__file__).parent / "tables"


@pytest.fixture
def extract(tmp_path):
    """Each text's mentions."""

    def run(*texts, **options):
        path = tmp_path / "texts.jsonl"
        path.write_text("".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts)))
        found = list(CausalGraph.extract(path, **options))
        return [[mention for mention in found if mention.document == str(number)] for number in range(len(texts))]

    return run


def table(name):
    blocks = (block.splitlines() for block in (TABLES / f"{name}.txt").read_text("utf-8").strip().split("\n\n"))
    return {sentence: [[cell.strip() for cell in line.split("|")] for line in lines] for sentence, *lines in blocks}


def same_words(one, other):
    one, other = (set(re.findall(r"\w+", text.lower())) - {"the", "a", "an"} for text in (one, other))
    return 4 * len(one & other) >= len(one) + len(other)


def is_read_rightly(found, expected):
    def fits(mention, cause, effect, *kinds):
        spans_fit = same_words(mention.cause.text, cause) and same_words(mention.effect.text, effect)
        return spans_fit and [mention.relation, mention.stance] == list(kinds)

    return len(found) == len(expected) and all(any(fits(mention, *row) for mention in found) for row in expected)


@pytest.mark.parametrize(
    "name", ["direction", "denials", "polarity", "lists_and_chains", "no_mention", "empty_phrases"]
)
def test_hard_sentences(extract, name):
    """Every row is read rightly but those that tables/missed.txt owns up to."""
    rows, missed = table(name), (TABLES / "missed.txt").read_text("utf-8").splitlines()
    found = extract(*rows, thorough=True)
    wrong = [
        text for (text, expected), read in zip(rows.items(), found, strict=True) if not is_read_rightly(read, expected)
    ]
    assert [text for text in wrong if text not in missed] == []


def test_no_pair_comes_in_both_directions(extract):
    for mentions in extract(*table("direction"), *table("lists_and_chains"), thorough=True):
        pairs = {(mention.cause, mention.effect) for mention in mentions}
        assert mentions
        assert not pairs & {(effect, cause) for cause, effect in pairs}


def test_offsets_are_code_points_of_the_document(extract):
    text = "🌧️ Café news.\n\nIn São Tomé, heavy rain caused flooding. Exports fell because of the strike."
    (mentions,) = extract(text)
    assert [(one.cause.text, one.effect.text) for one in mentions] == [
        ("heavy rain", "flooding"),
        ("strike", "Exports fell"),
    ]
    for mention in mentions:
        assert text[mention.sentence_start :].startswith(mention.sentence)
        assert [text[span.start : span.end] for span in (mention.cause, mention.effect)] == [
            mention.cause.text,
            mention.effect.text,
        ]


@pytest.mark.parametrize(("before", "after"), [(0, 30), (7, 30), (11, 11), (30, 0), (400, 400)])
def test_a_long_sentence_is_read_to_its_end(extract, before, after):
    filler = "the committee met in the old town hall on a Tuesday, "
    text = f"Last year {filler * before}and the drought caused crop failures, and {filler * after}as usual."
    (mentions,) = extract(text)
    assert [(one.cause.text, one.effect.text) for one in mentions] == [("drought", "crop failures")]
    assert len(mentions[0].sentence) <= 1500
    assert text[mentions[0].sentence_start :].startswith(mentions[0].sentence)


def test_mentions_do_not_depend_on_the_batch(extract):
    sentences = [*table("direction"), *table("denials"), *table("lists_and_chains")]

    def read(texts, **options):
        found = zip(texts, extract(*texts, **options), strict=True)
        return {text: [(m.cause, m.effect, m.relation, m.stance, m.confidence) for m in ms] for text, ms in found}

    together, chance = read(sentences), random.Random(1)
    for size, workers in ((1, 1), (7, 2), (40, 3)):
        some = read(chance.sample(sentences, size), workers=workers)
        assert some == {text: together[text] for text in some}


def test_vectors_do_not_depend_on_the_batch():
    names = sorted({row[side] for rows in table("lists_and_chains").values() for row in rows for side in (0, 1)})
    together = embedder().embed(names)
    for number in random.Random(2).sample(range(len(names)), 15):
        assert np.array_equal(embedder().embed([names[number]])[0], together[number])


def test_the_gate_only_leaves_out_and_leaves_out_little():
    gated, thorough = (set(CausalGraph.extract(SAMPLE, thorough=thorough)) for thorough in (False, True))
    assert gated <= thorough
    assert len(gated) > 0.9 * len(thorough)


def test_listed_events_are_linked_only_where_the_classifier_agrees(extract):
    linked, apart = extract(
        "Lower rainfall led to widespread crop failures.",
        "The report has one chapter on rainfall and another on crop failures.",
        events=["rainfall", "crop failure"],
    )
    assert [one.cause.text for one in linked] == ["Lower rainfall"]
    assert apart == []


def test_classify_reads_json_and_tags(cli, tmp_path):
    lines = [
        json.dumps({"id": "a", "text": "The storm caused a blackout.", "e1": [4, 9], "e2": [19, 27]}),
        "The <e1>crash</e1> was caused by <e2>fog</e2>.",
        "",
        '7\t"The <e2>fire</e2> caused <e1>panic</e1> in the street."',
        "The <e1>apples</e1> are in the <e2>basket</e2>.",
    ]
    (tmp_path / "pairs.txt").write_text("\n".join(lines))
    records = cli("classify", tmp_path / "pairs.txt", "--json").records
    assert [(one["id"], one["label"]) for one in records] == [
        ("a", "e1->e2"),
        ("2", "e2->e1"),
        ("7", "e2->e1"),
        ("5", "other"),
    ]
    assert all(0.5 < one["probability"] <= 1 for one in records)


@pytest.mark.parametrize(
    "line",
    [
        "No tags here.",
        "Only <e1>one</e1> event.",
        '{"text": "Too short.", "e1": [0, 3], "e2": [40, 50]}',
        '{"e1": [0, 1]}',
        "{",
    ],
)
def test_classify_names_a_bad_line(tmp_path, line):
    (tmp_path / "pairs.txt").write_text(f"<e1>Fog</e1> caused <e2>delays</e2>.\n{line}\n")
    with pytest.raises(KnockonError, match="Line 2 of"):
        CausalGraph.classify(tmp_path / "pairs.txt")


def test_extract_prints_the_documented_fields(cli):
    (record,) = cli(
        "extract", "-", "--json", input='{"id": "n1", "text": "Tariffs might raise consumer prices."}'
    ).records
    assert record["cause"] == {"text": "Tariffs", "start": 0, "end": 7}
    assert record["effect"] == {"text": "consumer prices", "start": 20, "end": 35}
    assert (record["document"], record["cue"], record["relation"], record["stance"]) == (
        "n1",
        "raise",
        "promotes",
        "hedged",
    )
    assert 0.5 < record["confidence"] <= 1
