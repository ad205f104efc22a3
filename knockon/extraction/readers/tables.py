"""The one reader of tables as people save them: CSV with any separator, TSV, XLSX."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from knockon.extraction.readers.grids import SEPARATORS, Grid, separated_grid, sheet_grids
from knockon.extraction.readers.limits import Refused
from knockon.extraction.readers.streams import extension, read_lines, refusing_failures

_HEAD_ROWS = 30  # the header is looked for among these
_HEAD_LINES = 300
_LONGEST_NAME = 100
_Head = Sequence[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    line: int  # where the row starts in its file or sheet, from 1
    cells: dict[str, str]
    fault: str = ""  # why the row cannot be used; `read_table` raises this instead


def read_table(
    path: str | Path, wanted: Sequence[str] = (), optional: Sequence[str] = (), headerless: bool = False
) -> Iterator[Row]:
    """The rows below the header, without the empty ones and with their cells stripped. Raises `Unreadable`.

        for row in read_table(path, wanted=["cause|from", "effect|to"], optional=["sign"], headerless=True):
            print(row.line, row.cells["cause"], row.cells["effect"], row.cells["sign"])

        factors = [row.cells["factor"] for row in read_table(path, ["factor|name"], headerless=True)]

    A column is asked for by its names, joined by `|`, and comes back under the first; letter case, spaces and
    punctuation do not count. Every row has all wanted and optional columns ("" where absent), and the other columns
    under their own names. With `headerless`, a file with no such header has the columns in the order asked for.
    """
    path = Path(path)
    asked = {names.partition("|")[0]: [name_key(name) for name in names.split("|")] for names in (*wanted, *optional)}
    needed = list(asked)[: len(wanted)]
    known = {key for keys in asked.values() for key in keys}
    found, missing = False, None
    with refusing_failures(path):
        for head, rest in _grids(path, known, is_list=len(asked) == 1):
            at = _header_position(head, known)
            header = _renamed(head[at][1], asked)
            if absent := [name for name in needed if name not in header]:
                if not headerless or found or (len(needed) > 1 and sum(name in asked for name in header) > 1):
                    missing = missing or missing_column(path, absent[0], head[at][1])
                    continue
                at, header = -1, [*asked, *[""] * (len(head[0][1]) - len(asked))]
            found = True
            for row in _rows(header, chain(head[at + 1 :], rest)):
                if row.fault:
                    raise Refused("bad row", f"Line {row.line} of {path.name}: {row.fault}")
                yield Row(row.line, dict.fromkeys(asked, "") | {name: cell.strip() for name, cell in row.cells.items()})
    if missing and not found:
        raise missing


def read_sheets(path: Path, known: set[str]) -> Iterator[Iterator[Row]]:
    """Each sheet's rows exactly as they are, for a caller that picks columns itself. `known` holds likely name keys."""
    for head, rest in _grids(path, known):
        at = _header_position(head, known)
        yield _rows([name.strip() for name in head[at][1]], chain(head[at + 1 :], rest))


def name_key(name: str) -> str:
    """The same for `Full Text`, `full_text` and `fullText`."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def missing_column(path: Path, name: str, columns: Iterable[str]) -> Refused:
    return Refused("column not found", f"{path.name} has no column named {name!r}; it has {listed(columns)}.")


def listed(columns: Iterable[str]) -> str:
    names = [repr(name.strip()[:40]) for name in columns if name.strip()]
    return ", ".join(names[:30]) + (f" and {len(names) - 30} more" if len(names) > 30 else "")


def _grids(path: Path, known: set[str], is_list: bool = False) -> Iterator[tuple[_Head, Grid]]:
    grids = sheet_grids(path) if extension(path) in (".xlsx", ".xlsm") else [_separated(path, known, is_list)]
    heads = [(head, grid) for grid in grids if (head := list(islice(grid, _HEAD_ROWS)))]
    # A cover sheet is no table where another sheet has a known header.
    return iter([(head, grid) for head, grid in heads if any(_known_names(row, known) for _, row in head)] or heads)


def _separated(path: Path, known: set[str], is_list: bool) -> Grid:
    lines = read_lines(path)
    start = list(islice(lines, _HEAD_LINES))
    if start and re.fullmatch(r'"?sep=."?\W*', start[0], re.IGNORECASE):  # a hint for Excel
        start[0] = ""

    # Any file fits as one column. That wins only over a separator that half the rows lack, or for a list, any row.
    one_column_odds = 0.99 if is_list else 0.5

    def fit(separator: str) -> tuple[int, float, int, int]:
        head = list(islice(separated_grid(start, separator), _HEAD_ROWS))
        if not head:
            return 0, 0, 0, 0
        header = head[_header_position(head, known)][1]
        alike = sum(len(cells) == len(header) for _, cells in head) / len(head)
        padded = sum(name.startswith(" ") for name in header)
        return _known_names(header, known), alike if len(header) > 1 else alike * one_column_odds, len(header), -padded

    return separated_grid(chain(start, lines), max(SEPARATORS, key=fit))


def _known_names(cells: list[str], known: set[str]) -> int:
    return len({name_key(cell) for cell in cells if len(cell) < _LONGEST_NAME} & known)


def _header_position(head: _Head, known: set[str]) -> int:
    """The first row with the most known names, else the first as full as most are: titles above it are less so."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in head]
    usual = max(Counter(filled).items(), key=lambda item: item[::-1])[0]
    first_full = next(at for at, count in enumerate(filled) if count >= usual - (count > 2))
    names = [_known_names(cells, known) for _, cells in head]
    best = names.index(max(names))
    # One known name may be chance: in a title, as in "Source:,Reuters", or in a row of data.
    is_sure = names[best] > 1 or (names[best] == 1 and usual == 1)
    if is_sure:
        return best
    return next((at for at, count in enumerate(names[: first_full + 3]) if count and filled[at] >= usual), first_full)


def _renamed(header: list[str], asked: dict[str, list[str]]) -> list[str]:
    keys, renamed = [name_key(name) for name in header], [name.strip() for name in header]
    for name, aliases in asked.items():
        if alias := next((alias for alias in aliases if alias in keys), None):
            at = keys.index(alias)
            renamed[at], keys[at] = name, ""
    return renamed


def _rows(header: list[str], body: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    names = [f"{name} ({at + 1})" if name and name in header[:at] else name for at, name in enumerate(header)]
    header_keys = [name_key(name) for name in header]
    for line, cells in body:
        if (
            len(header) > 1
            and len(cells[0]) < _LONGEST_NAME
            and name_key(cells[0]) == header_keys[0]
            and [name_key(c) for c in cells] == header_keys
        ):
            continue  # the header again, where files were joined
        if any(map(str.strip, cells[len(names) :])):
            fault = f"It has {len(cells)} cells under {len(names)} columns: put quotes around cells with a separator."
            yield Row(line, {}, fault)
        else:
            yield Row(line, dict(zip(names, chain(cells, [""] * len(names)), strict=False)))
