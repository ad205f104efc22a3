"""Every automatic figure of the extractor.

python benchmarks/extractor.py DATA SCORE_MENTIONS.py [--spacy PYTHON]

DATA holds corpus/, mentions/ and marked/. PYTHON is an interpreter that has spaCy and en_core_web_sm.
"""

import argparse
import json
import os
import random
import runpy
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa

from knockon import CausalGraph
from knockon.api.cli.options import SKIPPED_INPUT
from knockon.ontology.records import Mention

SPACY = """
import json, sys, spacy
parser = spacy.load("en_core_web_sm", exclude=["ner"])
paragraphs = (part for line in open(sys.argv[1]) for part in json.loads(line)["text"].split("\\n") if part.strip())
for _ in parser.pipe(paragraphs, n_process=int(sys.argv[2]), batch_size=128):
    pass
"""


def rows(path):
    with pa.input_stream(path) as stream:
        return [json.loads(line) for line in stream.read().splitlines()]


def running_text(data, words, path):
    """Random documents, in equal shares from each corpus file, none longer than a few pages."""
    files, sample = sorted((data / "corpus").glob("*.zst")), []
    for file in files:
        documents, wanted = rows(file), words / len(files)
        random.Random(0).shuffle(documents)
        while wanted > 0:
            text = documents.pop()["text"][:20_000]
            sample.append({"id": len(sample), "text": text})
            wanted -= len(text.split())
    path.write_text("".join(json.dumps(row) + "\n" for row in sample))
    return sum(len(row["text"].split()) for row in sample)


def seconds(*command, output=subprocess.DEVNULL):
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), stdout=output, env=os.environ | {"OMP_NUM_THREADS": "1"})
    if done.returncode != SKIPPED_INPUT:
        done.check_returncode()
    return time.perf_counter() - start


def marked_f1(path):
    pairs = list(zip(rows(path), CausalGraph.classify(path), strict=True))
    right = sum(row["label"] == found.label != "other" for row, found in pairs)
    return 2 * right / sum((row["label"] != "other") + (found.label != "other") for row, found in pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer")
    parser.add_argument("--spacy")
    parser.add_argument("--words", type=int, default=400_000)
    given = parser.parse_args()
    score = runpy.run_path(given.scorer)["score"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds(sys.executable, Path(__file__).parents[1] / "data/join_labels.py", given.data, folder)
        for path in (given.data / "mentions/dev.jsonl", folder / "thin_strata.jsonl", folder / "running_text.jsonl"):
            read = [asdict(one) for one in CausalGraph.extract(path, thorough=True) if isinstance(one, Mention)]
            print(path.stem, score(rows(path), read))
        print(f"classify, causal F1: {marked_f1(given.data / 'marked/semeval2010.test.jsonl'):.3f}")

        text = folder / "sample.jsonl"
        words = running_text(given.data, given.words, text)
        speeds, found = {}, {}
        for mode, options in (("default", []), ("thorough", ["--thorough"])):
            with (folder / mode).open("w") as output:
                command = sys.executable, "-m", "knockon", "extract", text, "--json", *options
                speeds[mode] = words / seconds(*command, output=output)
            found[mode] = {row["id"] for row in rows(folder / mode)}
        print(f"the gate keeps {len(found['default'] & found['thorough']) / len(found['thorough']):.3f}")
        if given.spacy:
            speeds["spaCy"] = words / seconds(given.spacy, "-c", SPACY, text, os.cpu_count())
        print(
            f"words a second, start-up included, on {words:,}:", {name: round(speed) for name, speed in speeds.items()}
        )


if __name__ == "__main__":
    main()
