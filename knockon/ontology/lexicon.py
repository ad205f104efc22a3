"""A phrase as a list of words, each with what the word lists say of it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from knockon.ontology.inflection import base_form, word_table
from knockon.ontology.words import word_set

LINKS = frozenset({"preposition", "direction", "subordinator"})  # the kinds that end a noun's group of words
NOTHING: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Word:
    """A word, or an expression that acts as one ("high school", "picked up")."""

    text: str
    base: str  # base forms, with spaces between
    kind: str = ""  # its label in grammar.txt; empty for a word of content
    things: frozenset[str] = NOTHING  # its labels in things.txt
    sense: str = ""  # the way it moves a thing, by trends.txt; empty if it does not
    roles: frozenset[str] = NOTHING  # as a trend: noun, verb, adjective, comparative, participle
    needs_measure: bool = False
    is_bound: bool = False  # whether the words around it may give it a trend

    def plain(self) -> "Word":
        """This word where it turns out to be no trend."""
        return replace(self, sense="", roles=NOTHING, kind="")


_LETTERS = r"[^\s!-/:-@\[-`{-~\u2010-\u2027]+"  # not `\w`, which would cut other scripts at their marks
_TOKEN = re.compile(rf"(?:[a-z]\.){{2,}}(?!\w)|{_LETTERS}(?:(?:[-'.&/]|(?<=\d),(?=\d)){_LETTERS})*(?:\+\+?|#)?|[%&,]")
_PREFIX = re.compile(r"\b(non|anti|re|co|pre|de|un|sub|over|under|multi|semi|inter|micro|e)-(?=[a-z])")
_DEGREE = re.compile(r"\b(ever|much|still|more|less)-(?=[a-z])")  # "ever-larger" is two words
_NUMBER = re.compile(r"[€£¥]?\d[\d.,]*(?:-?(?:fold|percent|point)|bn|bps|m)?")


def _bases(text: str) -> str:
    if text.isalpha():
        return base_form(text)
    parts = re.split(r"[- ]", _PREFIX.sub(r"\1", text))
    return " ".join(base_form(part.replace(".", "") if part[:1].isalpha() else part) for part in parts)


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, frozenset[str]]:
    groups = defaultdict(set)
    for key, label in pairs:
        groups[key].add(label)
    return {key: frozenset(labels) for key, labels in groups.items()}


def _trend_entries(*roles: str) -> dict[str, tuple[str, bool]]:
    """Sense, and whether a measure is needed, of each word that has one of `roles`."""
    return {
        text.rstrip("?"): (label.split()[-1], text.endswith("?"))
        for label, text in word_table("trends")
        if set(roles) & set(label.split())
    }


_KINDS = {text: kind for kind, text in word_table("grammar")}
_THINGS = _grouped((_bases(text), label) for label, text in word_table("things"))
_COMPARATIVES = _trend_entries("comparative")
_ADJECTIVES = _trend_entries("adjective", "comparative")
_NOUNS = {_bases(text): entry for text, entry in _trend_entries("noun").items()}
_VERBS = {_bases(text): entry for text, entry in _trend_entries("verb").items()}
_BOUND = _grouped((_bases(text), label) for label, text in word_table("bound_trends"))

_WRITTEN_EXPRESSIONS = {text for text in (*_KINDS, *_ADJECTIVES) if " " in text}
_INFLECTED_EXPRESSIONS = {base for base in (*_NOUNS, *_VERBS, *_THINGS, *_BOUND) if " " in base} | {
    _bases(text.replace("_", " ")) for text in word_set("look_alikes")
}
_SECOND_WORDS = _grouped(
    (bases[0], bases[1]) for bases in map(str.split, (*map(_bases, _WRITTEN_EXPRESSIONS), *_INFLECTED_EXPRESSIONS))
)
_LONGEST_EXPRESSION = 3


@lru_cache(maxsize=1 << 17)
def word_of(text: str) -> Word:
    base = _bases(text)
    things = _THINGS.get(base, NOTHING) | _things_of_parts(text)
    if kind := _KINDS.get(text) or (_NUMBER.fullmatch(text) and "amount"):
        return Word(text, base, kind, things, sense="not" if kind == "negation" else "")
    is_bound = base in _BOUND or "hindrance" in things
    adjective = text.partition("-than-")[0]
    if adjective not in _ADJECTIVES and base not in _VERBS and base not in _NOUNS:
        return Word(text, base, "", things, is_bound=is_bound)
    entries = {"adjective": _ADJECTIVES.get(adjective), "comparative": _COMPARATIVES.get(adjective)}
    first = text.partition(" ")[0]
    inflected = first.removesuffix("s") != base.partition(" ")[0] and not first.endswith(("ion", "ions", "es", "'s"))
    if inflected or "object" not in things:
        entries["verb"] = _VERBS.get(base)
    if inflected:
        entries["participle"] = entries["verb"]
    if first.endswith("ing") or not inflected or not entries["verb"]:
        entries["noun"] = _NOUNS.get(base) or entries.get("participle")
    found = {role: entry for role, entry in entries.items() if entry}
    sense, needs_measure = next(iter(found.values()), ("", False))
    return Word(text, base, "", things, sense, frozenset(found), needs_measure, is_bound)


@lru_cache(maxsize=1 << 14)
def beside(word: Word, things: frozenset[str]) -> Word:
    """The word with the trend, if any, that it states of such things: "failed" beside "crops"."""
    for label in sorted(_BOUND.get(word.base, ())):
        *roles, sense, kind = label.split()
        if kind in things:
            if "verb" in roles and word.text.partition(" ")[0].endswith(("ed", "ing", "broke", "broken")):
                roles = ["verb", "participle", "noun"] if "ing" in word.text else ["verb", "participle"]
            elif "object" in word.things:
                roles = [role for role in roles if role != "verb"]
            if roles:
                return replace(word, sense=sense, roles=frozenset(roles), needs_measure=False)
    return word


def _things_of_parts(text: str) -> frozenset[str]:
    """ "Covid-19" is a harm and "economic growth" a measure, since a part of each is."""
    if text.isalpha():
        return NOTHING
    parts = (_THINGS.get(base, NOTHING) for base in _bases(text).split())
    return NOTHING.union(*parts) & {"harm", "measure"}


def read_words(text: str) -> list[Word]:
    """The words of lower-case `text`, with each listed expression as one."""
    words = list(map(word_of, _TOKEN.findall(_DEGREE.sub(r"\1 ", text) if "-" in text else text)))
    for at, word in enumerate(words):  # the list shrinks as it is read
        if word.base in _SECOND_WORDS and at + 1 < len(words) and words[at + 1].base in _SECOND_WORDS[word.base]:
            _join_expression(words, at)
    return words


def _join_expression(words: list[Word], start: int) -> None:
    for end in range(start + _LONGEST_EXPRESSION, start + 1, -1):
        text = " ".join(word.text for word in words[start:end])
        if text in _WRITTEN_EXPRESSIONS or " ".join(word.base for word in words[start:end]) in _INFLECTED_EXPRESSIONS:
            words[start:end] = [word_of(text)]
            return
