import json
import shutil

import pytest
from keeping import DROUGHT, FLOODS, SECRET, SMOKING, contents, elements, files_holding, fresh, tables, write

from knockon import CausalGraph
from knockon.extraction.training.rows import read_rows
from knockon.ontology import schema
from knockon.ontology.errors import KnockonError, UsageError

MISSED = "After the embargo (1973), queues; after the\nstrike, more queues."
FILES = {"a.txt": f"{DROUGHT} {SMOKING}", "b.txt": f"It was a bad year. {DROUGHT}", "c.txt": f"{FLOODS}\n\n{MISSED}"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    return fresh(folder / "graph", write(folder / "docs", FILES))


@pytest.fixture
def graph(original, tmp_path):
    return CausalGraph(shutil.copytree(original.location.folder, tmp_path / "graph"))


def mention(graph, cause="drought", effect="crop failures"):
    return graph.ask(cause, effect).evidence[0].id[:8]


def on_file(graph):
    return graph.location.folder / "corrections.jsonl"


def test_a_rejected_mention_is_gone_wherever_its_sentence_stands(graph, tmp_path):
    assert graph.correct(mention(graph), reject=True).places == 2
    assert graph.ask("drought", "crop failures").verdict == "unknown"
    graph.export(output=tmp_path / "all.graphml")
    assert "drought" not in (tmp_path / "all.graphml").read_text()
    assert not any("drought" in repr(elements(graph, one)) for one in (*schema.NODES[1:], *schema.EDGES))


def test_corrections_go_with_a_push(graph, pushed):
    before, wrong = pushed(graph).ask("drought", "crop failures").count, mention(graph)
    graph.correct(wrong, reject=True)
    graph.correct(mention(graph, "smoking", "cancer"), stance="hedged")
    server = pushed(graph)
    assert server.cypher("MATCH (n) WHERE n.sentence = $s OR n.name = 'drought' RETURN n", {"s": DROUGHT}).rows == ()
    assert server.ask("smoking", "cancer").evidence[0].correction == "stance"
    graph.correct(wrong, undo=True)
    assert pushed(graph).ask("drought", "crop failures").count == before


@pytest.mark.parametrize(
    ("change", "question", "verdict", "note"),
    [
        ({"reverse": True}, ("crop failures", "drought"), "yes", "reversed"),
        ({"relation": "inhibits"}, ("drought", "crop failures"), "no", "relation"),
        ({"stance": "denied"}, ("drought", "crop failures"), "no", "stance"),
        ({"reverse": True, "relation": "inhibits"}, ("crop failures", "less drought"), "yes", "reversed, relation"),
        ({"reject": True}, ("drought", "crop failures"), "unknown", None),
    ],
)
def test_a_correction_shows_in_answers_and_is_undone_exactly(graph, original, change, question, verdict, note):
    wrong = mention(graph)
    graph.correct(f"#{wrong}", **change)
    answer = graph.ask(*question)
    assert answer.verdict == verdict
    assert [one.correction for one in answer.evidence + answer.against] == [note] * bool(note)
    assert sum(row["id"].startswith(wrong) for row in elements(graph, schema.MENTION)) == bool(note)
    assert graph.correct(wrong, undo=True).correction == "undone"
    assert (tables(graph), contents(graph)) == (tables(original), contents(original))
    assert not on_file(graph).exists()


def test_corrections_of_one_mention_add_up(graph, original):
    ids = [row["id"] for row in elements(graph, schema.MENTION) if row["sentence"] == DROUGHT]
    graph.correct(ids[0], reverse=True)
    assert graph.correct(ids[1], stance="hedged").correction == "reversed, stance"
    assert graph.correct(ids[0], reverse=True).correction == "stance"
    assert [one.cause.text for one in graph.corrections()] == [
        original.ask("drought", "crop failures").evidence[0].cause.text
    ]


def test_a_missed_mention_is_added_by_quoting(graph, original):
    added = graph.add_mention("the STRIKE, more queues", "strike", "queues", stance="hedged")
    (evidence,) = graph.ask("strike", "queues").evidence
    assert (evidence.id, evidence.correction, evidence.stance) == (added.id, "added", "hedged")
    assert FILES["c.txt"][evidence.effect.start - 5 : evidence.effect.end] == "more queues"
    with pytest.raises(KnockonError, match=f"{added.id[:8]} --undo"):
        graph.add_mention("strike, more queues", "the strike", "more queues")
    graph.correct(added.id, undo=True)
    assert tables(graph) == tables(original)


def test_an_added_mention_replaces_the_one_whose_spans_it_mends(graph):
    graph.add_mention(FLOODS, "rain", "floods")
    assert [one.cause.text for one in graph.ask("rain", "floods").evidence] == ["rain"]


def test_corrections_last_through_updates_and_a_new_extraction(tmp_path):
    docs = write(tmp_path / "docs", FILES)
    graph = fresh(tmp_path / "graph", docs)
    wrong = mention(graph)
    graph.correct(wrong, reject=True)
    graph.correct(mention(graph, "smoking", "cancer"), reverse=True)
    graph.add_mention("after the embargo (1973), queues", "embargo (1973)", "queues")
    longer = f"In 1930 Smoking causes cancer. Smoking causes cancer. {DROUGHT}"
    write(docs, {name: f"A new first line.\n\n{text}" for name, text in FILES.items()} | {"d.txt": longer})
    assert graph.build(docs, thorough=True).extracted_again
    assert graph.ask("drought", "crop failures").verdict == "unknown"
    assert graph.ask("cancer", "smoking").count == 2
    assert graph.ask("embargo", "queues").evidence[0].cause.text == "embargo (1973)"
    graph.correct(wrong, undo=True)
    assert graph.ask("drought", "crop failures").count == 3


def test_a_rejection_holds_when_an_extractor_draws_other_spans(graph):
    graph.correct(mention(graph), reject=True)
    line = json.loads(on_file(graph).read_text())
    line["effect"] = {"text": "failures", "start": DROUGHT.index("failures"), "end": len(DROUGHT) - 1}
    on_file(graph).write_text(json.dumps(line))
    graph.build()
    assert graph.ask("drought", "crop failures").verdict == "unknown"


def test_a_colleagues_corrections_wait_for_their_documents(graph, tmp_path):
    graph.correct(mention(graph), reject=True)
    write(tmp_path, {"theirs/corrections.jsonl": on_file(graph).read_text().replace("\n", "\r\n")})
    theirs = fresh(tmp_path / "theirs", write(tmp_path / "docs", {"c.txt": FLOODS}))
    assert [(one.correction, one.places) for one in theirs.corrections()] == [("rejected", 0)]
    theirs.build(write(tmp_path / "docs", {"a.txt": DROUGHT}))
    assert theirs.info().mentions == 1


@pytest.mark.parametrize("how", ["remove", "edit"])
def test_a_correction_leaves_with_the_last_document_that_has_its_sentence(tmp_path, how):
    docs = write(tmp_path / "docs", {"a.txt": SECRET, "b.txt": f"{FLOODS} {SECRET}", "c.txt": SMOKING})
    graph = fresh(tmp_path / "graph", docs)
    graph.add_mention(SECRET, "leak", "scandal")
    graph.correct(mention(graph, "smoking", "cancer"), reject=True)
    for name, left in (("a.txt", 2), ("b.txt", 1)):
        graph.remove(docs / name) if how == "remove" else graph.build(write(docs, {name: DROUGHT}))
        assert len(graph.corrections()) == left
    assert files_holding(graph.location.folder, "zorblax") == []


def test_corrections_export_as_training_sentences(graph, tmp_path):
    graph.correct(mention(graph), reject=True)
    graph.correct(mention(graph, "smoking", "cancer"), reverse=True)
    graph.add_mention("after the embargo (1973), queues", "embargo", "queues", cue="after")
    assert graph.export_corrections(tmp_path / "train.jsonl") == 3
    found = {
        row["text"]: [
            tuple(row["text"][one[part]["start"] : one[part]["end"]] for part in ("cause", "cue", "effect"))
            for one in row["mentions"]
        ]
        for row in read_rows(tmp_path / "train.jsonl")
    }
    assert (found[DROUGHT], found[SMOKING]) == ([], [("cancer", "causes", "Smoking")])
    assert ("embargo", "After", "queues") in found[MISSED.replace("\n", " ")]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: graph.correct("drought", reject=True), "not a mention's id"),
        (lambda graph: graph.correct("00000000", reject=True), "no mention #00000000"),
        (lambda graph: graph.correct(mention(graph)), "Give --reject"),
        (lambda graph: graph.correct(mention(graph), reject=True, reverse=True), "Give --reject"),
        (lambda graph: graph.correct(mention(graph), relation="raises"), "promotes, inhibits, affects"),
        (lambda graph: graph.correct(mention(graph), undo=True), "no correction to undo"),
        (lambda graph: graph.add_mention("never written", "never", "written"), "No stored sentence"),
        (lambda graph: graph.add_mention("caused", "drought", "crop"), "quote more"),
        (lambda graph: graph.add_mention(FLOODS, "snow", "floods"), "stand nowhere"),
        (lambda graph: graph.add_mention(MISSED, "strike", "queues"), "more than once"),
        (lambda graph: graph.add_mention(FLOODS, "heavy rain", "rain"), "overlap"),
        (lambda graph: graph.add_mention(FLOODS, "?", "floods"), "must each be words"),
        (lambda graph: graph.export_corrections(on_file(graph)), "inside the graph's folder"),
        (lambda graph: graph.export_corrections(graph.location.folder.parent / "out.jsonl"), "no corrections"),
    ],
)
def test_a_wrong_call_is_refused_and_changes_nothing(original, call, message):
    with pytest.raises(KnockonError, match=message):
        call(original)
    assert not on_file(original).exists()


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("{", "<<<<<<< HEAD\n{", "not JSON"),
        ('"cue"', '"clue"', "lacks 'cue'"),
        ("The drought caused", "Drought caused", "does not have"),
        ('"rejected"', '"deleted"', "deleted cannot be"),
    ],
)
def test_a_damaged_line_is_refused_by_number(graph, old, new, fault):
    graph.correct(mention(graph), reject=True)
    on_file(graph).write_text(on_file(graph).read_text().replace(old, new, 1))
    with pytest.raises(UsageError, match=f"Line 1 of .*{fault}"):
        graph.build()
    assert graph.ask("smoking", "cancer").verdict == "yes"


def test_the_command_takes_the_id_that_an_answer_prints(graph, cli):
    def run(*arguments):
        return cli(*arguments, "-g", graph.location.folder)

    printed = next(word for word in run("ask", "smoking", "cancer").stdout.split() if word.startswith("#"))
    assert "{Smoking} causes [cancer]" in run("correct", printed, "--reverse").stdout
    assert "corrected: reversed" in run("ask", "cancer", "smoking").stdout
    assert [one["correction"] for one in run("correct", "--json").records] == ["reversed"]
    assert run("correct", "--reject").status == run("correct", "--add", FLOODS, "--cause", "rain").status == 2
