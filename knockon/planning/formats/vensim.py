"""A Vensim model: equations, then the sketch."""

from collections.abc import Iterator

from knockon.planning.causal_map import CausalMap
from knockon.planning.formats.format import Format
from knockon.planning.formats.system_dynamics import RESERVED, caveats, identity, spelling, variables

POLARITIES = {1: ord("+"), -1: ord("-"), 0: 0}
CONTROLS = {"INITIAL TIME": "0", "FINAL TIME": "10", "TIME STEP": "1", "SAVEPER": "TIME STEP"}
_SEPARATORS = str.maketrans("~|{}", "∼¦()")  # they would end a comment, or open one
_SKETCH = r"""\\\---/// Sketch information - do not modify anything except names
V300  Do not put anything below this section - it will be ignored
*View 1
$192-192-192,0,Arial|12||0-0-0|0-0-0|0-0-255|-1--1--1|-1--1--1|96,96,100,0
"""


def write(chart: CausalMap) -> Iterator[str]:
    listed = {variable.name: variable for variable in variables(chart)}
    yield "{UTF-8}\n"
    for variable in listed.values():
        yield _entry(f'"{variable.name}"', variable.equation, _without_syntax(variable.comment.replace("\\", "⧵")))
    yield from (_entry(name, value, "") for name, value in CONTROLS.items())
    yield _SKETCH
    ids = {name: at for at, name in enumerate(listed, 1)}
    for name, one in listed.items():
        place = f"{one.x},{one.y},{one.box.width // 2:.0f},{9 * len(one.box.lines)}"
        yield f'10,{ids[name]},"{name}",{place},8,3,0,0,0,0,0,0\n'
    for number, arrow in enumerate(chart.arrows, len(ids) + 1):
        cause, effect = listed[arrow.cause], listed[arrow.effect]
        # Each bends to its left, so the two arrows of a short loop lie apart.
        x = (cause.x + effect.x) // 2 + (effect.y - cause.y) // 8
        y = (cause.y + effect.y) // 2 - (effect.x - cause.x) // 8
        ends = f"{ids[arrow.cause]},{ids[arrow.effect]}"
        yield f"1,{number},{ends},1,0,{POLARITIES[arrow.sign]},0,0,64,0,-1--1--1,,1|({x},{y})|\n"
    yield "///---\\\\\\\n"


def _entry(name: str, equation: str, comment: str) -> str:
    return f"{name} =\n\t{equation}\n\t~\t\n\t~\t{comment}\n\t|\n\n"


def _without_syntax(text: str) -> str:
    return text.translate(_SEPARATORS).replace(":MACRO:", ":MACRO ")


FORMAT = Format(
    "vensim",
    (".mdl",),
    "text/plain",
    write,
    spelling=lambda name: _without_syntax(spelling(name)),
    identity=identity,
    reserved=RESERVED,
    caveats=caveats,
)
