"""Train the second look on model-labelled citations, and on the match check's model-written near misses.

python data/fit_second_look.py DATA
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
from corpus_texts import texts
from fit_matching import fitted, written_groups
from sklearn.metrics import roc_auc_score

from knockon.ontology.concepts import meaning
from knockon.scoring import networks
from knockon.scoring.second_look import features_in_context
from knockon.scoring.vectors import vectors_of

SIDES = ("cause", "effect")
PENALTY = 2  # on the weights; with less, a sibling passes whenever the other side fits


def cited(data):
    """For each side of each question: its concept, those found, their sentences, the other side's cosine, labels."""
    with gzip.open(Path(__file__).parent / "matches/citations.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            parts = {
                part: [texts(data, one["source"])[one["document"]][slice(*one[part])] for one in row["found"]]
                for part in (*SIDES, "sentence")
            }
            read = {side: [meaning(phrase) for phrase in (row[side], *parts[side])] for side in SIDES}
            names = {side: [one.name for one in read[side]] for side in SIDES}
            cosines = {side: vectors_of(names[side][1:]) @ vectors_of(names[side][:1])[0] for side in SIDES}
            asked, *trends = np.prod([[one.trend or 1 for one in read[side]] for side in SIDES], 0)
            # Where the sign would be read wrongly, the less alike side is taken for an opposite, which must not pass.
            misread = np.array([one["agrees"] * one["relation"] for one in row["found"]]) * trends * asked < 0
            for side, other in (SIDES, SIDES[::-1]):
                fits = np.array([side in one["fits"] for one in row["found"]])
                labels = fits & ~(misread & (cosines[side] < cosines[other]))
                yield names[side][0], names[side][1:], parts["sentence"], cosines[other], labels


def near_misses():
    """Each as if it were the whole sentence, and the other side fitted exactly."""
    for asked, yes, no in written_groups():
        yield asked, yes + no, yes + no, np.ones(len(yes + no)), [True] * len(yes) + [False] * len(no)


if __name__ == "__main__":
    groups = [*cited(Path(sys.argv[1])), *near_misses()]
    inputs = np.vstack(
        [
            features_in_context(asked, vectors_of([asked])[0], found, vectors_of(found), sentences, other_side)
            for asked, found, sentences, other_side, _ in groups
        ]
    )
    labels = np.concatenate([group[-1] for group in groups])
    held = np.concatenate([[number // 2 % 5 == 0] * len(group[-1]) for number, group in enumerate(groups)])
    networks.save("second_look", fitted(inputs[~held], labels[~held], PENALTY))
    print(f"AUC {roc_auc_score(labels[held], networks.forward('second_look', inputs[held])[:, 0]):.3f}")
    networks.save("second_look", fitted(inputs, labels, PENALTY))
