"""What Vensim and XMILE share: a variable for each node, whose equation is the weighted sum of its causes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from knockon.planning.causal_map import Arrow, CausalMap, listing
from knockon.planning.drawing.layout import Box, layout
from knockon.planning.feedback import without_cycles
from knockon.planning.formats.format import described, one_line, unquoted

RESERVED = (
    "time",
    "initial time",
    "final time",
    "time step",
    "saveper",
    "dt",
    "starttime",
    "stoptime",
    "pi",
    "inf",
    "nan",
)
MARGIN = 40


@dataclass(frozen=True)
class Variable:
    name: str
    equation: str
    comment: str
    x: int
    y: int
    box: Box


def variables(chart: CausalMap) -> Iterator[Variable]:
    boxes = layout(chart).boxes
    for node in chart.nodes:
        causes, box = [arrow for arrow in chart.arrows if arrow.effect == node.name], boxes[node.name]
        equation = " ".join(map(_term, causes)).removeprefix("+ ") or "0"
        comment = one_line(" ".join(line for arrow in causes for line in described(arrow)))
        yield Variable(node.name, equation, comment, round(box.x) + MARGIN, round(box.y) + MARGIN, box)


def _term(arrow: Arrow) -> str:
    return f'{"-" if arrow.sign < 0 else "+"} {abs(arrow.sign) * max(arrow.weight, 0.0001):g} * "{arrow.cause}"'


def spelling(name: str) -> str:
    """A full stop would part a module's name from a variable's."""
    return unquoted(name).replace(".", "\u2024")


def identity(name: str) -> str:
    return re.sub(r"[\s_]+", " ", name).strip().casefold()


def caveats(chart: CausalMap) -> list[str]:
    closing = [arrow.label for arrow in without_cycles(chart.arrows)[1]]
    unsigned = [arrow.label for arrow in chart.arrows if not arrow.sign]
    return [
        *listing("It opens as a diagram, but runs only once a stock is put in the loops that these close", closing),
        *listing("Unsigned, so drawn with no polarity and given 0 in the equations", unsigned),
    ]
