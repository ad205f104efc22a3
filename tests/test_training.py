import json
from importlib.util import find_spec

import pytest

from knockon import CausalGraph

# Training runs in a process of its own, since torch and faiss cannot share one on macOS.
pytestmark = pytest.mark.skipif(not find_spec("torch"), reason='needs torch: pip install ".[train]"')

THINGS = ["frost", "hail", "rust", "dust", "noise", "smoke", "mould", "silt"]


def jargon(cause, effect):
    """A cue that no model has seen, and that names its cause last."""
    mention = {"cause": cause, "cue": "glorps under", "effect": effect, "relation": "inhibits", "stance": "asserted"}
    return {"text": f"Our {effect} glorps under {cause} here.", "mentions": [mention]}


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    path = tmp_path_factory.mktemp("labelled") / "jargon.jsonl"
    rows = [jargon(cause, effect) for cause in THINGS for effect in ("output", "traffic", "morale", "yield", "demand")]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_fine_tuned_model_learns_a_cue_and_never_mixes_with_another(cli, labelled, tmp_path):
    assert cli("train", labelled, "-o", tmp_path / "model").status == 0
    (tmp_path / "old.txt").write_text("Our revenue glorps under fog here. The drought caused crop failures.")
    (tmp_path / "new.txt").write_text("Heavy rain caused flooding.")
    graph = CausalGraph(tmp_path / "graph")
    graph.build(tmp_path / "old.txt")
    assert graph.ask("fog", "lower revenue").verdict == "unknown"

    (tmp_path / "old.txt").unlink()
    run = cli("build", tmp_path / "new.txt", "--model", tmp_path / "model", "-g", tmp_path / "graph")
    assert "extracted again" in run.stdout
    for pair in (("fog", "lower revenue"), ("drought", "crop failures"), ("heavy rain", "flooding")):
        assert graph.ask(*pair).verdict == "yes"

    assert not graph.build(tmp_path / "new.txt").extracted_again
    assert graph.build(model="default").extracted_again
    assert graph.ask("fog", "lower revenue").verdict == "unknown"


def test_a_model_trained_afresh_runs_without_torch_weights(cli, labelled, tmp_path):
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    assert cli("train", labelled, "-o", tmp_path / "model", "--encoder", encoder, "--epochs", 15).status == 0
    assert sum(file.stat().st_size for file in (tmp_path / "model").iterdir()) < 30_000_000
    (tmp_path / "note.txt").write_text("Our output glorps under fog here.")
    (mention,) = CausalGraph.extract(tmp_path / "note.txt", model=tmp_path / "model")
    assert (mention.cause.text, mention.relation, mention.effect.text) == ("fog", "inhibits", "output")


def test_bad_labels_and_a_used_folder_are_refused(cli, labelled, tmp_path):
    (tmp_path / "bad.jsonl").write_text(json.dumps(jargon("frost", "output")).replace("inhibits", "lowers"))
    run = cli("train", tmp_path / "bad.jsonl", "-o", tmp_path / "model")
    assert (run.status, "Line 1" in run.stderr, "'lowers'" in run.stderr) == (2, True, True)
    run = cli("train", labelled, "-o", tmp_path)
    assert (run.status, [path.name for path in tmp_path.iterdir()]) == (2, ["bad.jsonl"])
