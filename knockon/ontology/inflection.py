"""One form for all the inflections and spellings of a word.

Derived words stay apart (product, production, productivity), but for a short list of nouns that only name
their verb's event.
"""

import re
import unicodedata
from functools import lru_cache

from knockon.ontology.words import word_lines, word_set


def word_table(name: str) -> list[tuple[str, str]]:
    """The (label, word) pairs of a list written as `label: words`, with `;` or a new line between entries."""
    entries = (entry.partition(":") for line in word_lines(name) for entry in line.split(";"))
    return [
        (label.strip().replace("_", " "), word.replace("_", " "))
        for label, _, words in entries
        for word in words.split()
    ]


_LISTED = {word: word for word in word_set("uninflected")} | {form: base for base, form in word_table("forms")}

_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(lab|col|behavi|fav|harb|neighb|hon|hum|tum|vap|od|rum|flav|arm|vig|endeav)our", r"\1or"),
        (r"(?<=...[^aeiouwvc])(?<!pr)(?<!rt)(?<!ch)(?<!prom)(?<!prem)is(?=(e|er|ation|ational)$)", "iz"),
        (r"aem(?=i|o|at)", "em"),
    ]
]
_MAY_BE_BRITISH = re.compile("our|is[ae]|aem")
_PLURAL_IN_ES = re.compile(r"(ss|sh|ch|x|zz)es$")
_VERB_ENDING = re.compile(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing)")
_DOUBLED = re.compile(r"..([bdgmnprt])\1$")
_LOST_E = re.compile(
    r"""(?: [cvu] | [^s]s | [^z]z | [^n]g | [^aeiourlw]l         # reduce, cause, merge, settle
          | [^eo]at | [^aeiou](?:ut|ot|[aiou]d|[aiu]r|in|[aiou]k|[iu]m|ap|ib|[iu]l) | uir | uid  # inflate, decline
          | com | hal | ced | writ                               # overcome, concede
          | ^[^aeiou]*[aeiouy][^aeiouwxy]                        # one short syllable: hope, vote
        )$""",
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 17)
def base_form(word: str) -> str:
    """The form that stands for `word` in a concept's key: "prices" gives "price", "flooding" gives "flood"."""
    word = _unaccented(word.lower()).removesuffix("'s") or word
    if word not in _LISTED:
        word = _singular(word)
    if word not in _LISTED:
        word = _verb_stem(word)
    if _MAY_BE_BRITISH.search(word):
        for british, american in _AMERICAN:
            word = british.sub(american, word)
    return _LISTED.get(word, word)


def _unaccented(word: str) -> str:
    """Latin letters without their accents. Other scripts' marks tell words apart, so they stay."""
    if word.isascii():
        return word
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word))
    return plain if plain.isascii() and plain.isalnum() else word


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word[-2].isdigit():
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if _PLURAL_IN_ES.search(word) else word[:-1]


def _verb_stem(word: str) -> str:
    if not word.endswith(("ed", "ing")) or len(word) > 40 or not (match := _VERB_ENDING.fullmatch(word)):
        return word
    stem = match[1]
    if word.endswith("ied"):
        return stem[:-1] + "y"
    if _DOUBLED.search(stem):
        return stem[:-1]
    return stem + "e" if _LOST_E.search(stem) else stem
