"""Method 2: cause-effect association, which is PMI weighed by rarity and by each phrase's other partners."""

import math
from functools import partial

from knockon.ontology.progress import Progress
from knockon.scoring.methods.cooccurrence import Counts
from knockon.scoring.methods.method import Finder, Scope
from knockon.scoring.methods.pmi import pmi

THRESHOLDS = {"CEA": 0.0}
EPSILON = 0.01


def finder(scope: Scope, progress: Progress) -> Finder:
    counts = Counts(scope, progress)
    return partial(counts.mean, partial(cea, counts))


def cea(counts: Counts, x: str, y: str, together: int) -> float:
    if not together:
        return 0.0
    total = counts.documents
    u = max(together / (counts.with_best_partner(phrase) - together + EPSILON * total) for phrase in (x, y))
    idf = math.prod(math.log(total / (1 + documents)) for documents in (counts.alone(x), counts.alone(y), together))
    return pmi(counts, x, y, together) * u * idf
