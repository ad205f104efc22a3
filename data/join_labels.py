"""Join the labels kept here with their sentences, as files for `knockon train` and the benchmarks.

python data/join_labels.py DATA OUTPUT
"""

import json
import sys
from pathlib import Path

import pyarrow as pa
from corpus_texts import texts


def labelled(path, data):
    with pa.input_stream(path) as stream:
        rows = map(json.loads, stream.read().splitlines())
    for number, row in enumerate(rows):
        text = row.get("text") or texts(data, row["source"])[row["document"]][row["start"] : row["end"]]
        mentions = [
            {part: {"start": edges[at], "end": edges[at + 1]} for part, at in (("cause", 0), ("cue", 2), ("effect", 4))}
            | {"relation": relation, "stance": stance}
            for *edges, relation, stance in row["mentions"]
        ]
        yield {"id": str(number), "text": text, "stratum": row.get("stratum"), "mentions": mentions}


def semeval(data):
    """Every causal row and half of the others, which is all that its head needs."""
    rows = map(json.loads, (data / "marked/semeval2010.train.jsonl").read_bytes().splitlines())
    return (row for number, row in enumerate(rows) if row["label"] != "other" or number % 2 == 0)


if __name__ == "__main__":
    data, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    sets = {path.name.partition(".")[0]: labelled(path, data) for path in Path(__file__).parent.glob("mentions/*")}
    for name, rows in (sets | {"semeval": semeval(data)}).items():
        (output / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
