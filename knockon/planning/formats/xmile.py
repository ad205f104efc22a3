"""XMILE, for Stella and other system dynamics programs."""

import math

from knockon.planning.causal_map import Arrow, CausalMap
from knockon.planning.formats.format import Format
from knockon.planning.formats.system_dynamics import RESERVED, Variable, caveats, identity, spelling, variables
from knockon.planning.markup import Markup, block, tag


def write(chart: CausalMap) -> list[str]:
    listed = {variable.name: variable for variable in variables(chart)}
    auxiliaries = [
        tag("aux", tag("eqn", one.equation), tag("doc", one.comment), name=one.name) for one in listed.values()
    ]
    view = block(
        "view",
        *(tag("aux", name=one.name, x=one.x, y=one.y) for one in listed.values()),
        *(_connector(number, arrow, listed) for number, arrow in enumerate(chart.arrows, 1)),
    )
    model = block(
        "xmile",
        tag("header", tag("vendor", "knockon"), tag("product", "knockon", version="1"), tag("name", chart.title)),
        tag("sim_specs", tag("start", 0), tag("stop", 10), tag("dt", 1)),
        block("model", block("variables", *auxiliaries), block("views", view)),
        version="1.0",
        xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0",
    )
    return ['<?xml version="1.0" encoding="utf-8"?>\n', model, "\n"]


def _connector(number: int, arrow: Arrow, listed: dict[str, Variable]) -> Markup:
    cause, effect = listed[arrow.cause], listed[arrow.effect]
    angle = (math.degrees(math.atan2(cause.y - effect.y, effect.x - cause.x)) + 15) % 360  # a slight bend
    ends = tag("from", f'"{arrow.cause}"'), tag("to", f'"{arrow.effect}"')
    return tag("connector", *ends, uid=number, angle=angle, polarity={1: "+", -1: "-"}.get(arrow.sign))


FORMAT = Format(
    "xmile",
    (".xmile", ".stmx"),
    "application/xml",
    write,
    spelling=spelling,
    identity=identity,
    reserved=RESERVED,
    caveats=caveats,
)
