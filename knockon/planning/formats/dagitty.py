"""DAGitty's text. `beta` carries the signed weight, which is no regression coefficient."""

from collections.abc import Iterator

from knockon.planning.causal_map import CausalMap, listing
from knockon.planning.drawing.layout import layout
from knockon.planning.formats.format import Format, unquoted

_SYNTAX = str.maketrans("'[]", "’()")  # readers strip the first, and cut lines at the last


def write(chart: CausalMap) -> Iterator[str]:
    yield "dag {\n"
    for name, box in layout(chart).boxes.items():
        yield f'"{name}" [pos="{box.x / 100:.2f},{box.y / 100:.2f}"]\n'
    for arrow in chart.arrows:
        beta = f" [beta={arrow.sign * max(arrow.weight, 0.0001):.4f}]" if arrow.sign else ""
        yield f'"{arrow.cause}" -> "{arrow.effect}"{beta}\n'
    yield "}\n"


FORMAT = Format(
    "dagitty",
    (".dagitty", ".dag"),
    "text/plain",
    write,
    cycles=False,
    contested="unmarked",
    quotes=False,
    spelling=lambda name: unquoted(name).translate(_SYNTAX).rstrip(", "),
    caveats=lambda chart: listing("Unsigned, so given no beta", [one.label for one in chart.arrows if not one.sign]),
)
