"""A whole question, such as "Could drought cause food riots?", as its two phrases."""

import re
from functools import cache

from knockon.ontology.concepts import meaning
from knockon.ontology.errors import UsageError
from knockon.ontology.inflection import word_table
from knockon.scoring.view import check_phrase

_MODALS = "could|can|may|might|will|would|should|does|do|did|is|are|was|were|has|have"
_OPENING = re.compile(rf"^(?:(?:is it (?:possible|likely|true) (?:that|for)|{_MODALS})\s+)*", re.IGNORECASE)
_BEFORE_VERB = re.compile(rf"(?:\s+(?:{_MODALS}|be|been|to|ever|really|also|possibly|help|likely))+$", re.IGNORECASE)
_OPEN_ENDED = re.compile(r"\s*(what|which|why)\b", re.IGNORECASE)
_ASK_FOR_A_LIST = "`ask` needs both a cause and an effect; for a list, use `causes PHRASE` or `effects PHRASE`."
_MOVES = {"promotes": "", "backward": "", "inhibits": "less ", "worsens": "worse ", "improves": "better "}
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
    for pattern, kinds in map(_verbs, _TIERS):
        # In "tax cuts boost growth" and "rates lower fuel prices" the verb is the first that can follow "could".
        found = sorted(pattern.finditer(text), key=lambda verb: verb[0].endswith("s"))
        if found:
            kind = kinds[found[0][0].lower()]
            before, after = _BEFORE_VERB.sub("", text[: found[0].start()].strip()), text[found[0].end() :].strip()
            if _MOVES[kind] and meaning(_MOVES[kind] + after).key == meaning(after).key:
                return _named(before, _MOVES[kind] + re.sub(r"^(?:the|an?)\s", "", after))
            if not _MOVES[kind]:
                return _named(after, before) if kind == "backward" else _named(before, after)
    raise UsageError(
        f'Could not find a cause and an effect in {question!r}; give two phrases, or ask "Could X cause Y?".'
    )


def _named(cause: str, effect: str) -> tuple[str, str]:
    if _OPEN_ENDED.fullmatch(cause) or _OPEN_ENDED.fullmatch(effect):  # "drought causes what?"
        raise UsageError(_ASK_FOR_A_LIST)
    return cause, effect
