"""A whole question, such as "Could drought cause food riots?", as its two phrases."""

import re
from functools import cache

from knockon.ontology.concepts import meaning, names_something
from knockon.ontology.errors import UsageError
from knockon.ontology.inflection import word_table
from knockon.ontology.lexicon import word_of
from knockon.scoring.view import check_phrase

_MODALS = "could|can|may|might|will|would|should|does|do|did|is|are|was|were|has|have"
_OPENING = re.compile(
    rf"^(?:(?:is it (?:possible|likely|true) (?:that|for)|(?:{_MODALS})(?:n['’]t|not)?|(?:can|won)['’]t)\s+)*",
    re.IGNORECASE,
)
_BEFORE_VERB = re.compile(rf"(?:\s+(?:{_MODALS}|be|been|to|ever|really|also|possibly|help|likely))+$", re.IGNORECASE)
_OPEN_ENDED = re.compile(r"\s*(what|which|why)\b", re.IGNORECASE)
_ASK_FOR_A_LIST = "`ask` needs both a cause and an effect; for a list, use `causes PHRASE` or `effects PHRASE`."
_MOVES = {"promotes": "", "backward": "", "inhibits": "less ", "worsens": "worse ", "improves": "better "}
_OFTEN_BEGINS_A_NOUN = ("fuel", "lower", "slow", "mean", "stop", "spark", "drive", "produce")
_TIERS = (("promotes", "inhibits", "backward"), ("worsens", "improves"), ("weak promotes", "weak inhibits"))


@cache
def _verbs(tier: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    kinds = {verb: kind.split()[-1] for kind, verb in word_table("question_verbs") if kind in tier}
    longest_first = sorted(kinds, key=len, reverse=True)
    return re.compile(rf"(?<=\s)({'|'.join(map(re.escape, longest_first))})(?=\s)", re.IGNORECASE), kinds


def two_phrases(question: str) -> tuple[str, str]:
    """The cause and the effect. "Do tariffs reduce imports?" asks about tariffs and less imports."""
    check_phrase(question)
    if _OPEN_ENDED.match(question):
        raise UsageError(_ASK_FOR_A_LIST)
    text = _OPENING.sub("", " ".join(question.split()).rstrip("?.! "))
    for verb, kind in _verbs_in(text):
        before, after = _BEFORE_VERB.sub("", text[: verb.start()].strip()), text[verb.end() :].strip()
        if not _MOVES[kind]:
            return _named(after, before) if kind == "backward" else _named(before, after)
        if meaning(_MOVES[kind] + after).key == meaning(after).key:
            return _named(before, _MOVES[kind] + re.sub(r"^(?:the|an?)\s", "", after))
    raise UsageError(
        f'Could not find a cause and an effect in {question!r}; give two phrases, or ask "Could X cause Y?".'
    )


def _verbs_in(text: str) -> list[tuple[re.Match[str], str]]:
    """The words that may be the question's verb, each with its kind, the likeliest first."""
    found = [
        (tier, verb, kinds[verb[0].lower()])
        for tier, (pattern, kinds) in enumerate(map(_verbs, _TIERS))
        for verb in pattern.finditer(text)
        if not (tier and _is_noun(text[: verb.start()], text[verb.end() :]))
    ]
    ends = {verb.start() - 1 for _, verb, _ in found if verb[0].lower() not in _OFTEN_BEGINS_A_NOUN}

    def doubt(tier: int, verb: re.Match[str]) -> tuple[bool, ...]:
        # "Cut" ends the subject of "a tax cut boost growth", but not of "taxes cut damage claims".
        ends_subject = bool(tier) and verb.end() in ends and not text[: verb.start()].endswith(("s ", "ing "))
        # After "could" no verb ends in s.
        return ends_subject, bool(tier), verb[0].endswith("s"), verb[0].lower() in _OFTEN_BEGINS_A_NOUN, tier > 1

    return [(verb, kind) for _, verb, kind in sorted(found, key=lambda one: doubt(*one[:2]))]


def _is_noun(before: str, after: str) -> bool:
    """True of "increase" in "an increase in prices", and of "fuel" in "higher fuel subsidies"."""
    last, following = word_of(before.split()[-1].lower()), after.split()[0].lower()
    return (
        last.kind in ("article", "preposition")
        or "adjective" in last.roles
        or following in ("in", "of", "to")
        or (not names_something(before) and before.split()[-1].lower().endswith("ing"))
    )


def _named(cause: str, effect: str) -> tuple[str, str]:
    if _OPEN_ENDED.fullmatch(cause) or _OPEN_ENDED.fullmatch(effect):  # "drought causes what?"
        raise UsageError(_ASK_FOR_A_LIST)
    return cause, effect
