"""`audit`: an expert's map held against the documents, and what it lacks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

from knockon.ontology.progress import Progress, silent
from knockon.planning.causal_map import Arrow, CausalMap, Row, readings_of
from knockon.planning.draft import MIN_WEIGHT, stated_arrows, without_repeats
from knockon.planning.factors import factor_of, factors_of
from knockon.planning.findings import Finding, Status, finding_of
from knockon.planning.gaps import MissingFactor, missing_factors
from knockon.scoring.answers import Matched
from knockon.scoring.passages import passages
from knockon.scoring.paths import check_hops
from knockon.scoring.topics import Topic
from knockon.scoring.view import View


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
        for finding in self.findings:
            yield vars(finding) | {"matched": readings_of(self.matched, finding.cause, finding.effect)}
        lacking = [(arrow, factor.name) for factor in self.missing_factors for arrow in factor.arrows]
        for arrow, name in [*((arrow, None) for arrow in self.missing_arrows), *lacking]:
            yield vars(arrow) | {"status": "missing", "new_factor": name}


def audit(view: View, expert: CausalMap, hops: int = 2, progress: Progress = silent) -> Audit:
    check_hops(hops)
    factors = factors_of(view, [node.name for node in expert.nodes])
    known = {factor.phrase: factor for factor in factors}
    is_discussed = lru_cache(None)(lambda factor: any(_is_discussed(view, topic) for topic in factor.topics))
    findings = []
    for done, arrow in enumerate(expert.arrows):
        progress("Checking arrows", done, len(expert.arrows))
        ends = [known.get(end) or factor_of(view, end) for end in arrow.ends]
        finding = finding_of(view, arrow, ends[0], ends[1], hops)
        absent = [f"“{end.phrase}”" for end in ends if finding.status == "no_evidence" and not is_discussed(end)]
        if absent:
            summary = f"Nothing was found in the documents about {' or '.join(absent)}."
            finding = Finding(*arrow.ends, arrow.sign, "not_covered", summary)
        findings.append(finding)
    drawn = {arrow.ends for arrow in expert.arrows}
    stated, _ = without_repeats(stated_arrows(view, factors, MIN_WEIGHT, progress).arrows)
    return Audit(
        f"Audit of {expert.title}",
        tuple(read for factor in factors for read in factor.matched),
        tuple(findings),
        tuple(arrow for arrow in stated if arrow.ends not in drawn),
        missing_factors(view, factors),
        expert.notes,
        view.undated,
    )


def _is_discussed(view: View, topic: Topic) -> bool:
    """As a cause, as an effect, or only in passing."""
    sides = (topic.close, None), (None, topic.close)
    return any(len(view.source.links(causes, effects, view.filters)) for causes, effects in sides) or bool(
        passages(view, topic, topic)
    )
