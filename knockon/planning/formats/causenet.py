"""CauseNet's JSON Lines, which know only that one thing causes another."""

from collections.abc import Iterator

from knockon.planning.causal_map import CausalMap
from knockon.planning.formats.format import Format, as_json, one_line
from knockon.scoring.answers import Evidence


def write(chart: CausalMap) -> Iterator[str]:
    for arrow in chart.arrows:
        relation = {end: {"concept": _concept(getattr(arrow, end))} for end in ("cause", "effect")}
        sources = [{"type": "sentence", "payload": _payload(quote)} for quote in arrow.evidence]
        yield as_json({"causal_relation": relation, "sources": sources, "support": arrow.sources}) + "\n"


def _concept(name: str) -> str:
    return one_line(name).lower().replace(" ", "_")


def _payload(quote: Evidence) -> dict[str, str]:
    return {
        name: str(value) for name in ("sentence", "document", "title", "date", "url") if (value := getattr(quote, name))
    }


FORMAT = Format(
    "causenet",
    (".jsonl",),
    "application/jsonl",
    write,
    streams=True,
    signs=(1,),
    contested="left out",
    lone_nodes=False,
    identity=_concept,
)
