import random
import socket
import subprocess
import sys
from importlib.util import find_spec
from math import log

import numpy as np
import pytest

from knockon import CausalGraph, KnockonError, UsageError
from knockon.extraction.embedder import INT8_FILES, embedder
from knockon.kg import index
from knockon.scoring.methods import METHODS, bags, nlm_bert

pytestmark = pytest.mark.skipif(not find_spec("gensim"), reason='needs gensim: pip install ".[papers]"')

# Of ten documents, drought is in 4, famine in 3 and fire in 3. They share a sentence in 2 (drought and famine)
# and in 3 (drought and fire). Drought's best partner is fire (3), and famine's is drought (2).
COUNTED = [
    {"text": "There was a drought and a famine. The drought and the famine were here.", "date": "2020-01-01"},
    {"text": "There were droughts and fires and famines.", "date": "2020-01-01"},
    {"text": "There was a drought and a fire. There was a famine.", "date": "2024-01-01"},
    {"text": "There was a fire and a drought.", "date": "2024-01-01"},
    *({"text": f"There was a {thing}."} for thing in ("party", "concert", "wedding", "parade", "lecture", "picnic")),
]
DROUGHT_FAMINE, DROUGHT_FIRE = log((2 / 10) / (4 / 10 * 3 / 10)), log((3 / 10) / (4 / 10 * 3 / 10))

STATED = [
    {"text": "The explosion caused injuries.", "date": "2020-01-01"},
    {"text": "A gas explosion caused serious injuries.", "date": "2024-01-01"},
    {"text": "Explosions cause injuries.", "date": "2024-01-01"},
    {"text": "The injuries caused an explosion.", "date": "2020-01-01"},
    {"text": "Injuries cause explosions.", "date": "2020-01-01"},
    {"text": "The storm caused injuries.", "date": "2020-01-01"},
    {"text": "The explosion did not cause injuries.", "date": "2024-01-01"},
    {"text": "Helmets prevent injuries.", "date": "2024-01-01"},
]


@pytest.fixture(scope="module")
def counted(build_graph):
    return build_graph(*COUNTED)


@pytest.fixture(scope="module")
def stated(build_graph):
    return build_graph(*STATED)


@pytest.mark.parametrize(
    ("method", "effect", "limits", "score", "count", "verdict"),
    [
        ("pmi", "famine", {}, DROUGHT_FAMINE, 3, "yes"),
        ("pmi", "fires and famine", {}, (DROUGHT_FAMINE + DROUGHT_FIRE) / 2, 5, "yes"),
        ("pmi", "drought and famine", {}, DROUGHT_FAMINE, 3, "yes"),
        ("pmi", "a party", {}, log(1 / 10), 0, "unknown"),
        ("pmi", "famine or comets", {}, (DROUGHT_FAMINE + log(1 / 10)) / 2, 3, "unknown"),
        ("pmi", "famine", {"since": 2020}, log((2 / 4) / (4 / 4 * 3 / 4)), 3, "unknown"),
        ("pmi", "famine", {"since": 2024}, log(1 / 2), 0, "unknown"),
        # u is 0.2 / (0.3 - 0.2 + 0.01) for drought, and the greater 0.2 / (0.2 - 0.2 + 0.01) for famine.
        ("cea", "famine", {}, DROUGHT_FAMINE * 20 * log(10 / 5) * log(10 / 4) * log(10 / 3), 3, "yes"),
        ("cea", "fire", {}, DROUGHT_FIRE * 30 * log(10 / 5) * log(10 / 4) * log(10 / 4), 3, "yes"),
        ("cea", "a party", {}, 0, 0, "unknown"),
    ],
)
def test_co_occurrence_scores(counted, method, effect, limits, score, count, verdict):
    answer = counted.ask("drought", effect, method=method, **limits)
    assert (answer.score, answer.count, answer.verdict) == (pytest.approx(score, abs=1e-4), count, verdict)
    assert (len(answer.passages), answer.undated) == (count, 6 if limits else 0)
    for passage in answer.passages:
        assert counted.document(passage.document_key)[0].text[passage.start :].startswith(passage.text)


def test_cea_is_less_where_both_phrases_have_a_better_partner(build_graph):
    pairs = [("rain", "mud")] + [("rain", "wind")] * 2 + [("mud", "clay")] * 3 + [("tea", "cake")] * 4
    graph = build_graph(*(f"There was {one} and {other}." for one, other in pairs))
    u = max(0.1 / (0.2 - 0.1 + 0.01), 0.1 / (0.3 - 0.1 + 0.01))
    expected = log(0.1 / (0.3 * 0.4)) * u * log(10 / 4) * log(10 / 5) * log(10 / 2)
    assert graph.ask("rain", "mud", method="cea").score == pytest.approx(expected, abs=1e-4)


def test_words_that_keep_together_are_one_phrase(build_graph):
    others = " ".join(f"There was a thing{number}." for number in range(500))
    graph = build_graph("There were interest rates and loans. " * 10 + others, "There was an interest in loans.")
    answer = graph.ask("steep interest rates", "loans", method="pmi")
    assert ([len(phrase.split()) for phrase in answer.searched[0]], answer.count) == ([1, 2], 10)


@pytest.mark.parametrize(
    ("cause", "effect", "options", "count", "c_score", "verdict"),
    [
        ("explosion", "injury", {}, 3, 3 / 2, "yes"),
        ("injury", "explosion", {}, 2, 2 / 3, "unknown"),
        ("gas explosions", "injuries", {}, 1, 1 / 0.5, "yes"),
        ("a storm or an explosion", "injuries", {}, 4, 4 / 2, "yes"),
        ("explosion", "injury", {"since": 2024}, 2, 2 / 0.5, "yes"),
        ("explosion", "injury", {"thresholds": (3, 1.5)}, 3, 3 / 2, "yes"),
        ("explosion", "injury", {"thresholds": (4, 1.5)}, 3, 3 / 2, "unknown"),
        ("explosion", "injury", {"thresholds": (3, 1.6)}, 3, 3 / 2, "unknown"),
        ("helmets", "injuries", {}, 0, 0, "unknown"),
    ],
)
def test_dcc_counts_keyword_hits_each_way(stated, cause, effect, options, count, c_score, verdict):
    answer = stated.ask(cause, effect, method="dcc", **options)
    assert (answer.score, answer.count, len(answer.evidence)) == (count, count, count)
    assert (answer.c_score, answer.verdict) == (pytest.approx(c_score, abs=1e-4), verdict)


def test_dcc_embed_counts_the_hits_of_each_sides_nearest_phrases(build_graph):
    # Three topics of eleven words that never mix, so a word's ten nearest are the rest of its topic.
    topics = [
        "rain downpour storm drizzle cloud thunder hail sleet monsoon gale mist",
        "damage loss ruin wreckage harm rubble debris breakage crack dent rot",
        "music song violin piano drum flute choir opera tune melody harp",
    ]
    chance = random.Random(0)
    lists = [", ".join(chance.sample(topic.split(), 6)) + "." for _ in range(100) for topic in topics]
    stated = "Rain caused damage.", "The storm caused losses.", "Hail causes damage.", "Music causes damage."
    graph = build_graph("\n\n".join(line.capitalize() for line in lists), *stated)
    assert graph.ask("downpour", "wreckage", method="dcc").count == 0
    answer = graph.ask("downpour", "wreckage", method="dcc-embed")
    assert (answer.count, answer.c_score, answer.verdict) == (3, 3 / 0.5, "yes")
    assert {mention.sentence for mention in answer.evidence} == set(stated[:3])
    assert list(map(len, answer.searched)) == [11, 11]
    assert {"hail", "storm"} <= set(graph.ask("hail storms", "wreckage", method="dcc-embed").searched[0])


@pytest.mark.parametrize(("limits", "rows"), [({}, range(6)), ({"since": 2024}, [1, 2])])
def test_nlm_bert_averages_the_nearest_causal_sentences(stated, monkeypatch, limits, rows):
    monkeypatch.setattr(nlm_bert, "NEIGHBOURS", 3)
    sentences = [STATED[row]["text"] for row in rows]
    claims = embedder().embed(["a blast may cause wounds", "wounds may cause a blast"])
    cosines = claims @ embedder(INT8_FILES).embed([row["text"] for row in STATED[:6]])[list(rows)].T
    forward, reverse = np.sort(cosines)[:, -3:].mean(1)
    answer = stated.ask("a blast", "wounds", method="nlm-bert", **limits)
    assert (answer.score, answer.c_score) == pytest.approx((forward, forward / reverse), abs=5e-3)
    assert [mention.sentence for mention in answer.evidence] == [sentences[row] for row in np.argsort(-cosines[0])[:3]]


def test_nlm_bert_answers_alike_through_an_index(build_graph, monkeypatch):
    things = "frost", "hail", "rust", "dust", "noise", "smoke"
    text = " ".join(f"The {cause} caused {effect}." for cause in things for effect in ("delays", "losses", "fear"))
    graph = build_graph({"text": text, "date": "2020-01-01"}, {"text": "The fog caused delays.", "date": "2024-01-01"})
    monkeypatch.setattr(index, "EXACT_UP_TO", 0)
    indexed = graph.ask("ice", "lateness", method="nlm-bert")
    assert [mention.cause.text for mention in graph.ask("ice", "lateness", method="nlm-bert", since=2024).evidence] in (
        ["fog"],
        ["The fog"],
    )
    (stored,) = graph.location.folder.glob(f"*/cache-causal-sentences/{index.INDEX}")
    stored.unlink()
    assert graph.ask("ice", "lateness", method="nlm-bert") == indexed


def test_bags_are_found_by_their_terms_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(bags, "BAGS_AT_ONCE", 7)
    chance = random.Random(0)
    given = [chance.choices("abcdefghij", k=chance.randrange(5)) for _ in range(60)]
    bags.write_bags(tmp_path, given)
    stored = bags.Bags(tmp_path)
    for term in "abcdefghijz":
        assert stored.holding(term).tolist() == [number for number, bag in enumerate(given) if term in bag]


@pytest.mark.parametrize("method", METHODS)
def test_a_method_follows_updates_and_answers_on_an_empty_graph(build_graph, tmp_path, method):
    graph = build_graph("The committee met on Tuesday in the town hall.")
    assert graph.ask("drought", "famine", method=method).verdict == "unknown"
    (tmp_path / "new.txt").write_text("Drought causes famine.")
    graph.build(tmp_path / "new.txt")
    assert graph.ask("Could drought cause famine?", method=method).count == 1
    assert graph.ask("the", "it", method=method).verdict == "unknown"
    graph.remove("d0", tmp_path / "new.txt")
    assert graph.ask("drought", "famine", method=method).count == 0


def test_evaluate_searches_both_thresholds(cli, stated, tmp_path):
    # Count and c-score are (3, 1.5) for the causal pair, and (1, 1), (2, 0.67) and (5, 1) for the others.
    rows = ["explosion,injury,1", "storm,injury,0", "injury,explosion,0", "injury or explosion,injury or explosion,0"]
    (tmp_path / "pairs.csv").write_text("cause,effect,label\n" + "\n".join(rows))
    (row,) = stated.evaluate(tmp_path / "pairs.csv", method="dcc")
    assert (row.best_accuracy, row.accuracy_threshold, row.accuracy_c_threshold) == (1, 3, 1.5)
    assert (row.auc, row.precision) == pytest.approx((2 / 3, 1 / 3), abs=1e-3)
    assert stated.evaluate(tmp_path / "pairs.csv", method="pmi")[0].accuracy_c_threshold is None
    run = cli("evaluate", tmp_path / "pairs.csv", "--method", "dcc", "-g", stated.location.folder)
    assert "1.000 at 3 and 1.5" in run.stdout


def test_the_command_line_shows_scores_thresholds_and_evidence(cli, stated, tmp_path):
    graph = "-g", stated.location.folder
    shown = cli("ask", "explosion", "injury", "--method", "dcc", "--threshold", 2, "--threshold", 1.2, *graph).stdout
    assert "count 3 (threshold 2), c-score 1.5 (threshold 1.2)" in shown
    assert "[Explosions] cause {injuries}" in shown
    (tmp_path / "pairs.csv").write_text("cause,effect\nexplosion,injury\n")
    (answer,) = cli("ask", "--pairs", tmp_path / "pairs.csv", "--method", "pmi", "--json", *graph).records
    assert {"cause", "effect", "verdict", "score", "count", "c_score", "evidence", "against", "paths"} <= set(answer)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"method": "bm25"}, "choose one of pmi"),
        ({"method": "dcc", "thresholds": [1]}, "one for c-score"),
        ({"thresholds": [1]}, "--method"),
        ({"method": "pmi", "where": ["colour=red"]}, "No document has a field"),
    ],
)
def test_a_wrong_call_is_refused(stated, options, advice):
    with pytest.raises(UsageError, match=advice):
        stated.ask("explosion", "injury", **options)


def test_a_server_and_a_missing_extra_are_refused(stated, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as own, pytest.raises(UsageError, match="folder"):
        CausalGraph(f"bolt://127.0.0.1:{own.getsockname()[1]}").ask("explosion", "injury", method="dcc")
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(KnockonError, match=r"pip install \"\.\[papers\]\""):
        stated.ask("explosion", "injury", method="dcc-embed")


def test_an_ordinary_build_and_ask_load_and_make_none_of_this(tmp_path):
    (tmp_path / "note.txt").write_text("Drought causes famine.")
    code = """
import sys
from knockon.api.cli import app
for arguments in (["build", "note.txt"], ["ask", "drought", "famine"]):
    app([*arguments, "-g", "graph"], standalone_mode=False)
print([name for name in sys.modules if any(part in name for part in (".methods", "causal_bert", "gensim", "torch"))
       and name.startswith(("knockon", "gensim", "torch"))])
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]"
    assert not list(tmp_path.glob("graph/*/cache-*"))
