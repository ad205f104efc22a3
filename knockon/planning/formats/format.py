"""What a format can hold, and how a map is made to fit it. Every change is told in a note."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from knockon.planning.causal_map import Arrow, CausalMap, listing
from knockon.planning.feedback import without_cycles
from knockon.planning.markup import legal
from knockon.planning.names import distinct

_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r]|\s*<html)", re.IGNORECASE)


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]  # the first is the usual one
    media_type: str
    write: Callable[[CausalMap], Iterable[str]]
    streams: bool = False  # a graph of any size, with an arrow for each sign
    signs: tuple[int, ...] = (1, -1, 0)
    cycles: bool = True
    contested: str = "marked"  # or "unmarked", or "left out"
    quotes: bool = True
    lone_nodes: bool = True
    spelling: Callable[[str], str] = legal  # a name, as near as the format can hold it
    identity: Callable[[str], str] = str.casefold  # the same for names that its readers take for one
    reserved: tuple[str, ...] = ()
    caveats: Callable[[CausalMap], list[str]] = lambda chart: []


def fitted(chart: CausalMap, format: Format, notes: list[str]) -> CausalMap:
    """The arrows of a streamed format come once only, and its `notes` are whole only after that."""
    if not format.lone_nodes and not chart.whole:
        joined = {name for arrow in chart.arrows for name in arrow.ends}
        lone = [node.name for node in chart.nodes if node.name not in joined]
        notes += listing(f"Left out, since {format.name} cannot hold a node with no arrow", lone)
    chart = _renamed(chart, format, notes)
    arrows = _held(chart.arrows, format, notes)
    if format.streams:
        return replace(chart, arrows=arrows)  # type: ignore[arg-type]
    kept = _one_a_pair(list(arrows), notes)
    if not format.cycles:
        kept, dropped = without_cycles(kept)
        notes += listing(
            f"Left out to break loops, which {format.name} cannot hold", _labels(dropped), shown=len(dropped)
        )
    if format.contested == "unmarked":
        notes += listing(f"Contested, which {format.name} cannot mark", _labels(one for one in kept if one.contested))
    if not format.quotes and any(arrow.quotes for arrow in kept):
        notes.append(f"Quotes are left out, since {format.name} has no place for them.")
    chart = replace(chart, nodes=tuple(chart.nodes), arrows=tuple(kept))
    notes += format.caveats(chart)
    return chart


def _renamed(chart: CausalMap, format: Format, notes: list[str]) -> CausalMap:
    names = [node.name for node in chart.nodes]
    spelt = distinct(map(format.spelling, names), format.identity, format.reserved)
    new = {old: name for old, name in zip(names, spelt, strict=True) if name != old}
    if not new:
        return chart
    notes += listing(f"Renamed to suit {format.name}", [f"{old!r} as {name!r}" for old, name in new.items()])
    nodes = [replace(node, name=new[node.name]) if node.name in new else node for node in chart.nodes]
    arrows = (
        replace(arrow, cause=new.get(arrow.cause, arrow.cause), effect=new.get(arrow.effect, arrow.effect))
        if arrow.cause in new or arrow.effect in new
        else arrow
        for arrow in chart.arrows
    )
    return replace(chart, nodes=nodes, arrows=arrows)  # type: ignore[arg-type]


def _held(arrows: Iterable[Arrow], format: Format, notes: list[str]) -> Iterator[Arrow]:
    kinds: dict[str, list[str]] = {"negative": [], "unsigned": [], "contested": []}
    for arrow in arrows:
        if arrow.sign not in format.signs:
            kinds["negative" if arrow.sign else "unsigned"].append(arrow.label)
        elif arrow.contested and format.contested == "left out":
            kinds["contested"].append(arrow.label)
        else:
            yield arrow
    for kind, labels in kinds.items():
        notes += listing(f"Left out, since {format.name} cannot hold {kind} arrows", labels)


def _one_a_pair(arrows: list[Arrow], notes: list[str]) -> list[Arrow]:
    best = {arrow.ends: arrow for arrow in sorted(arrows, key=lambda arrow: (bool(arrow.sign), arrow.weight))}
    own = [arrow for arrow in arrows if arrow.cause == arrow.effect]
    beaten = [arrow for arrow in arrows if arrow.cause != arrow.effect and best[arrow.ends] is not arrow]
    notes += listing("Left out, since they lead from a node to itself", _labels(own))
    notes += listing("Left out for a better supported arrow between the same nodes", _labels(beaten))
    return [arrow for arrow in arrows if arrow.cause != arrow.effect and best[arrow.ends] is arrow]


def _labels(arrows: Iterable[Arrow]) -> list[str]:
    return [arrow.label for arrow in arrows]


def one_line(name: str) -> str:
    return " ".join(legal(name).split())


def unquoted(name: str) -> str:
    """For formats that put a name between straight quotes, and whose readers differ on escapes."""
    return one_line(name).replace('"', "”").replace("\\", "⧵")


def inert(text: str) -> str:
    """With an apostrophe before what a spreadsheet or a mind-map program would run or render."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_inert(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def described(arrow: Arrow) -> list[str]:
    """Lines for a format that can say something only of a node, not of an arrow."""
    facts = f"{arrow.label}, weight {arrow.weight:.2f}{', contested' * arrow.contested}"
    return [facts + f", by a chain through {arrow.via}" * bool(arrow.via) + ".", *arrow.quotes]


def as_json(value: Any) -> str:
    # With no bare <, no program takes it for markup; and with no other line ends, a record stays on its line.
    text = json.dumps(value, ensure_ascii=False)
    for character in "<\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def json_list(items: Iterable[Any]) -> Iterator[str]:
    yield "["
    for at, item in enumerate(items):
        yield f"{',' * bool(at)}\n{as_json(item)}"
    yield "\n]"
