"""Dates as people write them, never with day and month swapped by guess."""

import datetime
import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from knockon.extraction.readers.limits import Refused

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?!\d).*)?)?")
_YEAR_LAST = re.compile(r"(?:[A-Za-z]+,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?![\d:]).*")
_NO_DATE = {
    "",
    "-",
    "--",
    "–",
    "—",
    "?",
    "n/a",
    "#n/a",
    "na",
    "n.d.",
    "nan",
    "nat",
    "none",
    "null",
    "undated",
    "unknown",
}
_EXCEL_EPOCH = datetime.date(1899, 12, 30)

DateReader = Callable[[str], datetime.date | None]


def date_reader(day_first: bool | None, column: Callable[[], Iterable[str]]) -> DateReader:
    """Reads the dates of one column, which is scanned only if a date such as 03/04/2024 needs it.

    The reader raises `ValueError` for what is no date, and `Refused` if the column does not settle the order.
    """

    @cache
    def order_of_column() -> bool | None:
        pairs = {(int(m[1]), int(m[2])) for value in column() if (m := _YEAR_LAST.fullmatch(value.strip()))}
        orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
        return orders.pop() if len(orders) == 1 else None

    @lru_cache(maxsize=4096)
    def read(value: str) -> datetime.date | None:
        value = " ".join(value.split())
        if not (found := _YEAR_LAST.fullmatch(value)):
            return _unambiguous_date(value)
        first, second, year = int(found[1]), int(found[2]), _full_year(found[3])
        if first == second or max(first, second) > 12:
            return datetime.date(year, min(first, second), max(first, second))
        order = order_of_column() if day_first is None else day_first
        if order is None:
            raise Refused("ambiguous date", f"The date {value} can be read two ways: add --day-first or --month-first.")
        return datetime.date(year, second, first) if order else datetime.date(year, first, second)

    return read


def sensible_date(value: str, day_first: bool | None = None) -> datetime.date | None:
    """A date that a file gives about itself, unless it is unclear or a program's placeholder."""
    try:
        date = date_reader(day_first, list)(value)
    except (ValueError, Refused):
        return None
    is_placeholder = date and (date.month, date.day) == (1, 1) and date.year in (1, 1601, 1904, 1970, 1980)
    return None if is_placeholder else date


def _unambiguous_date(value: str) -> datetime.date | None:
    if value.lower() in _NO_DATE:
        return None
    if found := _YEAR_FIRST.fullmatch(value):
        return datetime.date(int(found[1]), int(found[2] or 1), int(found[3] or 1))
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", value):
        return _EXCEL_EPOCH + datetime.timedelta(int(value[:5]))
    if found := re.fullmatch(r"(\d{9,10})(\d{3}|\.\d+)?", value):  # seconds or milliseconds since 1970
        return datetime.datetime.fromtimestamp(int(found[1]), datetime.UTC).date()
    from dateutil import parser

    if len(value) > 60 or not re.search(r"\d{4}|\d\W*[A-Za-z]{3,}\W*\d\d|[A-Za-z]{3,}\W+\d+\W+\d\d", value):
        raise ValueError(value)  # without a year the parser would supply one
    try:
        return parser.parse(value, default=datetime.datetime(1, 1, 1), ignoretz=True).date()
    except OverflowError as error:
        raise ValueError(value) from error


def _full_year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    return datetime.datetime.strptime(digits, "%y").year
