"""Where each arrow's badge goes: on its own line, near the head, clear of all else."""

from collections.abc import Mapping

import numpy as np

from knockon.planning.drawing.columns import Ends
from knockon.planning.drawing.layout import HEAD, Box, Curve, Layout

HEIGHT = 16
_T = np.linspace(0, 1, 25)[:, None]
_BLEND = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
ON_BOX, ON_BADGE, ON_LINE = 1000, 300, 12  # what it costs to cover each
CROWDED = 150  # arrows; past this a badge lies on some line wherever it goes


def badge_boxes(plan: Layout, widths: Mapping[Ends, float]) -> dict[Ends, Box]:
    points = {pair: _points(curves) for pair, curves in plan.routes.items()}
    if not points:
        return {}
    lines = np.concatenate(list(points.values()))
    owners = np.repeat(np.arange(len(points)), [len(own) for own in points.values()])
    boxes = np.array([(box.x, box.y, box.width + 2 * HEAD, box.height) for box in plan.boxes.values()])
    placed = np.zeros((len(points), 4))
    # Wide badges have the fewest places to go.
    for at, (pair, own) in sorted(enumerate(points.items()), key=lambda item: -widths[item[1][0]]):
        size = np.array([widths[pair], HEIGHT]) + 3
        is_near = (owners != at) & ((lines > own.min(0) - size) & (lines < own.max(0) + size)).all(1)
        crossed = _overlaps(own, size, lines[is_near & (len(points) <= CROWDED)], np.array([4, 4]))
        cost = (
            ON_BOX * _overlaps(own, size, boxes[:, :2], boxes[:, 2:])
            + ON_BADGE * _overlaps(own, size, placed[:, :2], placed[:, 2:])
            + ON_LINE * np.sqrt(crossed)
            + np.abs(np.arange(len(own))[::-1] - 8) / 2
        )
        placed[at] = *own[cost.argmin()], widths[pair], HEIGHT
    return {pair: Box(x, y, widths[pair], HEIGHT) for pair, (x, y, _, _) in zip(points, placed.tolist(), strict=True)}


def _points(curves: list[Curve]) -> np.ndarray:
    return (_BLEND @ np.array(curves)).reshape(-1, 2)


def _overlaps(centres: np.ndarray, size: np.ndarray, others: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return (np.abs(centres[:, None] - others) < (size + sizes) / 2).all(2).sum(1)
