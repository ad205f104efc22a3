"""`ask` and `paths`: weigh what the documents say, and cite it."""

from knockon.ontology.weights import c_score, weight
from knockon.scoring.answers import Answer, Routes, Verdict
from knockon.scoring.case import Case, gather
from knockon.scoring.direct import nearest_claims
from knockon.scoring.passages import passages
from knockon.scoring.paths import Chain, chains, check_hops, route
from knockon.scoring.score import score
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

QUOTES, FEW = 5, 3
CONTESTED_SHARE = 0.25  # of the support
OUTWEIGHS = 1.25  # one source against another is a dispute, whichever was read with more confidence
DROWNS = 4  # times as much support for the reverse
SURE_MATCH, UNLIKELY = 0.75, -0.5  # below the one, thin evidence must not have the prior's log odds below the other
LEAST_STEP = 0.37  # the geometric mean weight of the steps of a chain that makes a yes


def decide(case: Case) -> tuple[Verdict, bool]:
    """The verdict, and whether it rests on paths alone."""
    supporting, opposing = case.forward.supporting, case.forward.opposing
    if opposing[~opposing.mirrored].support > OUTWEIGHS * supporting.support:
        return "no", False
    if len(supporting) and not _is_stray(case):
        return "yes", False
    if not len(supporting) and _has_sound_chain(case):
        return "yes", True
    return "unknown", False


def _is_stray(case: Case) -> bool:
    """Whether the support is likelier a misreading than a claim. A plain, closely matched sentence needs no prior."""
    supporting, odds = case.forward.supporting, case.prior
    if case.backward.supporting.support > DROWNS * supporting.support and odds.direction < 0:
        return True
    if supporting.mirrored.all() and case.forward.opposing.support > supporting.support:
        return True
    is_loose = supporting.match.max() < SURE_MATCH and supporting.support < 1
    return bool(is_loose and min(odds.direction, case.sign * odds.same_sign) < UNLIKELY)


def _has_sound_chain(case: Case) -> bool:
    """A strong chain, which neither a chain of the other sign nor a direct statement speaks against."""
    if not case.agreeing or len(case.forward.opposing):
        return False
    best = case.agreeing[0]
    rival = max((chain.weight for chain in case.disagreeing), default=0)
    return best.weight >= max(LEAST_STEP ** len(best), OUTWEIGHS * rival)


def answer(view: View, cause: Topic, effect: Topic, hops: int, quotes: int = QUOTES) -> Answer:
    case, source = gather(view, cause, effect, hops), view.source
    verdict, indirect = decide(case)
    supporting, opposing = case.forward.supporting, case.forward.opposing
    against = opposing[~opposing.mirrored].support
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
        score=score(case),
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
        opposing = case.forward.opposing
        denies = opposing[opposing.links["denied"]].support * 2 >= opposing.support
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
