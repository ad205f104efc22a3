"""`audit`: each arrow of an expert's map, held against the documents."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from knockon.ontology.progress import Progress, silent
from knockon.ontology.weights import weight
from knockon.planning.arrows import QUOTES
from knockon.planning.bridges import LEAST_BRIDGE
from knockon.planning.causal_map import SIGNS, Arrow, CausalMap, Row, quoted
from knockon.planning.draft import MIN_WEIGHT, stated_arrows, topics_of, turned
from knockon.planning.gaps import MissingFactor, missing_factors
from knockon.scoring.answers import Evidence, Matched, Route
from knockon.scoring.case import Case, gather
from knockon.scoring.direct import Direct, direct
from knockon.scoring.passages import passages
from knockon.scoring.paths import check_hops, route
from knockon.scoring.tally import Claims
from knockon.scoring.topics import Topic
from knockon.scoring.verdict import CONTESTED_SHARE, decide
from knockon.scoring.view import View

Status = Literal["supported", "contradicted", "reversed", "no_evidence", "not_covered"]


@dataclass(frozen=True)
class Finding:
    cause: str
    effect: str
    sign: int  # the map's
    status: Status
    summary: str  # the reason, in plain words
    weight: float = 0.0
    count: int = 0
    sources: int = 0
    contested: bool = False
    mirrored: bool = False  # supported by mirrored evidence alone
    indirect: bool = False  # supported by a chain alone
    evidence: tuple[Evidence, ...] = ()
    against: tuple[Evidence, ...] = ()
    reverse: tuple[Evidence, ...] = ()
    undirected: tuple[Evidence, ...] = ()
    paths: tuple[Route, ...] = ()

    @property
    def sections(self) -> list[tuple[str, tuple[Evidence, ...]]]:
        """Its quotes under their headings, those that decided the status first."""
        chain = tuple(step.evidence for path in self.paths for step in path.steps)
        parts = [("For", self.evidence), ("Against", self.against), ("The reverse", self.reverse)]
        parts += [("No direction given", self.undirected), ("By a chain", chain)]
        first = {"contradicted": "Against", "reversed": "The reverse"}.get(self.status, "For")
        return sorted((part for part in parts if part[1]), key=lambda part: part[0] != first)

    def row(self) -> Row:
        quotes = [f"{heading}: {quoted(quote)}" for heading, quotes in self.sections for quote in quotes]
        plain = {name: value for name, value in vars(self).items() if not isinstance(value, tuple)}
        return plain | {"evidence": "\n".join(quotes)}


@dataclass(frozen=True)
class Audit:
    title: str
    matched: tuple[Matched, ...]
    findings: tuple[Finding, ...]  # in the map's order
    missing_arrows: tuple[Arrow, ...]  # between its factors
    missing_factors: tuple[MissingFactor, ...]
    notes: tuple[str, ...]
    undated: int

    @property
    def summary(self) -> str:
        counts = Counter(finding.status for finding in self.findings)
        parts = [f"{counts[status]} {status.replace('_', ' ')}" for status in get_args(Status) if counts[status]]
        return f"The map's arrows: {', '.join(parts)}."

    def rows(self) -> list[Row]:
        """The findings as a table, as `pandas.DataFrame` takes it."""
        return [finding.row() for finding in self.findings]

    def records(self) -> Iterator[Row]:
        """The findings with how their factors were read, then each lacking arrow with the status `missing`."""
        matched = {read.phrase: read for read in self.matched}
        for finding in self.findings:
            yield vars(finding) | {"matched": [matched.get(finding.cause), matched.get(finding.effect)]}
        lacking = [(arrow, factor.name) for factor in self.missing_factors for arrow in factor.arrows]
        for arrow, name in [*((arrow, None) for arrow in self.missing_arrows), *lacking]:
            yield vars(arrow) | {"status": "missing", "new_factor": name}


def audit(view: View, expert: CausalMap, hops: int = 2, progress: Progress = silent) -> Audit:
    check_hops(hops)
    topics = topics_of(view, [node.name for node in expert.nodes])
    is_discussed = lru_cache(None)(lambda topic: _is_discussed(view, topic))
    findings = []
    for done, arrow in enumerate(expert.arrows):
        progress("Checking arrows", done, len(expert.arrows))
        ends = view.topic(arrow.cause), view.topic(arrow.effect)
        finding = _finding(view, arrow, *ends, hops)
        absent = [f"“{end.phrase}”" for end in ends if finding.status == "no_evidence" and not is_discussed(end)]
        if absent:
            summary = f"Nothing was found in the documents about {' or '.join(absent)}."
            finding = Finding(*arrow.ends, arrow.sign, "not_covered", summary)
        findings.append(finding)
    drawn = {arrow.ends for arrow in expert.arrows}
    stated, _ = stated_arrows(view, topics, MIN_WEIGHT, progress)
    return Audit(
        f"Audit of {expert.title}",
        tuple(topic.matched for topic in topics),
        tuple(findings),
        tuple(arrow for arrow in stated if arrow.ends not in drawn),
        missing_factors(view, topics),
        expert.notes,
        view.undated,
    )


def _is_discussed(view: View, topic: Topic) -> bool:
    """As a cause, as an effect, or only in passing."""
    sides = (topic.close, None), (None, topic.close)
    return any(len(view.source.links(causes, effects, view.filters)) for causes, effects in sides) or bool(
        passages(view, topic, topic)
    )


def _finding(view: View, arrow: Arrow, cause: Topic, effect: Topic, hops: int) -> Finding:
    sign = arrow.sign or _better_sign(direct(cause, effect, view.filters))
    case, source = gather(view, cause, effect if sign > 0 else turned(effect), hops), view.source
    said = case.forward
    supporting = said.supporting if arrow.sign or len(said.supporting) else said.undirected
    against = said.opposing[~said.opposing.mirrored].support
    chains = case.agreeing if arrow.sign else sorted(case.agreeing + case.disagreeing, key=lambda chain: -chain.weight)
    paths = tuple(route(chain, cause.trend) for chain in chains[:1] if not len(supporting))
    status, summary = _status(case, supporting, paths)
    if status == "supported" and not arrow.sign and len(said.supporting):
        summary += f" The map gives no sign; the documents give {SIGNS[sign]}."
    supported, indirect = status == "supported", status == "supported" and not len(supporting)
    return Finding(
        *arrow.ends,
        sign=arrow.sign,
        status=status,
        summary=summary,
        weight=paths[0].weight if indirect else round(weight(supporting.support, against), 4),
        count=len(supporting),
        sources=supporting.sources,
        contested=supported and against > CONTESTED_SHARE * supporting.support,
        mirrored=supported and not indirect and bool(supporting.mirrored.all()),
        indirect=indirect,
        evidence=supporting.cited(source, QUOTES),
        against=said.opposing.cited(source, QUOTES),
        reverse=_stated(case.backward).cited(source, QUOTES) if status == "reversed" else (),
        undirected=said.undirected.cited(source, QUOTES) if not len(supporting) else (),
        paths=paths,
    )


def _status(case: Case, supporting: Claims, paths: tuple[Route, ...]) -> tuple[Status, str]:
    opposing = case.forward.opposing
    if decide(case)[0] == "no":
        denies = 2 * opposing[opposing.links["denied"]].support >= opposing.support
        return "contradicted", f"The documents {'deny this link' if denies else 'state the opposite effect'}."
    if len(supporting):
        mirrored = ", though only of the cause moving the other way" * bool(supporting.mirrored.all())
        return "supported", f"The documents state it{mirrored}."
    if case.backward.asserted and not case.forward.asserted:
        return "reversed", "The documents state only the other direction."
    if paths and paths[0].weight >= LEAST_BRIDGE and not paths[0].mirrored:
        stops = ", ".join(step.effect for step in paths[0].steps[:-1])
        return "supported", f"No sentence states it, but a chain through {stops} does."
    if len(opposing):
        return "no_evidence", "The documents give the opposite sign, but only for the cause moving the other way."
    if len(case.forward.undirected):
        return "no_evidence", "The documents say that there is an effect, but not which way it goes."
    return "no_evidence", f"Both are discussed, but {'only a weak chain' if paths else 'nothing'} links them."


def _better_sign(said: Direct) -> int:
    return -1 if said.opposing[~said.opposing.links["denied"]].support > said.supporting.support else 1


def _stated(said: Direct) -> Claims:
    """The best supported statements, whatever their sign."""
    kinds = said.supporting, said.opposing[~said.opposing.links["denied"]], said.undirected
    return max(kinds, key=lambda claims: claims.support)
