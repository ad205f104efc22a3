"""Tables 4 and 5 of Causal-BERT (Khetan et al. 2020).

MARKED holds NAME.train.jsonl and NAME.test.jsonl for each set. Models and finished cells are kept in the folder
RESULTS, so a stopped run goes on from its last finished epoch.
"""

import argparse
import json
import random
from pathlib import Path

from sklearn.metrics import f1_score

from knockon.api.cli.output import progress_bar
from knockon.extraction import causal_bert
from knockon.extraction.marked import read_marked
from knockon.extraction.training.causal_bert import train
from knockon.ontology.hashing import short_hash

SETS = ("semeval2007", "semeval2010", "ade")
END = 50  # letters at the start or end of a sentence, by which a trimmed copy is known
LEAST_READ = 6000  # rows: a small set gets more epochs, since a few dozen steps teach a new head little


def read(name, split):
    """The paper's labels have no direction, and F1 here ignores it, so a row only they call causal may take either."""
    lines = (options.marked / f"{name}.{split}.jsonl").read_text("utf-8").split("\n")
    rows = [json.loads(line) for line in lines if line]
    return [row | {"label": "e2->e1"} if row.get("paper_causal") and row["label"] == "other" else row for row in rows]


def wording(row):
    return "".join(filter(str.isalnum, row["text"].lower()))


def for_tuning(name):
    """A set's training rows, less the sentences of its test set."""
    seen = set(map(wording, read(name, "test")))
    return [row for row in read(name, "train") if wording(row) not in seen]


def for_pretraining(name):
    """One masked model serves every target, so it may see no test sentence, not even trimmed as another set has it."""
    seen = {wording(row) for test in SETS for row in read(test, "test")}
    ends = {end for text in seen for end in (text[:END], text[-END:])}

    def is_seen(text):
        return text in seen or any(text[at : at + END] in ends for at in range(len(text) - END + 1))

    return [row for row in read(name, "train") if not is_seen(wording(row))]


def some(rows):
    return random.Random(0).sample(rows, min(options.rows, len(rows))) if options.rows else rows


def written(name, rows):
    (results / name).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return results / name


def trained(name, architecture, rows, base=None):
    if not (results / name / causal_bert.NETWORK).exists():
        files, encoder = [written(f"{name}.jsonl", some(rows))], None if base else options.encoder
        epochs = max(options.epochs, 0 if options.rows else LEAST_READ // len(rows))
        with progress_bar() as progress:
            train(files, results / name, architecture, base, encoder, epochs, options.rate, None, progress)
    return results / name


def cell(target, architecture, pretraining=None):
    name = "-".join(filter(None, (target, architecture, pretraining)))
    kept, rows = results / f"{name}.predicted.jsonl", some(read(target, "test"))
    if not kept.exists():
        base = pretraining and trained(f"{pretraining}-masked", "masked-event", for_pretraining(pretraining))
        model = trained(name, architecture, for_tuning(target), base)
        found = causal_bert.classify(list(read_marked(written(f"{target}.test.jsonl", rows))), model)
        written("unfinished", map(vars, found)).replace(kept)
    return figures(rows, [json.loads(line)["label"] != "other" for line in kept.read_text("utf-8").splitlines()])


def figures(rows, said):
    causal = [row["label"] != "other" for row in rows]
    return " / ".join(f"{f1_score(causal, said, average=kind, zero_division=0):.3f}" for kind in ("binary", "weighted"))


def table(title, rows):
    print(f"\n| {title} | {' | '.join(options.sets)} |\n" + "|---" * (1 + len(options.sets)) + "|")
    for name, cells in rows:
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def table_4():
    for architecture in ("c-bert", "event-aware"):
        yield architecture, [cell(target, architecture) for target in options.sets]
    yield "masked-event, then event-aware", [cell(target, "event-aware", target) for target in options.sets]
    if "ade" in options.sets:
        rows = some(read("ade", "test"))
        guess = figures(rows, [set(row["types"].split(",")) == {"drug", "effect"} for row in rows])
        yield "causal whenever a drug meets an effect", [guess if name == "ade" else "" for name in options.sets]


def table_5():
    for source in options.sets:
        yield source, [cell(target, "event-aware", source) for target in options.sets]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("marked", metavar="MARKED", type=Path)
    parser.add_argument("results", metavar="RESULTS", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/paraphrase-MiniLM-L3-v2")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--rate", type=float, default=1e-4)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--only", choices=("c-bert", "event-aware"), help="one row of table 4, and nothing else")
    parser.add_argument("--rows", type=int, help="a sample of each file, to try the script")
    options = parser.parse_args()
    recipe = short_hash(options.marked.resolve(), options.encoder, options.epochs, options.rate, options.rows)
    results = options.results / f"{Path(options.encoder).name}-{recipe}"
    results.mkdir(parents=True, exist_ok=True)
    print(f"Causal-class F1 / weighted F1 with {options.encoder}, {options.epochs}+ epochs at rate {options.rate:g}")
    if options.only:
        table("model", [(options.only, [cell(target, options.only) for target in options.sets])])
    else:
        table("model", table_4())
        table("masked pretraining on", table_5())
