"""`ask` and `paths`: weigh what the documents say, and cite it."""

from knockon.ontology.weights import c_score, weight
from knockon.scoring.answers import Answer, Routes, Verdict
from knockon.scoring.case import Case, gather
from knockon.scoring.direct import nearest_claims
from knockon.scoring.passages import passages
from knockon.scoring.paths import Chain, chains, check_hops, route, step_priors
from knockon.scoring.score import Odds, odds
from knockon.scoring.tally import Claims
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

FEW = 3
CONTESTED_SHARE = 0.25  # of the support
OUTWEIGHS = 1.25  # one source against another is a dispute, whichever was read with more confidence
DROWNS = 4  # times as much support for the reverse
SURE_MATCH, AMPLE = 0.82, 3  # evidence with neither this match nor this support is thin, and must also be likely
DOUBTFUL, LIKELY = 0.5, 1.3  # log odds
STRONG_STEP, FAINT_STEP = 0.37, 0.25  # geometric mean weights of a chain's steps
LEAST_CHAIN_MATCH = 0.7
PLAUSIBLE = 0.3  # a score
CROWDED = 400  # links from the cause times links to the effect; among more, some meet by chance


def decide(case: Case, likely: Odds) -> tuple[Verdict, bool]:
    """The verdict, and whether it rests on paths alone. The odds can only hold a verdict back."""
    supporting = case.forward.supporting
    against = case.forward.opposing.unmirrored
    if against.support > OUTWEIGHS * supporting.support:
        is_stray = _is_thin(against) and (likely.opposite > -LIKELY or likely.reversed < 0)
        return "unknown" if is_stray else "no", False
    if len(supporting) and not _is_stray(case, likely):
        return "yes", False
    if _has_sound_chain(case, likely):
        return "yes", True
    return "unknown", False


def _is_thin(claims: Claims) -> bool:
    """A plain, closely matched sentence is never thin, however unlikely what it says."""
    return bool(claims.match.max() < SURE_MATCH and claims.support < AMPLE)


def _is_stray(case: Case, likely: Odds) -> bool:
    """Whether the support is likelier a misreading than a claim."""
    supporting = case.forward.supporting
    if case.backward.supporting.support > DROWNS * supporting.support and likely.reversed < 0:
        return True
    if supporting.mirrored.all() and case.forward.opposing.support > supporting.support:
        return True
    return _is_thin(supporting) and (likely.opposite < LIKELY or likely.reversed < -DOUBTFUL)


def _has_sound_chain(case: Case, likely: Odds) -> bool:
    """A chain that neither a chain of the other sign nor a direct statement speaks against."""
    if not case.agreeing or len(case.forward.opposing):
        return False
    best = case.agreeing[0]
    rival = max((chain.weight for chain in case.disagreeing), default=0)
    if best.weight < max(FAINT_STEP ** len(best), OUTWEIGHS * rival) or best.match < LEAST_CHAIN_MATCH:
        return False
    if best.weight >= STRONG_STEP ** len(best) and len(best.ahead[0][0]) * len(best.behind[0][0]) <= CROWDED:
        return True
    return likely.score >= PLAUSIBLE and all(
        min(step.direction, step.linked) > DOUBTFUL and sign * step.same_sign > -DOUBTFUL
        for step, sign in step_priors(best)
    )


def answer(view: View, cause: Topic, effect: Topic, hops: int, quotes: int) -> Answer:
    case, source = gather(view, cause, effect, hops), view.source
    likely = odds(case)
    verdict, indirect = decide(case, likely)
    supporting, opposing = case.forward.supporting, case.forward.opposing
    against = opposing.unmirrored.support
    paths = tuple(route(chain, cause.trend) for chain in case.agreeing[:FEW])
    mirrored = verdict == "yes" and (paths[0].mirrored if indirect else bool(supporting.mirrored.all()))
    contested = verdict == "yes" and against > CONTESTED_SHARE * supporting.support
    shown = {
        "evidence": supporting.cited(source, quotes),
        "against": opposing.cited(source, quotes),
        "reverse": case.backward.supporting.cited(source, FEW),
        "undirected": case.forward.undirected.cited(source, FEW),
    }
    nearest = nearest_claims(cause, effect, case.forward.near).cited(source, FEW) if verdict == "unknown" else ()
    quoted = {evidence.sentence for cited in shown.values() for evidence in cited}
    found = passages(view, cause, effect) if verdict == "unknown" else ()
    return Answer(
        cause=cause.phrase,
        effect=effect.phrase,
        verdict=verdict,
        summary=_summary(case, verdict, indirect, mirrored, contested),
        score=likely.score,
        count=len(supporting),
        sources=supporting.sources,
        weight=round(weight(supporting.support, against), 4),
        c_score=round(c_score(float(len(supporting)), float(len(case.backward.supporting))), 3),
        contested=contested,
        mirrored=mirrored,
        indirect=indirect,
        paths=paths,
        path_count=len(case.agreeing),
        path_c_score=round(c_score(float(len(case.agreeing)), float(len(case.returning))), 3),
        nearest=tuple(evidence for evidence in nearest if evidence.sentence not in quoted),
        passages=tuple(passage for passage in found if passage.text not in quoted | {one.sentence for one in nearest}),
        matched=(cause.matched, effect.matched),
        undated=view.undated,
        **shown,
    )


def routes(view: View, cause: Topic, effect: Topic, hops: int, limit: int) -> Routes:
    check_hops(hops)
    found = sorted(
        _single_steps(view, cause, effect) + chains(view, cause, effect, hops), key=lambda chain: -chain.weight
    )
    return Routes(
        (cause.matched, effect.matched), tuple(route(chain, cause.trend) for chain in found[:limit]), view.undated
    )


def _single_steps(view: View, cause: Topic, effect: Topic) -> list[Chain]:
    """The best supported direct link of each sign."""
    hops, ends = view.hops(cause, True), set(effect.close.tolist())
    best = {int(hops.sign[hop]): hop for hop in reversed(range(len(hops))) if hops.far[hop] in ends and hops.sign[hop]}
    return [Chain(((hops, hop),), (), float(hops.weight[hop])) for hop in best.values()]


def _summary(case: Case, verdict: Verdict, indirect: bool, mirrored: bool, contested: bool) -> str:
    link = f"“{case.cause.phrase}” could cause “{case.effect.phrase}”"
    if verdict == "no":
        denies = case.forward.opposing.unmirrored.are_mostly_denials
        return f"No: the documents {'deny' if denies else 'state the opposite of the claim'} that {link}."
    if verdict == "unknown":
        reverse = " They do state the reverse." if len(case.backward.supporting) else ""
        doubt = "say too little to tell" if len(case.forward.supporting) else "do not say"
        return f"Unknown: the documents {doubt} whether {link}.{reverse}"
    caveats = [
        word
        for word, holds in (("indirectly", indirect), ("by mirrored evidence", mirrored), ("but contested", contested))
        if holds
    ]
    claim = (
        f"a chain of statements suggests that {link}"
        if indirect
        else f"the documents {'imply' if mirrored else 'say'} that {link}"
    )
    return f"{', '.join(['Yes', *caveats])}: {claim}." + (
        " They speak of the opposite movement." if mirrored and not indirect else ""
    )
