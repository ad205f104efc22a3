"""A fuzzy cognitive map: a square matrix of signed weights, with a row for each cause."""

from collections.abc import Iterator

from knockon.planning.causal_map import CausalMap
from knockon.planning.formats.edge_list import csv_lines
from knockon.planning.formats.format import Format, one_line


def write(chart: CausalMap) -> Iterator[str]:
    names = [node.name for node in chart.nodes]
    cells = {arrow.ends: arrow.sign * max(arrow.weight, 0.0001) for arrow in chart.arrows}
    return csv_lines(
        [["", *names], *([cause, *(cells.get((cause, effect), 0) for effect in names)] for cause in names)]
    )


FORMAT = Format(
    "fcm", (".fcm.csv", ".fcm"), "text/csv", write, signs=(1, -1), contested="unmarked", quotes=False, spelling=one_line
)
