"""What a concept's name is worth on a map or in a list, what it is about, and how the documents spell it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from knockon.ontology.concepts import is_vague
from knockon.ontology.contrast import contrasts
from knockon.ontology.lexicon import LINKS, read_words, word_of
from knockon.ontology.records import Mention
from knockon.ontology.words import word_lines, word_set
from knockon.scoring.matching import wording

BARE, HOLLOW, CLAUSE, LIST, DATED, WORDY = 0.3, 0.35, 0.25, 0.6, 0.5, 0.8  # what each leaves of a name's worth
WORDS = Path(__file__).with_suffix(".txt")
PLAIN_WORDS = 3
SAME_COSINE, RELATED_COSINE = 0.86, 0.8  # for any two names; and for two whose words start alike
STEM = 6  # letters
_CLAUSE_KINDS = frozenset({"auxiliary", "subordinator", "negation", "carrier"})
_WORD = re.compile(r"\w[\w'’.&-]*\w|\w")


@dataclass(frozen=True)
class Gist:
    """What a name is about: "agricultural conditions" and "agriculture" have the same."""

    stems: frozenset[str]
    head: str
    entry: int  # its line in the list of synonyms, or 0

    @property
    def modifiers(self) -> frozenset[str]:
        return self.stems - {self.head}

    def is_like(self, other: "Gist") -> bool:
        return (self.stems, self.head) == (other.stems, other.head) or 0 < self.entry == other.entry

    def covers(self, other: "Gist") -> bool:
        """Whether the other is this, or a kind of it."""
        return self.head == other.head and self.stems <= other.stems


@cache
def listed(file: Path = WORDS) -> dict[str, frozenset[str]]:
    """The words of each kind, in a file of lines `kind: words`."""
    kinds: dict[str, frozenset[str]] = defaultdict(frozenset)
    for line in file.read_text("utf-8").splitlines():
        kind, _, words = line.partition("#")[0].partition(":")
        kinds[kind] |= {word.replace("_", " ") for word in words.split()}
    return kinds


@lru_cache(100_000)
def clarity(name: str, key: str) -> float:
    """From 0 for a vague concept to 1 for a short noun phrase that can be understood alone."""
    if is_vague(key):
        return 0
    words = read_words(name)
    is_clause = words[-1].text.endswith("ed") and not words[-1].text.endswith("eed")
    is_clause |= any(word.kind in _CLAUSE_KINDS or word.text in listed()["clause"] for word in words)
    worth = BARE if is_bare(name) else HOLLOW if words[-1].base in listed()["hollow"] and key not in _synonyms() else 1
    worth *= CLAUSE if is_clause else 1
    worth *= LIST if any(word.kind == "conjunction" for word in words) else 1
    worth *= DATED if re.search(r"\d{3}|^\d|'s\b", name) and not words[-1].things else 1
    return worth * WORDY ** max(len(name.split()) - PLAIN_WORDS, 0)


def is_bare(name: str) -> bool:
    """True of "costs" and "other areas", which leave out what they are of."""
    bases = wording(name).spelt
    if len(bases) > 1 and " ".join(sorted(bases)) in _synonyms():
        return False  # a set phrase, such as "climate change"
    words = [word for word in bases if word not in listed()["padding"]]
    return not words or (
        len(words) == 1 and (is_vague(words[0]) or bool({words[0], bases[words[0]]} & listed()["bare"]))
    )


@lru_cache(100_000)
def gist(name: str) -> Gist:
    name = name.removeprefix("risk for ")
    bases = [base for word in read_words(name) for base in word.base.split()]
    content = [base for base in bases if base not in word_set("function")] or bases or [name]
    kept = [base for base in content if base not in listed()["padding"]] or content
    start = bases.index(kept[0]) if bases else 0
    end = next((at for at in range(start, len(bases)) if word_of(bases[at]).kind in LINKS), len(bases))
    head = next((base for base in reversed(bases[:end]) if base in kept), kept[-1])
    return Gist(frozenset(map(_stem, kept)), _stem(head), _synonyms().get(" ".join(sorted(bases)), 0))


def are_same(one: str, other: str, cosine: float) -> bool:
    """Whether two names are one thing in other words."""
    first, second = gist(one), gist(other)
    start_alike = {stem[:4] for stem in first.stems} == {stem[:4] for stem in second.stems}
    is_near = cosine >= (RELATED_COSINE if start_alike else SAME_COSINE)
    return (first.is_like(second) or is_near) and not are_rivals(one, other)


def is_kind(name: str, broader: str) -> bool:
    """True of "winter wheat crop" and "crops". A bare word has no kinds: not all prices move together."""
    own = gist(broader)
    return own.covers(gist(name)) and not is_bare(broader) and not are_rivals(name, broader)


def are_rivals(one: str, other: str) -> bool:
    first, second = wording(one), wording(other)
    return bool(first.figurative ^ second.figurative) or contrasts(first.spelt.keys(), second.spelt.keys())


def with_pole(name: str) -> str:
    """A name that says what more of it is, where its own words do not: "monetary policy tightness"."""
    poles = [pole for pole in ("tightness", "strength") if " ".join(wording(name.lower()).spelt) in listed()[pole]]
    return " ".join([name, *poles])


def spelling(name: str, mentions: Sequence[Mention]) -> str:
    """The name with the capitals that all of these mentions give it, where no sentence or headline calls for them."""
    forms: dict[str, list[str]] = defaultdict(list)
    for mention in mentions:
        initials = [word[0] for word in mention.sentence.split() if len(word) > 3]
        is_headline = len(initials) > 1 and sum(map(str.isupper, initials)) > 0.7 * len(initials)
        for word in () if is_headline else _WORD.finditer(mention.sentence):
            before = mention.sentence[: word.start()].rstrip(" \"“'‘(")[-1:]
            if not word[0].istitle() or before.isalnum() or before == ",":
                forms[word[0].lower()].append(word[0])
    name = re.sub("^capita ", "per capita ", name)  # a concept loses a preposition at its start
    return _WORD.sub(lambda word: max(forms[word[0]], default=word[0]), name)  # lower case sorts last


@lru_cache(100_000)
def _stem(base: str) -> str:
    return next((words for words in listed()["same"] if base in words.split()), base)[:STEM]


@cache
def _synonyms() -> dict[str, int]:
    """By its sorted words, the line of each listed wording."""
    lines = enumerate(word_lines("synonyms"), 1)
    return {" ".join(sorted(name.split("_"))): number for number, line in lines for name in line.split()}
