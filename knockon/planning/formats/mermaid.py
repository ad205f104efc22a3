"""A Mermaid flowchart, for Markdown."""

import re
from collections.abc import Iterator

from knockon.planning.causal_map import SIGNS, CausalMap
from knockon.planning.formats.format import Format, one_line


def write(chart: CausalMap) -> Iterator[str]:
    ids = {node.name: f"n{at}" for at, node in enumerate(chart.nodes)}
    yield "flowchart LR\n"
    for node in chart.nodes:
        yield f'    {ids[node.name]}["{_coded(node.name)}"]{":::focus" * node.focus}\n'
    for arrow in chart.arrows:
        label = _coded(SIGNS[arrow.sign] + " contested" * arrow.contested + f" via {arrow.via}" * bool(arrow.via))
        yield f'    {ids[arrow.cause]} {"-->" if arrow.sign > 0 else "-.->"}|"{label}"| {ids[arrow.effect]}\n'
    yield "    classDef focus font-weight:bold,stroke-width:3px\n"


def _coded(text: str) -> str:
    """Mermaid reads Markdown and HTML in a label, so punctuation goes as entity codes."""
    return re.sub(r"[!-+/:-@\[-`{-~]|^-|(?<=\d)\.(?= )", lambda found: f"#{ord(found[0])};", text)


FORMAT = Format("mermaid", (".mmd", ".mermaid"), "text/plain", write, quotes=False, spelling=one_line)
