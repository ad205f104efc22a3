import json
import os

import pytest


@pytest.fixture(scope="module")
def sample(sample_graph):
    return "-g", sample_graph.location.folder


def test_an_answer_opens_with_its_verdict_then_quotes_then_counts(cli, build_graph):
    text = "The [bold]drought\x1b[31m news: the drought caused crop failures."
    graph = build_graph({"text": text, "title": "[red]Harvest[/red] \x1b[2J", "date": "2024-03-01"})
    run = cli("ask", "Could drought cause crop failure?", "-g", graph.location.folder)
    lines = [line.strip() for line in run.stdout.splitlines() if line.strip()]
    assert lines[0].startswith("Yes")
    assert "[drought] caused {crop failures}" in lines[2]
    assert lines[3].startswith("[red]Harvest[/red]")
    assert "2024-03-01" in lines[3]
    assert lines[4].startswith("1 mention from 1 source, c-score 2.00")
    assert "\x1b" not in run.stdout


def test_json_lines_hold_the_documented_fields(cli, sample):
    (answer,) = cli("ask", "drought", "crop failures", "--json", *sample).records
    assert {"cause", "effect", "verdict", "score", "count", "c_score", "evidence", "against", "paths"} <= set(answer)
    assert {
        "id",
        "document",
        "sentence",
        "cause",
        "effect",
        "relation",
        "stance",
        "confidence",
        "title",
        "date",
        "url",
    } <= set(answer["evidence"][0])
    (info,) = cli("info", "--json", env=os.environ | {"KNOCKON_GRAPH": str(sample[1])}).records
    assert info["documents"] == 40
    assert info["mentions"] > info["edges"] > 0
    assert cli("effects", "drought", "--json", *sample).records[0]["name"] == "crop failures"
    assert cli("causes", "cholera", "--json", *sample).records[0]["matched"]["concept"] == "cholera"
    (first, *_) = cli("paths", "drought", "protests", "--hops", 3, "--json", *sample).records
    assert [step["effect"] for step in first["steps"]] == ["crop failures", "food prices", "protests"]


@pytest.mark.parametrize(
    "table",
    [
        b"cause,effect\ndrought,crop failures\ntariffs,unemployment\n",
        "My questions\r\n\r\nEffect;Cause\r\ncrop failures;drought\r\n;\r\nunemployment;tariffs\r\n".encode("utf-16"),
        b"drought,crop failures\ntariffs,unemployment\n",
    ],
)
def test_pairs_are_answered_in_order_however_the_table_is_saved(sample_graph, tmp_path, table):
    (tmp_path / "pairs.csv").write_bytes(table)
    assert [answer.verdict for answer in sample_graph.ask_pairs(tmp_path / "pairs.csv")] == ["yes", "no"]


def test_evaluate_reads_the_papers_files_and_adds_two_baselines(cli, sample, tmp_path):
    rows = [
        "drought,crop failures,causal",
        "flooding,contaminated water,causal",
        "comets,earthquakes,causal",
        "crop failures,drought,non_causal",
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(rows))
    ours, similarity, empty = cli("evaluate", tmp_path / "pairs.csv", "--json", *sample).records
    assert (ours["precision"], ours["recall"]) == (1, pytest.approx(2 / 3, abs=1e-3))
    assert ours["best_accuracy"] >= 0.83
    assert (similarity["method"], empty["method"], empty["recall"]) == ("similarity alone", "empty graph", None)


def test_the_empty_graph_baseline_is_the_score_on_an_empty_graph(build_graph, tmp_path):
    (tmp_path / "pairs.csv").write_text("cause,effect,label\nsmoking,cancer,1\ncancer,less smoking,0\nwar,famine,1\n")
    ours, _, empty = build_graph("The committee met on Tuesday in the town hall.").evaluate(tmp_path / "pairs.csv")
    assert (ours.auc, ours.f1_threshold) == (empty.auc, empty.f1_threshold)


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (["ask", "drought", "famine", "-g", "nowhere"], 1, "knockon build"),
        (["build", "empty"], 1, "no files"),
        (["build", "absent.txt"], 2, "check the path"),
        (["build", "note.txt", "--model", "empty"], 1, "knockon train"),
        (["build", "note.txt", "-g", "."], 1, "other than a graph"),
        (["ask"], 2, "--pairs"),
    ],
)
def test_a_mistake_gets_one_sentence_and_writes_nothing(cli, tmp_path, arguments, status, advice):
    (tmp_path / "empty").mkdir()
    (tmp_path / "note.txt").write_text("The drought caused crop failures.")
    run = cli(*arguments, cwd=tmp_path)
    assert (run.status, len(run.stderr.splitlines()), advice in run.stderr) == (status, 1, True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["empty", "note.txt"]


def test_a_model_that_cannot_be_downloaded_gets_one_sentence(cli, sample, tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    run = cli("ask", "drought", "famine", *sample, env=offline)
    assert (run.status, len(run.stderr.splitlines()), "KNOCKON_EMBEDDER" in run.stderr) == (1, 1, True)


def test_a_row_without_a_title_is_cited_with_its_file(cli, tmp_path):
    (tmp_path / "notes.csv").write_text("id,text\n7,The drought caused crop failures.\n")
    cli("build", tmp_path / "notes.csv", "-g", tmp_path / "graph")
    assert "notes.csv: 7" in cli("ask", "drought", "crop failures", "-g", tmp_path / "graph").stdout


def test_a_long_table_is_answered_in_order_by_several_processes(cli, sample_graph, tmp_path):
    factors = ["drought", "crop failures", "food prices", "protests", "tariffs", "fewer imports"]
    pairs = [(cause, effect) for cause in factors for effect in factors] * 8
    (tmp_path / "pairs.csv").write_text("cause,effect\n" + "".join(f"{cause},{effect}\n" for cause, effect in pairs))
    run = cli("ask", "--pairs", tmp_path / "pairs.csv", "--json", "-g", sample_graph.location.folder)
    printed = [(line["cause"], line["effect"], line["verdict"]) for line in map(json.loads, run.stdout.splitlines())]
    assert printed == [(one.cause, one.effect, one.verdict) for one in sample_graph.ask_pairs(pairs)]
