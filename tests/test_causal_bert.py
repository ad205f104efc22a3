import itertools
import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from knockon import CausalGraph, KnockonError, UsageError
from knockon.extraction.causal_bert import Settings, encoded
from knockon.extraction.marked import checked_pair
from knockon.extraction.runtime import open_tokenizer

# torch stays in child processes, since it cannot share one with faiss on macOS.
pytestmark = pytest.mark.skipif(not find_spec("torch"), reason='needs torch: pip install ".[train]"')

THINGS = ["frost", "hail", "rust", "dust", "noise", "smoke"]
VERBS = {"causes": "e1->e2", "follows": "e2->e1", "resembles": "other"}
WORDS = [*THINGS, *VERBS, "the", "thick", "blank", "and"]

# One process trains every model, since loading torch takes longer than training them.
TRAINING = """
import json, sys
from pathlib import Path
import torch, transformers
from knockon import KnockonError
from knockon.api.cli import app
from knockon.extraction.training.causal_bert import train

torch.set_num_threads(1)
words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sys.argv[1:]]
shape = dict(vocab_size=len(words), hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
for kind in ("bert", "roberta"):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **shape, max_position_embeddings=40, pad_token_id=0)
    transformers.AutoModel.from_config(config).save_pretrained(f"tiny-{kind}")
    transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(f"tiny-{kind}")

def run(output, architecture, *options, file="train.jsonl"):
    try:
        app(["train", file, "-o", output, "--architecture", architecture, *options], standalone_mode=False)
    except KnockonError as error:
        return str(error)

afresh = "--encoder", "tiny-bert", "--epochs", "20", "--rate", "5e-3"
for architecture in ("c-bert", "event-aware", "masked-event"):
    run(architecture, architecture, *afresh)
run("roberta", "event-aware", *afresh, "--encoder", "tiny-roberta")
run("fine-tuned", "event-aware", "--model", "masked-event", "--epochs", "10", "--rate", "2e-3")
run("untouched", "masked-event", "--model", "masked-event", "--epochs", "1", "--rate", "1e-7")

def stop_half_way(stage, done, total):
    if done > total / 2:
        raise KeyboardInterrupt

shares = []
for output, progress in (
    ("unfinished", stop_half_way),
    ("resumed", stop_half_way),
    ("resumed", lambda stage, done, total: shares.append(done / total)),
):
    try:
        train([Path("train.jsonl")], Path(output), "event-aware", None, "tiny-bert", 20, 5e-3, None, progress)
    except KeyboardInterrupt:
        pass

Path("mentions.jsonl").write_text(json.dumps({"text": "Nothing here.", "mentions": []}))
refusals = {
    "choose one of": run("refused", "r-bert"),
    "new or empty folder": run("tiny-bert", "c-bert", *afresh),
    "not both": run("refused", "event-aware", "--model", "masked-event", *afresh),
    "cannot go on from": run("refused", "event-aware", "--model", "c-bert"),
    "no finished": run("refused", "event-aware", "--model", "unfinished"),
    "marked pairs alone": run("refused", "c-bert", *afresh, file="mentions.jsonl"),
    "device": run("refused", "c-bert", *afresh, "--device", "abacus"),
}
Path("seen.json").write_text(json.dumps({"resumed_at": shares[0], "refusals": refusals}))
"""


def marked(one, verb, other, before="the "):
    text = f"{before}{one} {verb} the {other}"
    spans = {"e1": [len(before), len(before) + len(one)], "e2": [len(text) - len(other), len(text)]}
    return {"text": text, **spans, "label": VERBS[verb]}


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


PAIRS = list(itertools.permutations(THINGS, 2))
SEEN = [
    marked(thick + one, verb, other)
    for (one, other), thick in zip(PAIRS[3:], itertools.cycle(["", "thick "]), strict=False)
    for verb in VERBS
]
UNSEEN = [marked(thick + one, verb, other) for one, other in PAIRS[:3] for verb in VERBS for thick in ("", "thick ")]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("causal-bert")
    written(folder / "train.jsonl", SEEN)
    written(folder / "test.jsonl", UNSEEN)
    subprocess.run([sys.executable, "-c", TRAINING, *WORDS], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize(("architecture", "first"), [("event-aware", ["thick", "smoke"]), ("masked-event", ["blank"])])
def test_each_events_own_tokens_are_marked(models, architecture, first):
    tokenizer = open_tokenizer(models / architecture / "encoder/tokenizer.json")
    pair = checked_pair("the dust follows the thick smoke", [21, 32], [4, 8], "a pair")
    read = encoded(pair, tokenizer, Settings(architecture, 38))
    assert [
        tokenizer.id_to_token(token) for token, mark in zip(read.ids, read.marks, strict=True) if mark == 1
    ] == first
    assert read.marks.index(2) == 3  # after [CLS], "the" and its marker


def classified(models, name, file="test.jsonl"):
    return CausalGraph.classify(models / file, model=models / name)


# "untouched" trains too little to learn anything by itself, so it shows that a model's weights are passed on.
@pytest.mark.parametrize("name", ["c-bert", "event-aware", "masked-event", "fine-tuned", "untouched", "roberta"])
def test_each_architecture_learns_a_tiny_task(models, name):
    assert [pair.label for pair in classified(models, name)] == [row["label"] for row in UNSEEN]
    assert "torch" not in sys.modules


def test_the_masked_model_never_sees_the_events(models):
    assert len({(pair.label, pair.probability) for pair in classified(models, "masked-event")}) == len(VERBS)


def test_an_interrupted_training_goes_on_to_the_same_model(models):
    assert json.loads((models / "seen.json").read_text())["resumed_at"] > 0.5
    assert classified(models, "resumed") == classified(models, "event-aware")
    assert not list(models.glob("resumed/checkpoint*"))
    with pytest.raises(KnockonError, match="no finished"):
        classified(models, "unfinished")


def test_a_long_text_is_cut_around_its_events(models, tmp_path):
    long = written(tmp_path / "long.jsonl", [marked("hail", "causes", "rust", before="and " * 500)])
    assert [(pair.e1, pair.e2) for pair in classified(models, "event-aware", long)] == [("hail", "rust")]
    (tmp_path / "far.txt").write_text("<e1>hail</e1> " + "and " * 500 + "<e2>rust</e2>")
    with pytest.raises(UsageError, match="within 38 tokens"):
        classified(models, "event-aware", tmp_path / "far.txt")


def test_the_command_line_runs_a_model(cli, models, tmp_path):
    (tmp_path / "tagged.txt").write_text("the <e1>hail</e1> follows the <e2>frost</e2>")
    (pair,) = cli("classify", tmp_path / "tagged.txt", "--model", models / "fine-tuned", "--json").records
    assert (pair["id"], pair["label"], pair["probability"] > 0.5) == ("1", "e2->e1", True)


def test_a_wrong_call_is_refused_and_writes_nothing(models):
    for advice, message in json.loads((models / "seen.json").read_text())["refusals"].items():
        assert advice in message
    assert not (models / "refused").exists()
