"""Which column of a table, or field of a JSON object, holds the text, the id, the date and so on."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path

from knockon.extraction.readers.limits import Refused
from knockon.extraction.readers.tables import Row, listed, missing_column, name_key

# Name keys, the likeliest first. Text names on one line are equally likely, so two of them are ambiguous.
_TEXT_NAMES = (
    "text",
    "body content contents fulltext bodytext articletext articlebody documenttext pagecontent maintext",
    "article document story transcript passage paragraph sentence narrative message abstract summary description",
)
USUAL_NAMES = {
    "id": "id docid documentid articleid recordid identifier uid uuid guid",
    "title": "title headline heading subject",
    "date": "date published publishedat publisheddate publishedon publicationdate publishdate pubdate datepublished "
    "reportdate datetime timestamp created createdat",
    "url": "url link sourceurl weburl uri href permalink",
    "source": "source publisher publication outlet",
}
_FEWEST_WORDS_OF_PROSE = 4


@dataclass(frozen=True)
class Columns:
    """What the user named by option."""

    text: str | None = None
    id: str | None = None
    title: str | None = None
    date: str | None = None
    url: str | None = None
    day_first: bool | None = None


def likely_names(columns: Columns) -> set[str]:
    usual = " ".join([*_TEXT_NAMES, *USUAL_NAMES.values()]).split()
    return {*usual, *map(name_key, _named(columns).values())}


def text_names(columns: Columns) -> set[str]:
    return {name_key(columns.text)} if columns.text else set(" ".join(_TEXT_NAMES[:2]).split())


def with_text_column(columns: Columns, head: Sequence[Row], path: Path) -> Columns:
    """Check the named columns against a file's first rows, and settle which one is the text."""
    names = list(dict.fromkeys(name for row in head for name in row.cells if name))
    for name in _named(columns).values():
        if name_key(name) not in map(name_key, names):
            raise missing_column(path, name, names)
    if columns.text:
        return columns
    free = [name for name in names if name not in roles(tuple(names), columns).values()]
    by_name = ([name for name in free if name_key(name) in usual.split()] for usual in _TEXT_NAMES)
    prose = [name for name in free if _is_prose(row.cells.get(name, "") for row in head)]
    sure, likely, possible = by_name
    # A column called "document" or "summary" may well hold a file name, or sit beside the real text.
    candidates = sure or likely or prose or possible
    if len(candidates) != 1:
        raise Refused(
            "text column unclear",
            f"Say with --text-column which column of {path.name} holds the text: it has {listed(names)}.",
        )
    return replace(columns, text=candidates[0])


@lru_cache(maxsize=256)
def roles(names: tuple[str, ...], columns: Columns) -> dict[str, str]:
    """For each of text, id, title, date, url and source that is there, the column that holds it."""
    by_key = {name_key(name): name for name in reversed(names)}
    named = _named(columns)
    found = {
        role: name if name in names else by_key[name_key(name)]
        for role, name in named.items()
        if name_key(name) in by_key
    }
    for role, usual in USUAL_NAMES.items():
        there = (by_key[key] for key in usual.split() if key in by_key and by_key[key] not in found.values())
        if role not in named and (name := next(there, None)):
            found[role] = name
    return found


def _named(columns: Columns) -> dict[str, str]:
    return {role: name for role, name in asdict(columns).items() if name and isinstance(name, str)}


def _is_prose(cells: Iterable[str]) -> bool:
    words = [len(cell[:200].split()) for cell in cells if cell]
    return bool(words) and sum(words) / len(words) >= _FEWEST_WORDS_OF_PROSE
