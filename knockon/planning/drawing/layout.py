"""Places for a map's boxes and arrows. No two boxes overlap, and no arrow passes through a box."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from knockon.planning.causal_map import CausalMap
from knockon.planning.drawing.columns import Columns, Ends, column_numbers, ordered
from knockon.planning.drawing.text import LINE_HEIGHT, text_width, wrapped

Point = tuple[float, float]
Curve = tuple[Point, Point, Point, Point]  # a cubic Bézier
TEXT_WIDTH, PADDING = 118, 10
PORT = 13  # between two arrows on one side of a box
BOX_GAP, LANE = 20, 12
HEAD = 10  # the length of an arrowhead
PART_GAP, SHELF_WIDTH = 36, 900
RELAXATIONS = 30


@dataclass(frozen=True)
class Box:
    x: float  # of its centre
    y: float
    width: float
    height: float
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    boxes: dict[str, Box]
    routes: dict[Ends, list[Curve]]  # from the cause to the base of the arrowhead, which is level


def layout(chart: CausalMap, gap: float = 80) -> Layout:
    """Parts that no arrow joins are set side by side in rows. `gap` is the least room between columns."""
    arrows = sorted((arrow for arrow in chart.arrows if arrow.cause != arrow.effect), key=lambda arrow: -arrow.weight)
    ends = list(dict.fromkeys(arrow.ends for arrow in arrows))
    focus = [node.name for node in chart.nodes if node.focus]
    parts = [
        _laid_out(names, [pair for pair in ends if pair[0] in names], [name for name in focus if name in names], gap)
        for names in sorted(_parts([node.name for node in chart.nodes], ends), key=len, reverse=True)
    ]
    room = max([SHELF_WIDTH, *(part.width for part in parts)])
    boxes: dict[str, Box] = {}
    routes: dict[Ends, list[Curve]] = {}
    x = y = width = height = 0.0
    for part in parts:
        if x + part.width > room:
            x, y = 0, height + PART_GAP
        boxes |= {name: replace(box, x=box.x + x, y=box.y + y) for name, box in part.boxes.items()}
        routes |= {pair: [_moved(curve, x, y) for curve in curves] for pair, curves in part.routes.items()}
        width, height = max(width, x + part.width), max(height, y + part.height)
        x += part.width + PART_GAP
    return Layout(width, height, boxes, routes)


def _parts(names: Sequence[str], ends: Sequence[Ends]) -> Iterator[list[str]]:
    part = {name: {name} for name in names}
    for cause, effect in ends:
        if part[cause] is not part[effect]:
            part |= dict.fromkeys(joined := part[cause] | part[effect], joined)
    for members in {id(members): members for members in part.values()}.values():
        yield [name for name in names if name in members]


def _laid_out(names: list[str], ends: list[Ends], focus: list[str], gap: float) -> Layout:
    # A long arrow keeps a lane of its own in each column that it passes.
    number: dict[Hashable, int] = {**column_numbers(names, ends, focus)}  # type: ignore[dict-item]
    stops: dict[Ends, list[Hashable]] = {}
    for pair in ends:
        first, last = number[pair[0]], number[pair[1]]
        lanes = {(pair, at): at for at in range(first, last, 1 if last > first else -1)[1:]}
        number.update(lanes)
        stops[pair] = [pair[0], *lanes, pair[1]]
    strands = [strand for items in stops.values() for strand in itertools.pairwise(items)]
    columns: Columns = [[item for item in number if number[item] == at] for at in range(max(number.values()) + 1)]
    columns = ordered(columns, strands) if strands else columns

    sides = Counter((one, number[other] >= number[one]) for pair in strands for one, other in (pair, pair[::-1]))
    boxes = {item: _box(item, max(sides[item, True], sides[item, False])) for item in number}
    ys = _heights(columns, boxes, strands)
    x = right = 0.0
    for at, column in enumerate(columns):
        width = max(boxes[item].width for item in column)
        boxes |= {item: replace(boxes[item], x=x + width / 2, y=ys[item], width=width) for item in column}
        climbs = [abs(ys[one] - ys[other]) for one, other in strands if min(number[one], number[other]) == at]
        room = gap + min(0.4 * max(climbs, default=0), 130)
        right, x = x + width + min(room, 75) * bool(climbs), x + width + room
    height = max(box.y + box.height / 2 for box in boxes.values())
    return Layout(right, height, {name: boxes[name] for name in names}, _routes(stops, boxes))


def _box(item: Hashable, ports: int) -> Box:
    if not isinstance(item, str):
        return Box(0, 0, 0, 0)
    lines = wrapped(item, TEXT_WIDTH if len(item) < 45 else 1.5 * TEXT_WIDTH)
    height = max(len(lines) * LINE_HEIGHT + 16, ports * PORT + 8, 46 * (ports > 1))
    return Box(0, 0, max(map(text_width, lines)) + 2 * PADDING + 4, height, lines)


def _heights(columns: Columns, boxes: dict[Hashable, Box], strands: list) -> dict[Hashable, float]:
    """Each item is drawn toward its neighbours, as far as the others in its column allow."""
    neighbours = defaultdict(list)
    for one, other in strands:
        neighbours[one].append(other)
        neighbours[other].append(one)
    ys: dict[Hashable, float] = dict.fromkeys(boxes, 0.0)
    for column in (columns + columns[::-1]) * RELAXATIONS:
        spaces = [
            (boxes[upper].height + boxes[lower].height) / 2
            + (BOX_GAP if boxes[upper].lines and boxes[lower].lines else LANE)
            for upper, lower in itertools.pairwise(column)
        ]
        offsets = list(itertools.accumulate(spaces, initial=0.0))
        wanted = [fmean(ys[other] for other in neighbours[item] or [item]) for item in column]
        tops = _never_falling([y - offset for y, offset in zip(wanted, offsets, strict=True)])
        ys |= {item: top + offset for item, top, offset in zip(column, tops, offsets, strict=True)}
    top = min(y - boxes[item].height / 2 for item, y in ys.items())
    return {item: y - top for item, y in ys.items()}


def _never_falling(values: list[float]) -> list[float]:
    """The nearest sequence that never falls: neighbours out of order are pooled at their mean."""
    pools: list[tuple[float, int]] = []
    for value in values:
        total, count = value, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            total, count = total + pools[-1][0], count + pools.pop()[1]
        pools.append((total, count))
    return [total / count for total, count in pools for _ in range(count)]


def _routes(stops: dict[Ends, list[Hashable]], boxes: dict[Hashable, Box]) -> dict[Ends, list[Curve]]:
    sides = defaultdict(list)
    for pair, items in stops.items():
        for strand in itertools.pairwise(items):
            for item, other in (strand, strand[::-1]):
                # An arrow within one column leaves by the corner nearest its other end.
                bend = 1e6 / (boxes[other].y - boxes[item].y) if boxes[other].x == boxes[item].x else 0
                side = 1 if boxes[other].x >= boxes[item].x else -1
                sides[item, side].append((bend, boxes[other].y, boxes[pair[0]].x, pair, other))
    ports = {}
    for (item, side), leaving in sides.items():
        box = boxes[item]
        step = min(2 * PORT, (box.height - 2) / len(leaving)) * bool(box.lines)
        for at, (*_, pair, other) in enumerate(sorted(leaving, key=lambda port: port[:3])):
            ports[pair, item, other] = box.x + side * box.width / 2, box.y + step * (at - (len(leaving) - 1) / 2), side
    return {pair: list(_curves(pair, items, ports)) for pair, items in stops.items()}


def _curves(pair: Ends, items: list[Hashable], ports: dict) -> Iterator[Curve]:
    reached = None
    for one, other in itertools.pairwise(items):
        (x, y, side), (end_x, end_y, end_side) = ports[pair, one, other], ports[pair, other, one]
        end_x += end_side * HEAD * (other == items[-1])
        if reached:
            yield reached, reached, (x, y), (x, y)
        reach = 0.45 * abs(end_x - x) if side != end_side else min(45 + 0.15 * abs(end_y - y), 75)
        reached = end_x, end_y
        yield (x, y), (x + side * reach, y), (end_x + end_side * reach, end_y), reached


def _moved(curve: Curve, right: float, down: float) -> Curve:
    return tuple((x + right, y + down) for x, y in curve)  # type: ignore[return-value]
