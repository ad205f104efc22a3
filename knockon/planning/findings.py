"""One arrow of an expert's map, held against the documents."""

from dataclasses import dataclass, replace
from typing import Literal

from knockon.ontology.weights import weight
from knockon.planning.arrows import QUOTES, STRAY_SHARE
from knockon.planning.bridges import LEAST_BRIDGE, is_clear
from knockon.planning.causal_map import SIGNS, Arrow, Row, quoted
from knockon.planning.factors import Factor, between
from knockon.scoring.answers import Evidence, Route
from knockon.scoring.case import Case, gather
from knockon.scoring.direct import Direct
from knockon.scoring.paths import route
from knockon.scoring.score import odds
from knockon.scoring.tally import Claims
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
    def has_sources(self) -> bool:
        """Beside any other status, a count of the sources for the arrow would be taken for those that decided it."""
        return self.status == "supported" and not self.indirect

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


def finding_of(view: View, arrow: Arrow, cause: Factor, effect: Factor, hops: int) -> Finding:
    sign = arrow.sign or _better_sign(between(view, cause, effect)[0])
    effect = effect if sign > 0 else effect.turned
    (said, start, end), backward = between(view, cause, effect), between(view, effect, cause)[0]
    case, source = replace(gather(view, start, end, hops), forward=said, backward=backward), view.source
    supporting = said.supporting if arrow.sign or len(said.supporting) else said.undirected
    against = said.opposing.unmirrored.support
    chains = case.agreeing if arrow.sign else sorted(case.agreeing + case.disagreeing, key=lambda chain: -chain.weight)
    strong = [chain for chain in chains if chain.weight >= LEAST_BRIDGE and is_clear(chain) and not len(supporting)]
    paths = tuple(route(chain, start.trend) for chain in strong[:1])
    status, summary = _status(case, supporting, paths)
    if status == "supported" and not arrow.sign and len(said.supporting):
        summary += f" The map gives no sign; the documents give {SIGNS[sign]}."
    if status in ("supported", "contradicted") and (cause.is_reworded or effect.is_reworded):
        summary += f" They speak mostly of “{start.meaning.name}” and “{end.meaning.name}”."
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
        reverse=_stated(backward).cited(source, QUOTES) if status == "reversed" else (),
        undirected=said.undirected.cited(source, QUOTES) if not len(supporting) else (),
        paths=paths,
    )


def _status(case: Case, supporting: Claims, paths: tuple[Route, ...]) -> tuple[Status, str]:
    verdict, _ = decide(case, odds(case))
    if verdict == "no":
        denies = case.forward.opposing.unmirrored.are_mostly_denials
        return "contradicted", f"The documents {'deny this link' if denies else 'state the opposite effect'}."
    stated, reverse = (_stated(said).support for said in (case.forward, case.backward))
    if reverse and stated < STRAY_SHARE * reverse:
        return "reversed", f"The documents state only the other direction{', but for a stray sentence' * bool(stated)}."
    if len(case.forward.supporting) and verdict != "yes":
        return "no_evidence", "What the documents say for it is too thin to go by."
    if len(supporting):
        mirrored = ", though only of the cause moving the other way" * bool(supporting.mirrored.all())
        return "supported", f"The documents state it{mirrored}."
    if paths and not paths[0].mirrored:
        stops = ", ".join(step.effect for step in paths[0].steps[:-1])
        return "supported", f"No sentence states it, but a chain through {stops} does."
    if len(case.forward.opposing):
        return "no_evidence", "The documents give the opposite sign, but only for the cause moving the other way."
    if len(case.forward.undirected):
        return "no_evidence", "The documents say that there is an effect, but not which way it goes."
    return "no_evidence", f"Both are discussed, but {'only a mirrored chain' if paths else 'nothing'} links them."


def _better_sign(said: Direct) -> int:
    return -1 if said.opposing[~said.opposing.links["denied"]].support > said.supporting.support else 1


def _stated(said: Direct) -> Claims:
    """The best supported statements, whatever their sign."""
    kinds = said.supporting, said.opposing[~said.opposing.links["denied"]], said.undirected
    return max(kinds, key=lambda claims: claims.support)
