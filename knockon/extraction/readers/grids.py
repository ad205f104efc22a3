"""A table file as numbered rows of cells, before any of them is known to be the header."""

import csv
import datetime
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from knockon.extraction.readers.limits import LARGEST_DOCUMENT, check_size
from knockon.extraction.readers.streams import open_office_file

Grid = Iterator[tuple[int, list[str]]]

ONE_COLUMN = "\x1f"  # a separator that no file has
SEPARATORS = (",", ", ", ";", "; ", "\t", "|", ONE_COLUMN)

_EXCEL_ESCAPED_RETURN = re.compile(r"(?:_x000D_|\r)\n?")


def separated_grid(lines: Iterable[str], separator: str) -> Grid:
    """Rows that are not empty. A row with a stray quote is read as one literal line, so it swallows no others."""
    csv.field_size_limit(LARGEST_DOCUMENT)
    numbered = enumerate(lines, 1)
    taken: list[tuple[int, str]] = []
    returned: deque[tuple[int, str]] = deque()

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else next(numbered, None):
            taken.append(line)
            yield line[1] + "\n"

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator[0], skipinitialspace=len(separator) > 1, strict=True):
                number = taken[0][0]
                taken.clear()
                if any(map(str.strip, cells)):
                    yield number, cells
            return
        except csv.Error:
            number, line = taken[0]
            check_size(len(line), LARGEST_DOCUMENT, f"Line {number}")
            returned.extendleft(reversed(taken[1:]))
            taken.clear()
            yield number, [_unquoted(cell) for cell in line.split(separator[0])]


def sheet_grids(path: Path) -> list[Grid]:
    """The visible sheets of a workbook, with formulas as their last values."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
        workbook = openpyxl.load_workbook(open_office_file(path), read_only=True, data_only=True)
    return [_sheet_grid(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def as_text(value: object) -> str:
    """A typed cell or field as it would be written in a CSV file. Lists and objects have no such form."""
    match value:
        case str():
            return value
        case None | list() | dict():
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if value != value else str(int(value) if value.is_integer() else value)
        case bytes():
            return value.decode(errors="replace")
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def _sheet_grid(sheet: Any) -> Grid:
    sheet.reset_dimensions()  # some programs declare every sheet as one cell, or as a million rows
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_EXCEL_ESCAPED_RETURN.sub("\n", as_text(value)) for value in values]
        if any(map(str.strip, cells)):
            yield number, cells


def _unquoted(cell: str) -> str:
    bare = cell.strip()
    return bare[1:-1] if len(bare) > 1 and bare[0] == bare[-1] == '"' else cell
