"""Two things that word lists know better than the network: which things are bad, and how a claim is disowned."""

import re

from knockon.ontology.concepts import meaning
from knockon.ontology.records import Relation, Stance

_WORSENS = re.compile(r"\b(worse|aggravat|exacerbat)", re.IGNORECASE)
_IMPROVES = re.compile(r"\b(improv|better|ameliorat)", re.IGNORECASE)
_CLAIM = "(?:idea|notion|claim|theor(?:y|ie)|view|belief|suggestion|hypothes[ie]s|possibility|allegation|conclusion)s?"
_DISOWNS = (
    "reject|dismiss|refut|debunk|disput|disprov|discredit|contradict|den(?:y|ie)|rul\\w+ out|doubt on|cold water on"
)
_DISOWNED_AHEAD = re.compile(
    rf"\b(?:(?:{_DISOWNS})\w*(?: \w+){{0,2}} {_CLAIM}|myth|misconception) that\b", re.IGNORECASE
)
_DISOWNED_AFTER = re.compile(
    r"\b(?:but|though|although|yet),? (?:\w+ ){0,2}(?:evidence|data|studies|research|facts) "
    r"(?:do|does|did|has|have) not (?:support|b[eo]\w+ out|confirm|back)",
    re.IGNORECASE,
)
_INSTEAD_OF = re.compile(r"(?:, (?:and )?not|\brather than)(?: (?:by|to|from|because of))?(?: (?:the|an?))? ")
_NEGATIVE = re.compile(r"\b(?:not?|never|neither|little|un\w+)\b|n['’]t\b", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r";|,\s+(?:but|and|saying|arguing|\w+ing that)\b|\b(?:not|no|never|nobody)\b", re.IGNORECASE)


def reread_relation(relation: Relation, cue: str, effect: str) -> Relation:
    """To worsen a bad thing promotes it, and to improve one inhibits it."""
    worsens = _WORSENS.search(cue)
    if (worsens or _IMPROVES.search(cue)) and meaning(f"worse {effect}").trend == (meaning(effect).trend or 1):
        return "promotes" if worsens else "inhibits"
    return relation


def reread_stance(stance: Stance, sentence: str, cause: tuple[int, int], effect: tuple[int, int]) -> Stance:
    """A link is denied if it stands in a claim that the sentence disowns, or is the rejected one of two."""
    start, end = min(cause + effect), max(cause + effect)
    if contrast := _INSTEAD_OF.search(sentence, start):
        if contrast.end() == max(cause, effect)[0]:
            return "denied"
        if stance == "denied" and end <= contrast.start() and not _NEGATIVE.search(sentence, 0, contrast.start()):
            stance = "asserted"
    ahead = _DISOWNED_AHEAD.search(sentence, max(0, start - 200), start)
    if ahead and not _NEW_CLAUSE.search(sentence, max(0, ahead.start() - 12), end):
        return "denied"
    if " that " in sentence[:start] and _DISOWNED_AFTER.search(sentence, end, end + 120):
        return "denied"
    return stance
