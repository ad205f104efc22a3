"""What the corpus that knockon was built on suggests of any two concepts, whatever the graph at hand says.

One network gives each concept a vector as a cause and one as an effect, for each of four questions. It ranks
answers and checks thin evidence; it never makes a yes.
"""

from typing import NamedTuple

import numpy as np

from knockon.scoring.networks import Floats, forward

WIDTHS = (128, 32, 48, 32)  # of the vectors, for each field of Prior


class Prior(NamedTuple):
    """Log odds."""

    linked: float  # these two, against a cause and an effect paired by chance
    direction: float  # the first causes the second, against the reverse
    same_sign: float  # they move together, against apart
    causal: float  # they are linked, against only standing near each other


def roles(vector: Floats) -> Floats:
    """A concept's vectors as a cause, and as an effect."""
    return forward("prior", vector).reshape(2, -1)


def prior(first: Floats, second: Floats) -> Prior:
    """From the `roles` of two concepts."""
    starts = np.cumsum((0, *WIDTHS[:-1]))
    linked, direction, same_sign, causal = np.add.reduceat(first[0] * second[1], starts).tolist()
    return Prior(linked, direction - float(np.add.reduceat(second[0] * first[1], starts)[1]), same_sign, causal)
