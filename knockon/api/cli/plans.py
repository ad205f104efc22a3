"""Maps, audits and what-ifs as people read them."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from knockon.api.cli.output import show
from knockon.api.cli.quotes import ARROWS, show_matched, show_quote
from knockon.ontology.plural import counted
from knockon.planning.causal_map import Arrow, CausalMap
from knockon.scoring.answers import Matched

if TYPE_CHECKING:
    from knockon.planning.audit import Audit
    from knockon.planning.whatif import Push, WhatIf

STATUS_STYLES = {"supported": "bold green", "contradicted": "bold red", "reversed": "bold magenta"}
DIRECTIONS = {"up": "↑", "down": "↓", "mixed": "↕"}
MISSING_SHOWN = 12


def show_notes(notes: Sequence[str], undated: int, stderr: bool = False) -> None:
    for note in [*notes, *[f"The date filter left out {counted(undated, 'undated document')}."] * bool(undated)]:
        show((note, "yellow"), stderr=stderr)


def show_saved(chart: CausalMap, output: Path) -> None:
    show_matched(chart.matched, 0)
    _show_size(chart, output)


def show_draft(chart: CausalMap, output: Path | None) -> None:
    _show_readings(chart.matched)
    show("")
    for arrow in chart.arrows:
        _show_arrow(arrow, 0, quoted=output is None)
    if chart.arrows:
        show("")
    _show_size(chart, output)


def show_audit(audit: "Audit") -> None:
    _show_readings(audit.matched)
    for finding in audit.findings:
        show("")
        status = f"{finding.status:13}", STATUS_STYLES.get(finding.status, "bold yellow")
        show(status, (Arrow(finding.cause, finding.effect, finding.sign).label, "bold"))
        support = f" {counted(finding.sources, 'source')}{', but contested' * finding.contested}."
        show(finding.summary, support if finding.has_sources else "", indent=2)
        for heading, quotes in finding.sections[: 1 + finding.contested]:
            for quote in quotes if heading == "By a chain" else quotes[:1]:
                show_quote(quote, indent=2)
    if audit.missing_arrows:
        _heading("Arrows that the documents support and the map lacks")
    for arrow in audit.missing_arrows[:MISSING_SHOWN]:
        _show_arrow(arrow, 2)
    if weaker := audit.missing_arrows[MISSING_SHOWN:]:
        show(f"And {counted(len(weaker), 'weaker arrow')}, which -o and --json list.", indent=2)
    if audit.missing_factors:
        _heading("Factors that the map lacks")
    for factor in audit.missing_factors:
        show((factor.name, "bold"), indent=2)
        for arrow in factor.arrows:
            show(arrow.label, indent=4)
            if arrow is factor.arrows[0]:
                show_quote(arrow.evidence[0], indent=6)
    _heading(audit.summary)
    show_notes(audit.notes, audit.undated)


def show_whatif(found: "WhatIf", is_saved: bool) -> None:
    if is_saved:
        for read in found.matched:
            factor = f"“{read.matches[0]}”" if read.matches else "no factor"
            show((f"Read “{read.phrase}” as {ARROWS[read.trend or 1]} {read.concept}: {factor} on the map.", "dim"))
    else:
        show_matched(found.matched, 0)
    show((found.caveat, "italic"))
    if not found.effects:
        _heading("No knock-on effects were found.")
    shown: set[tuple[str, str]] = set()
    for number, effect in enumerate(found.effects, 1):
        show("")
        title = f"{DIRECTIONS[effect.direction]} {effect.name}"
        show(f"{number:2}. ", (title, "bold"), (f"  {effect.direction}, strength {effect.strength:.2f}", "dim"))
        for route in filter(None, (effect.route, effect.opposite_route)):
            _show_route(route, shown)
    if found.loops:
        _heading("Loops")
    for loop in found.loops:
        show((f"{loop.kind:12}", "bold"), loop.label, indent=2)
    show_notes(found.notes, found.undated)


def _show_readings(matched: Sequence[Matched]) -> None:
    for phrase, group in groupby(matched, lambda read: read.phrase):
        if len(parts := list(group)) == 1:
            show_matched(parts, 0)
            continue
        show((f"Read “{phrase}” in parts:", "dim"))
        for read in parts:
            found = f"{'; '.join(read.matches)} ({counted(read.mentions, 'mention')})"
            show((f"{ARROWS[read.trend or 1]} {read.concept}, matching {found}", "dim"), indent=2)


def _show_route(route: "Sequence[Push]", shown: set[tuple[str, str]]) -> None:
    """Each step is quoted where it first appears."""
    first = f"{ARROWS[route[0].trend * route[0].sign]} {route[0].cause}"
    chain = " → ".join([first, *(f"{ARROWS[push.trend]} {push.effect}" for push in route)])
    show(chain, ("  mirrored" * any(push.mirrored for push in route), "dim"), indent=4)
    for push in route:
        if (push.cause, push.effect) not in shown and push.quote:
            shown.add((push.cause, push.effect))
            show_quote(push.evidence, indent=4) if push.evidence else show(push.quote, indent=4)


def _show_arrow(arrow: Arrow, indent: int, quoted: bool = True) -> None:
    facts = [f"weight {arrow.weight:.2f}", counted(arrow.sources, "source")]
    facts += ["contested"] * arrow.contested + [f"by a chain through {arrow.via}"] * bool(arrow.via)
    show((arrow.label, "bold"), (f"  {', '.join(facts)}", "dim"), indent=indent)
    for quote in arrow.evidence[: (2 if arrow.via else 1) * quoted]:
        show_quote(quote, indent=indent + 2)


def _show_size(chart: CausalMap, output: Path | None) -> None:
    size = f"{counted(len(chart.nodes), 'node')} and {counted(len(chart.arrows), 'arrow')}"
    show(f"Wrote {output}, from a map of {size}." if output else f"The map has {size}; save it with -o map.html.")
    show_notes(chart.notes, chart.undated)


def _heading(title: str) -> None:
    show("")
    show((title, "bold"))
