"""Train the match check on model-labelled pairs of concepts.

python data/fit_matching.py DATA
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
from corpus_texts import texts
from sklearn.metrics import precision_recall_curve, roc_auc_score
from sklearn.neural_network import MLPClassifier

from knockon.extraction.embedder import DIMENSIONS
from knockon.ontology.concepts import meaning
from knockon.scoring import networks
from knockon.scoring.matching import features
from knockon.scoring.vectors import vectors_of

ADDED_SCALE = 3  # of the vector's part, against standardised features; it sets how freely that part is fitted


def written_groups():
    for line in (Path(__file__).parent / "matches/written.txt").read_text("utf-8").splitlines():
        (asked,), yes, no = ([meaning(phrase).name for phrase in cell.split(";")] for cell in line.split("|"))
        yield asked, yes, [other for other in no if other != asked]  # "end of the war" is war, with a trend


def examples(data):
    def name(place):
        source, rest = place.split("|", 1)
        document, start, end = rest.rsplit("|", 2)
        return meaning(texts(data, source)[document][int(start) : int(end)]).name

    with gzip.open(Path(__file__).parent / "matches/labels.jsonl.gz") as lines:
        rows = list(map(json.loads, lines))
    groups = [[name(place) for place in (row["asked"], *row["yes"], *row["no"])] for row in rows]
    for asked, yes, no in written_groups():
        groups.append([asked, *yes, *no])
        rows.append({"yes": yes, "no": no})
    names = sorted({name for group in groups for name in group})
    vector = dict(zip(names, vectors_of(names), strict=True))
    inputs = [
        features(asked, vector[asked], found, np.stack([vector[one] for one in found])) for asked, *found in groups
    ]
    labels = [label for row in rows for label in [1] * len(row["yes"]) + [0] * len(row["no"])]
    return np.vstack(inputs), np.array(labels), np.repeat(np.arange(len(rows)), list(map(len, inputs)))


def fitted(inputs, labels, penalty=0.15):
    """The layers of the network, with the scaling of its inputs folded into the first."""
    mean, spread = inputs.mean(0), inputs.std(0) + 1e-6
    spread[-DIMENSIONS:] = 1 / ADDED_SCALE
    model = MLPClassifier((64,), alpha=penalty, max_iter=30, learning_rate_init=2e-3, random_state=0)
    model.fit((inputs - mean) / spread, labels)
    first = model.coefs_[0] / spread[:, None]
    return [(first, model.intercepts_[0] - mean @ first), (model.coefs_[1], model.intercepts_[1])]


if __name__ == "__main__":
    inputs, labels, groups = examples(Path(sys.argv[1]))
    held = groups % 5 == 0
    networks.save("matching", fitted(inputs[~held], labels[~held]))
    for name, scores in (("cosine", inputs[held, 0]), ("check", networks.forward("matching", inputs[held])[:, 0])):
        precision, recall, _ = precision_recall_curve(labels[held], scores)
        auc, found = roc_auc_score(labels[held], scores), recall[precision >= 0.8].max()
        print(f"{name}: AUC {auc:.3f}, recall at 80% precision {found:.3f}")
    networks.save("matching", fitted(inputs, labels))
