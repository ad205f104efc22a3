"""Print how often a phrase's trend is read as its label says, and how fast.

    python benchmarks/trends.py sets/train.jsonl           # the test spans; data/join_labels.py writes the file
    python benchmarks/trends.py DATA/mentions/dev.jsonl    # the spans to change the rules by

With `--draw SEED` it prints a sample to label instead, leaving out the spans already labelled.
"""

import argparse
import csv
import json
import random
import re
import time
from pathlib import Path

from knockon.ontology.concepts import meaning

FOLDER = Path(__file__).parent.parent / "data" / "trends"
SAMPLE_SIZE = 300

Place = tuple[str, int, int]  # sentence id, start, end


def read_spans(path: Path) -> dict[Place, str]:
    sentences = map(json.loads, path.read_text("utf-8").splitlines())
    return {
        (sentence["id"], span["start"], span["end"]): sentence["text"][span["start"] : span["end"]]
        for sentence in sentences
        for mention in sentence["mentions"]
        for span in (mention["cause"], mention["effect"])
    }


def read_labels() -> dict[Place, int]:
    rows = (row for path in sorted(FOLDER.glob("*.csv")) for row in csv.DictReader(path.read_text().splitlines()))
    return {(row["id"], int(row["start"]), int(row["end"])): int(row["trend"]) for row in rows}


def draw(spans: dict[Place, str], seed: int) -> list[Place]:
    """Half among spans with a word of direction, half among all the rest."""
    lines = (FOLDER / "direction_words.txt").read_text().splitlines()
    starts = [word.replace("$", r"\b") for line in lines if not line.startswith("#") for word in line.split()]
    directed = re.compile(rf"\b({'|'.join(starts)})", re.IGNORECASE)
    chance = random.Random(seed)
    unlabelled = sorted(spans.keys() - read_labels().keys())
    first = chance.sample([place for place in unlabelled if directed.search(spans[place])], SAMPLE_SIZE // 2)
    return first + chance.sample([place for place in unlabelled if place not in first], SAMPLE_SIZE // 2)


def report(spans: dict[Place, str]) -> None:
    labels = {place: trend for place, trend in read_labels().items() if place in spans}
    right = {place: meaning(spans[place]).trend == trend for place, trend in labels.items()}
    for title, wanted in [("all", (-1, 0, 1)), ("up", (1,)), ("down", (-1,)), ("no trend", (0,))]:
        marks = [right[place] for place, trend in labels.items() if trend in wanted]
        print(f"{title:9}{sum(marks):4} of {len(marks):3} right  {sum(marks) / len(marks):.1%}")
    phrases = list(spans.values()) * 20
    started = time.process_time()
    for phrase in phrases:
        meaning(phrase)
    print(f"{len(phrases) / (time.process_time() - started):,.0f} phrases a second, once their words have been seen")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mentions", type=Path)
    parser.add_argument("--draw", type=int, metavar="SEED")
    arguments = parser.parse_args()
    spans = read_spans(arguments.mentions)
    if arguments.draw is None:
        report(spans)
    else:
        for place in draw(spans, arguments.draw):
            print(*place, spans[place], sep="\t")


if __name__ == "__main__":
    main()
