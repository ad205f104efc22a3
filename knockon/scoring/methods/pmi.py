"""Method 1: the mean pointwise mutual information of the cause's phrases with the effect's."""

import math
from functools import partial

from knockon.ontology.progress import Progress
from knockon.scoring.methods.cooccurrence import Counts
from knockon.scoring.methods.method import Finder, Scope

THRESHOLDS = {"PMI": 0.0}


def finder(scope: Scope, progress: Progress) -> Finder:
    counts = Counts(scope, progress)
    return partial(counts.mean, partial(pmi, counts))


def pmi(counts: Counts, x: str, y: str, together: int) -> float:
    if not together:  # in place of minus infinity, a floor that no two phrases which meet can go under
        return -math.log(counts.documents)
    return math.log(together * counts.documents / (counts.alone(x) * counts.alone(y)))
