"""An audit as a page to read and send."""

from knockon.ontology.plural import counted
from knockon.planning.audit import Audit
from knockon.planning.causal_map import Arrow, CausalMap, Node
from knockon.planning.drawing.svg import Mark, drawing
from knockon.planning.findings import Finding
from knockon.planning.markup import Markup, block, tag
from knockon.planning.page import arrow_section, back_link, page, part, quotation, readings, remarks

MARKS = {  # the most pressing first
    "contradicted": Mark("contradicted", "#b91c1c"),
    "reversed": Mark("reversed", "#7e22ce"),
    "no_evidence": Mark("no evidence", "#92600a"),
    "not_covered": Mark("not covered", "#66707b"),
    "supported": Mark("supported", "#1a7046"),
}


def audit_page(audit: Audit) -> str:
    numbered = sorted(enumerate(audit.findings), key=lambda item: list(MARKS).index(item[1].status))
    factors = [
        Markup(tag("h3", factor.name) + "".join(map(arrow_section, factor.arrows))) for factor in audit.missing_factors
    ]
    return page(
        audit.title,
        tag("p", f"{audit.summary} A status says what the documents claim, not what is true."),
        readings(audit.matched, "How each factor was read"),
        tag("figure", audit_drawing(audit, linked=True), id="map"),
        part("The map's arrows", (_finding(*item) for item in numbered)),
        part("Arrows that the map lacks", map(arrow_section, audit.missing_arrows)),
        part("Factors that the map lacks", factors),
        remarks(audit.notes, audit.undated),
    )


def audit_drawing(audit: Audit, linked: bool = False) -> Markup:
    """The expert's map, with each arrow's status on it."""
    arrows = [Arrow(one.cause, one.effect, one.sign, 0.8, note=one.summary) for one in audit.findings]
    names = dict.fromkeys(name for arrow in arrows for name in arrow.ends)
    marks = {(one.cause, one.effect): MARKS[one.status] for one in audit.findings}
    return drawing(CausalMap(audit.title, tuple(map(Node, names)), arrows), marks, titled=False, linked=linked)


def _finding(number: int, finding: Finding) -> Markup:
    mark, arrow = MARKS[finding.status], Arrow(finding.cause, finding.effect, finding.sign)
    facts = [counted(finding.sources, "source")] * finding.has_sources + ["contested"] * finding.contested
    return block(
        "section",
        tag("h3", tag("span", mark.word, class_="status", style=f"background:{mark.colour}"), arrow.label),
        tag("p", " · ".join([finding.summary, *facts]), back_link(), class_="facts"),
        *(item for heading, quotes in finding.sections for item in (tag("h4", heading), *map(quotation, quotes))),
        id=f"arrow-{number}",
        data_status=finding.status,
    )
