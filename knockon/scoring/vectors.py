"""Vectors of the words and names in questions, remembered since the same ones keep coming."""

import threading
from collections.abc import Sequence

import numpy as np

from knockon.extraction.embedder import embedder
from knockon.scoring.networks import Floats

REMEMBERED = 20_000
_known: dict[str, Floats] = {}
_lock = threading.Lock()


def vectors_of(names: Sequence[str]) -> Floats:
    found = {name: vector for name in names if (vector := _known.get(name)) is not None}
    if new := [name for name in dict.fromkeys(names) if name not in found]:
        found |= zip(new, embedder().embed(new), strict=True)
        with _lock:
            if len(_known) > REMEMBERED:
                _known.clear()
            _known.update(found)
    return np.stack([found[name] for name in names])
