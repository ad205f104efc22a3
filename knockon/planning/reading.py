"""Maps and lists of factors, as people save them."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from knockon.extraction.readers import read_table, read_text
from knockon.extraction.readers.streams import extension, refusing_failures
from knockon.ontology.errors import Unreadable, UsageError
from knockon.ontology.plural import counted
from knockon.planning.causal_map import MOST_NODES, Arrow, CausalMap, Node, listing
from knockon.planning.compounds import meanings
from knockon.planning.formats import edge_list, freemind, graphml, kumu, mental_modeler
from knockon.planning.formats.drawn import Drawn, Sketch
from knockon.scoring.view import check_phrase

MapLike = str | Path | CausalMap | Iterable[Sequence[Any] | Mapping[str, Any]]
LARGEST_FILE, MOST_ARROWS = 20_000_000, 5000
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", "")
SIGN_WORDS = {
    word: sign
    for sign, words in {
        1: "+ ++ +++ s same positive pos plus up increase increases raises promotes causes",
        -1: "- -- --- o opposite negative neg minus down decrease decreases lowers reduces inhibits prevents",
        0: "? ~ +/- +- ± unknown unsigned affects",
    }.items()
    for word in words.split()
}
_PLAIN_SIGNS = str.maketrans("−–—,", "---.", "()")


def read_factors(factors: str | Path | Iterable[str]) -> list[str]:
    """From a table or a list with one factor a line, or the nodes of a map."""
    if not isinstance(factors, str | Path):
        return list(factors)
    path = Path(factors)
    if extension(path) not in (*TABLES, ".md"):
        return [node.name for node in read_map(path).nodes]
    rows = read_table(path, ["factor|factors|name|label|event|concept|variable|driver"], headerless=True)
    named = [row for row in islice(rows, 10 * MOST_NODES) if row.cells["factor"]]
    return [_checked(row.cells["factor"], f"Line {row.line} of {path.name}") for row in named]


def read_map(given: MapLike, blank_sign: int = 0) -> CausalMap:
    """From a file, or from rows of cause, effect and perhaps sign.

    An arrow with no sign gets `blank_sign`, unless a factor states a trend: "tariffs → fewer imports" needs none.
    """
    if isinstance(given, CausalMap):
        _check_size(len(given.nodes), len(given.arrows), "The map")
        return given
    if isinstance(given, str | Path):
        with refusing_failures(Path(given)):
            sketch = _sketch(Path(given))
        return _checked_map(sketch, Path(given).name, blank_sign)
    return _checked_map(Sketch([], [_row(row) for row in islice(given, MOST_ARROWS + 1)]), "the map", blank_sign)


def _sketch(path: Path) -> Sketch:
    kind = extension(path)
    if kind in TABLES:
        return Sketch([], list(islice(edge_list.read(path), MOST_ARROWS + 1)))
    if kind in (".graphml", ".xml", ".mm"):
        return (freemind if kind == ".mm" else graphml).read(read_text(path, LARGEST_FILE))
    if kind not in (".json", ".mmp"):
        raise Unreadable(
            f"{path.name} is no map that knockon reads; give a table of cause and effect, "
            "or a Kumu (.json), GraphML, FreeMind (.mm) or Mental Modeler (.mmp) file."
        )
    text = read_text(path, LARGEST_FILE)
    if text.lstrip().startswith("<"):
        raise Unreadable(f"{path.name} is in Mental Modeler's older XML form; open it there and save it again.")
    content = json.loads(text)
    if not isinstance(content, dict) or not content.keys() & {"concepts", "connections"}:
        raise Unreadable(f"{path.name} has neither Kumu's connections nor Mental Modeler's concepts.")
    return (mental_modeler if "concepts" in content else kumu).read(content)


def _row(row: Sequence[Any] | Mapping[str, Any]) -> Drawn:
    cells = [row.get(name) for name in ("cause", "effect", "sign", "weight")] if isinstance(row, Mapping) else row
    if isinstance(cells, str) or not 2 <= len(cells) <= 4 or not all(isinstance(cell, str) for cell in cells[:2]):
        raise UsageError(f"An arrow is a cause, an effect and perhaps a sign, not {str(row)[:80]!r}.")
    return Drawn(*cells)


def _checked_map(sketch: Sketch, title: str, blank_sign: int) -> CausalMap:
    _check_size(len(set(sketch.names)), len(sketch.arrows), title)
    spelt: dict[str, str] = {}

    def name_of(text: str, place: str) -> str:
        return spelt.setdefault(" ".join(text.casefold().split()), _checked(text.strip(), place))

    for name in filter(_has_words, sketch.names):
        name_of(name, title)
    numbers = [_size(one) for one in sketch.arrows]
    scale = max([1, *filter(None, numbers)])
    arrows: dict[tuple[str, str, int], Arrow] = {}
    unnamed, blank = [], 0
    for drawn, number in zip(sketch.arrows, numbers, strict=True):
        place = f"Line {drawn.line} of {title}" if drawn.line else f"In {title}"
        if sketch.names and not (_has_words(drawn.cause) and _has_words(drawn.effect)):
            unnamed.append(f"{drawn.cause or '?'} → {drawn.effect or '?'}")
            continue
        cause, effect, sign = name_of(drawn.cause, place), name_of(drawn.effect, place), _sign(drawn, place)
        if sign is None:
            has_trend = any(read.trend for end in (cause, effect) for read in meanings(end))
            sign, blank = has_trend or blank_sign, blank + (not has_trend)
        weight = 1.0 if number is None else number and max(round(number / scale, 4), 0.0001)
        contested = str(drawn.contested).lower() == "true"
        arrow = Arrow(cause, effect, int(sign), weight, contested=contested, note=str(drawn.note))
        if not arrows.setdefault((cause, effect, arrow.sign), arrow).weight:
            arrows[cause, effect, arrow.sign] = arrow
    _check_size(len(spelt), len(arrows), title)
    if not arrows:
        raise UsageError(f"There are no arrows in {title}; a table needs the columns cause and effect.")
    notes = listing("Left out, since an end has no name", unnamed)
    notes += [f"Read as +, for want of a sign: {counted(blank, 'arrow')}."] * bool(blank and blank_sign)
    return CausalMap(title, tuple(map(Node, spelt.values())), tuple(arrows.values()), notes=tuple(notes))


def _size(drawn: Drawn) -> float | None:
    """Its weight, else a number given as its sign. A sign of 0 only says that the direction is unknown."""
    weight = _number(drawn.weight)
    return abs(weight) if weight is not None else abs(_number(drawn.sign) or 0) or None


def _sign(drawn: Drawn, place: str) -> int | None:
    stated = _plain(drawn.sign)
    if (number := _number(stated)) is not None:
        return (number > 0) - (number < 0)
    if stated and stated not in SIGN_WORDS and stated != "nan":
        raise UsageError(f"{place}: {str(drawn.sign)[:40]!r} is no sign; write +, - or nothing.")
    is_negative = (_number(drawn.weight) or 0) < 0
    return SIGN_WORDS.get(stated, SIGN_WORDS.get(_plain(drawn.label), -1 if is_negative else None))


def _plain(value: object) -> str:
    return "" if value is None else str(value).translate(_PLAIN_SIGNS).strip().lstrip("'").lower()


def _number(value: object) -> float | None:
    try:
        number = float(_plain(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _checked(phrase: str, place: str) -> str:
    try:
        check_phrase(phrase)
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None
    return phrase


def _check_size(nodes: int, arrows: int, title: str) -> None:
    if nodes > MOST_NODES or arrows > MOST_ARROWS:
        raise UsageError(f"{title} is over the limit of {MOST_NODES} factors and {MOST_ARROWS:,} arrows; split it.")
