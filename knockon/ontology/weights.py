"""How much a link's mentions count for, in edges and in answers alike."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Amount = TypeVar("Amount", float, NDArray[np.float64])

HEDGE_DISCOUNT = 0.7  # a mention's strength is its confidence, times this if it is hedged


def weight(support: Amount, denial: Amount) -> Amount:
    """In 0…1. Each argument adds up, over independent sources, the strength of that source's strongest mention."""
    return support / (support + 1) * support / (support + denial + 1e-9)


def c_score(forward: Amount, backward: Amount) -> Amount:
    """The 2019 paper's ratio of the mentions of X→Y to those of Y→X, smoothed."""
    return (forward + 1) / (backward + 1)
