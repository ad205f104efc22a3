"""Which documents a question may draw on."""

import calendar
import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from knockon.ontology.errors import UsageError

Day = datetime.date | str | int | None
Where = Mapping[str, str | Sequence[str]] | Sequence[str] | None
DOCUMENT_FIELDS = ("id", "title", "date", "url", "source", "file")


@dataclass(frozen=True)
class Filters:
    """A document must fit every key of `where`, with any of that key's values. Both are in lower case."""

    since: datetime.date | None = None
    until: datetime.date | None = None
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def __bool__(self) -> bool:
        return self.by_date or bool(self.where)

    @property
    def by_date(self) -> bool:
        return bool(self.since or self.until)

    def check_fields(self, fields: Sequence[str]) -> None:
        """A mistyped key would otherwise look like documents that say nothing."""
        for key, _ in self.where:
            if key not in fields:
                raise UsageError(f"No document has a field {key!r}; they have {', '.join(fields[:30])}.")

    @classmethod
    def of(cls, since: Day = None, until: Day = None, where: Where = None) -> "Filters":
        """From what users type: days, months or years, and a mapping or `KEY=VALUE` strings."""
        filters = cls(_day(since, last=False), _day(until, last=True), _conditions(where or ()))
        if filters.since and filters.until and filters.since > filters.until:
            raise UsageError(f"No date is both since {filters.since} and until {filters.until}; swap the two.")
        return filters


def _day(given: Day, last: bool) -> datetime.date | None:
    """The first or the last day of the period given."""
    if isinstance(given, datetime.date):
        return datetime.date(given.year, given.month, given.day)
    if given is None or given == "":
        return None
    try:
        if found := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", str(given).strip()):
            year, month = int(found[1]), int(found[2] or (12 if last else 1))
            return datetime.date(year, month, int(found[3] or (calendar.monthrange(year, month)[1] if last else 1)))
    except ValueError:
        pass
    raise UsageError(f"{given!r} is not a date; write it like 2024, 2024-03 or 2024-03-31.")


def _conditions(where: Mapping[str, str | Sequence[str]] | Sequence[str]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    if isinstance(where, Mapping):
        pairs = [
            (key, value)
            for key, given in where.items()
            for value in (given if isinstance(given, list | tuple | set) else [given])
        ]
    else:
        pairs = []
        for condition in [where] if isinstance(where, str) else where:
            name, equals, wanted = condition.partition("=")
            if not equals or not name.strip():
                raise UsageError(f"{condition!r} is not a condition; write it like country=Kenya.")
            pairs.append((name, wanted))
    values: dict[str, set[str]] = {}
    for key, value in pairs:
        values.setdefault(key.strip().lower(), set()).add(str(value).strip().lower())
    return tuple((key, tuple(sorted(values[key]))) for key in sorted(values))
