"""A table with a row for each arrow."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from knockon.planning.causal_map import Arrow, CausalMap
from knockon.planning.formats.drawn import Drawn
from knockon.planning.formats.format import Format, from_inert, inert

_SHAPE = (
    ["cause|from|source|x", "effect|to|target|y"],
    ["sign|polarity", "weight", "type|relation", "evidence", "contested"],
)


class _Echo:
    """Makes `writerow` return its line."""

    write = staticmethod(str)


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    writer = csv.writer(_Echo())
    return (writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in row]) for row in rows)


def write(chart: CausalMap) -> Iterator[str]:
    yield from csv_lines([Arrow("", "", 0).row()])
    yield from csv_lines(arrow.row().values() for arrow in chart.arrows)


def read(path: Path) -> Iterator[Drawn]:
    from knockon.extraction.readers import read_table

    for row in read_table(path, *_SHAPE, headerless=True):
        cause, effect, note = (from_inert(row.cells[name]) for name in ("cause", "effect", "evidence"))
        sign, weight, label, contested = (row.cells[name] for name in ("sign", "weight", "type", "contested"))
        yield Drawn(cause, effect, from_inert(sign), weight, note, label, contested, row.line)


FORMAT = Format("csv", (".csv",), "text/csv", write, streams=True, lone_nodes=False)
