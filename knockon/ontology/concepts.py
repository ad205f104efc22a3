"""How a phrase becomes a concept and a trend: "higher oil prices" is oil prices, going up."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from knockon.ontology.inflection import base_form
from knockon.ontology.lexicon import LINKS, Word, read_words, word_of
from knockon.ontology.noun_phrases import is_adjective
from knockon.ontology.trends import split_trend
from knockon.ontology.words import word_set

__all__ = ["Meaning", "base_form", "is_trend_word", "is_vague", "meaning", "names_something", "phrase_text"]
__all__ += ["GLUE", "key_of", "name_of", "without_filler"]

_STRAIGHT = str.maketrans("‘’“”\u2010\u2011", "''\"\"--", "\u00ad\u200b\ufeff")
GLUE = LINKS | {"article", "conjunction", "auxiliary"}  # never at either end of a name
_NOT_IN_KEY = frozenset({"article", "conjunction", "auxiliary", "preposition", "subordinator"})
_POINTS_BACK = frozenset({"this", "these", "those", "that", "such"})


@dataclass(frozen=True)
class Meaning:
    """What a phrase is about, and which way that moves."""

    trend: int  # +1, -1, or 0 where none is stated
    name: str  # the phrase less trend and filler, in its own order and inflection
    key: str  # the same for all phrases about one concept


def phrase_text(text: str) -> str:
    """The text as written, in lower case, with single spaces and straight quotes."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_STRAIGHT))
    return " ".join(text.lower().split())


def meaning(phrase: str) -> Meaning:
    """The concept and trend of any text. Name and key are empty only for a blank one."""
    text = phrase_text(phrase)
    trend, words = split_trend(read_words(text))
    if not (words := without_filler(words)):
        text = text or phrase.strip()
        return Meaning(0, text, text)
    return Meaning(trend, name_of(words), key_of(words))


def name_of(words: list[Word]) -> str:
    return " ".join([word.text for word in words]).replace(" ,", ",")


def names_something(phrase: str) -> bool:
    """False for pronouns, fragments, and phrases that lean on an earlier sentence ("these factors")."""
    if phrase.strip() in ("US", "IT", "WHO") or phrase.strip().endswith((" US", " WHO")):
        return True
    words = read_words(phrase_text(phrase))
    content = [word for word in words if _has_content(word)]
    if not content or (words[0].text in _POINTS_BACK and is_vague(key_of(content))):
        return False
    return any(not word.sense or word.roles == {"noun"} or "event" in word.things for word in content)


def is_trend_word(word: str) -> bool:
    """Whether the word can state a trend, whatever stands around it."""
    return bool(word_of(phrase_text(word)).sense)


@lru_cache(100_000)
def is_vague(key: str) -> bool:
    """Whether a concept is too general to mean the same in two sentences: problems, effects, people."""
    parts = [part for part in key.split() if part not in word_set("function") and part not in word_set("pronouns")]
    if parts and not any(word_of(part).things & {"vague", "empty"} for part in parts):
        return False  # most keys, and looking up whole phrases is slow
    whole = (" ".join(parts), " ".join(reversed(parts)))
    return any("vague" in word_of(text).things for text in whole) or (
        key != "us" and all(word_of(part).things & {"vague", "empty"} for part in parts)
    )


def _has_content(word: Word) -> bool:
    if (
        word.kind not in ("", "time", "opener")
        or word.text in word_set("function")
        or word.text in word_set("pronouns")
    ):
        return False
    return "empty" not in word.things and any(map(str.isalpha, word.text))


def without_filler(words: list[Word]) -> list[Word]:
    kept: list[Word] = []
    for at, word in enumerate(words):
        if not word.kind:
            may_measure = "level" in word.things or "tally" in word.things
            if not (may_measure and kept and _only_measures(word, kept[-1], words[at + 1 : at + 2])):
                kept.append(word)
        elif word.text == "of" and kept and "extent" in kept[-1].things and at + 1 < len(words) and _is_bare(kept):
            kept.clear()
        elif not _is_filler(word, kept, words[at + 1 : at + 2]):
            kept.append(word)
    if len(kept) > 1 and kept[0].base == kept[1].base and not kept[0].kind:
        del kept[0]  # a heading ran into its text: "Prices Price pressures"
    while kept and kept[-1].kind in GLUE and (kept[-1].text != "a" or len(kept) == 1):
        kept.pop()
    return kept


def _is_bare(words: list[Word]) -> bool:
    """True of "large amounts", but not of "blood levels"."""
    return all(word.kind for word in words[:-1])


def _only_measures(word: Word, before: Word, after: list[Word]) -> bool:
    """True of the last word of "ozone levels" and "crime rates"."""
    if before.kind or (after and not after[0].kind) or (after and after[0].text == "of"):
        return False
    if "level" in word.things:
        return not is_adjective(before)  # "occupational exposure"
    return "tally" in word.things and "harm" in before.things


def _is_filler(word: Word, kept: list[Word], after: list[Word]) -> bool:
    if word.kind == "filler":
        return True
    if not kept:
        counts = word.kind == "amount" and bool(after) and after[0].text.endswith("s") and not _is_year(word.text)
        return word.kind in GLUE or counts or (word.kind == "opener" and bool(after) and not after[0].kind)
    return word.kind == "conjunction" and kept[-1].kind in GLUE and kept[-1].text != ","


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.startswith(("1", "20"))


def key_of(words: list[Word]) -> str:
    bases = []
    ordered = False
    last = len(words) - 1
    for at, word in enumerate(words):
        if not word.kind:  # in "Rome attacked Carthage" order tells who did what
            ordered = ordered or (0 < at < last and word.text.endswith("ed") and not words[at - 1].kind)
        elif word.kind in _NOT_IN_KEY and not (word.text == "a" and at == last):
            continue
        elif word.kind == "direction":
            if (
                word.text == "to"
                and 0 < at < last
                and ("target" in words[at - 1].things or "verb" in words[at + 1].things)
            ):
                continue
            ordered = True
        bases.append(word.base)
    key = " ".join(bases)
    return key if ordered else " ".join(sorted(key.split()))
