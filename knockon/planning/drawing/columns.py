"""Which column each node stands in, and in what order."""

import random
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

Ends = tuple[str, str]
Columns = list[list[Hashable]]
WIDEST = 6  # columns, unless a chain needs more
SWEEPS = 6
EFFORT = 2500  # strands, over all attempts at an order


def column_numbers(names: Sequence[str], arrows: Sequence[Ends], focus: Sequence[str]) -> dict[str, int]:
    """Arrows point right, except those that close a loop or would stretch the picture. The strongest come first."""
    levels = _levels(names, arrows, focus)
    rightward = [(cause, effect) for cause, effect in arrows if levels[effect] == levels[cause] + 1]
    numbers = dict.fromkeys(names, 0)
    after: dict[str, list[str]] = {name: [] for name in names}
    widest = max(WIDEST, max(levels.values()) - min(levels.values()) + 2)
    for cause, effect in dict.fromkeys([*rightward, *arrows]):
        if pushed := _pushed(numbers, after, cause, effect, widest):
            numbers = pushed
            after[cause].append(effect)
    for name in sorted(names, key=lambda name: -numbers[name]):
        if len(after[name]) > sum(name in effects for effects in after.values()):
            numbers[name] = min(numbers[effect] for effect in after[name]) - 1  # beside its effects
    used = sorted(set(numbers.values()))
    return {name: used.index(number) for name, number in numbers.items()}


def _levels(names: Sequence[str], arrows: Sequence[Ends], focus: Sequence[str]) -> dict[str, int]:
    """Steps downstream of the focus, or else of the nodes with no cause; upstream is negative."""
    effects = {effect for _, effect in arrows}
    levels = dict.fromkeys(focus[:1] or [name for name in names if name not in effects] or names[:1], 0)
    while len(levels) < len(names):
        known = dict(levels)
        for outward_only in (True, False):
            for cause, effect in arrows:
                if cause in known and (known[cause] >= 0 or not outward_only):
                    levels.setdefault(effect, known[cause] + 1)
                if effect in known and (known[effect] <= 0 or not outward_only):
                    levels.setdefault(cause, known[effect] - 1)
            if len(levels) > len(known):
                break
    return levels


def _pushed(
    numbers: dict[str, int], after: dict[str, list[str]], cause: str, effect: str, widest: int
) -> dict[str, int] | None:
    """The columns with `effect` to the right of `cause`, if that can be."""
    numbers, waiting = dict(numbers), [(effect, numbers[cause] + 1)]
    while waiting:
        name, least = waiting.pop()
        if numbers[name] < least:
            if name == cause or least >= widest:
                return None
            numbers[name] = least
            waiting += [(following, least + 1) for following in after[name]]
    return numbers


def ordered(columns: Columns, strands: Sequence[tuple[Hashable, Hashable]]) -> Columns:
    """Few crossings, by sweeps that sort each column by its neighbours' rows. A strand joins near columns."""
    number = {item: at for at, column in enumerate(columns) for item in column}
    sides: dict[tuple[Hashable, int], list[Hashable]] = defaultdict(list)
    for one, other in strands:
        sides[one, number[other] - number[one]].append(other)
        sides[other, number[one] - number[other]].append(one)
    shuffler = random.Random(0)
    best, fewest = columns, _crossings(columns, sides)
    for _ in range(max(1, min(30, EFFORT // len(strands)))):
        trial = [list(column) for column in columns]
        for side in [-1, 1] * (SWEEPS // 2):
            rows = _rows(trial)
            for column in trial[::-side]:
                wanted = {
                    item: fmean(rows[other] for other in [*(sides[item, side] or [item]), *sides[item, 0]])
                    for item in column
                }
                column.sort(key=wanted.__getitem__)
                rows |= _rows([column])
            if (crossings := _crossings(trial, sides)) < fewest:
                best, fewest = [list(column) for column in trial], crossings
        if not fewest:
            break
        columns = [shuffler.sample(column, len(column)) for column in columns]
    return best


def _rows(columns: Columns) -> dict[Hashable, float]:
    return {item: (row + 0.5) / len(column) for column in columns for row, item in enumerate(column)}


def _crossings(columns: Columns, sides: dict[tuple[Hashable, int], list[Hashable]]) -> int:
    rows, count = {item: row for column in columns for row, item in enumerate(column)}, 0
    for column in columns:
        arrivals: list[int] = []
        for row in (row for item in column for row in sorted(rows[other] for other in sides[item, 1])):
            count += len(arrivals) - bisect(arrivals, row)
            insort(arrivals, row)
        count += sum(abs(rows[item] - rows[other]) - 1 for item in column for other in sides[item, 0]) // 2
    return count
