"""Reading phrases by an analyst's terms.

A term catches a phrase of which it is the head: "worsening urban TERM outcomes in Haiti", not "reports on TERM" or
"TERM surveys". It is read as one word, so that nothing inside it is taken for a trend or for filler.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knockon.ontology.concepts import GLUE, Meaning, key_of, meaning, name_of, phrase_text, without_filler
from knockon.ontology.inflection import word_table
from knockon.ontology.lexicon import LINKS, Word, read_words
from knockon.ontology.terms import Rows, Rules, Stand, Term
from knockon.ontology.trends import head_word, split_trend

MOST_MODIFIERS = 2  # words before a term; with more, it is seldom what the phrase is about
_STEERING = frozenset({"harm", "measure", "constraint", "funds"})  # these decide which way "worse" or "tight" points
_PADDING = [(side, text.split()) for side, text in word_table("padding")]


@dataclass(frozen=True)
class Reading:
    meaning: Meaning
    head: str  # the key of the concept that heads it
    rows: Rows  # that cover it


@dataclass(frozen=True)
class _Run:
    start: int
    end: int
    stand: Stand


class Vocabulary:
    """With no terms it is false, and changes nothing."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self.rules = Rules(terms)
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for key in self.rules.words:
            self._by_word[max(key.split(), key=len)].append(key)
        self._named = lru_cache(100_000)(self._concepts_in)

    def __bool__(self) -> bool:
        return bool(self.rules.terms)

    def meaning(self, phrase: str) -> Meaning:
        reading = self.read(phrase) if self else None
        return reading.meaning if reading and reading.rows else meaning(phrase)

    def read(self, phrase: str) -> Reading | None:
        """None unless a wording from either side of a row heads the phrase."""
        words = read_words(phrase_text(phrase))
        if not (runs := self._listed(words, self._runs(words))):
            return None
        first, end = runs[0].stand, _past_padding(words, runs[-1].end)
        written = words[runs[0].start : runs[-1].end]
        whole = Word(name_of(words[runs[0].start : end]), "", things=self._things(written, first))
        trend, rest = split_trend([*words[: _before_padding(words, runs[0].start)], whole, *words[end:]])
        rest = without_filler(rest)
        if whole not in rest or not _heads(rest, at := rest.index(whole)):
            return None
        concepts = dict.fromkeys(run.stand.key for run in runs)
        rest[at : at + 1] = self.rules.words[first.key] if len(concepts) == 1 else written
        rows = [row for run in runs for row in (*run.stand.rows, *self.rules.placing.get(run.stand.key, ()))]
        trend = trend if first.sign > 0 else -(trend or 1)
        return Reading(Meaning(trend, name_of(rest), key_of(rest)), first.key, tuple(dict.fromkeys(rows)))

    def is_placed(self, name: str) -> bool:
        """Whether any concept could be barred from standing in for this one."""
        return bool(self) and not self._named(name).isdisjoint(self.rules.placing)

    def are_distinct(self, one: str, other: str) -> bool:
        return bool(self) and any(self.rules.are_distinct(*pair) for pair in self._differences(one, other))

    def ruled(self, asked: Sequence[str], found: Sequence[str], guesses: NDArray[np.floating]) -> NDArray[np.floating]:
        """`guesses` of how well each found name (column) stands in for each asked one (row), overruled by the terms."""
        if not self.rules.placing:
            return guesses
        guesses = guesses.copy()
        columns = [column for column, name in enumerate(found) if self._named(name)]
        for row, name in enumerate(asked):
            for column in columns if self._named(name) else ():
                if (ruling := self._ruling(name, found[column])) is not None:
                    guesses[row, column] = ruling
        return guesses

    def _ruling(self, asked: str, found: str) -> int | None:
        pairs = self._differences(asked, found)
        if any(one in self.rules.lineage(other) for one, other in pairs):
            wanted, given = self.read(asked), self.read(found)
            if wanted and given and wanted.meaning.key == wanted.head and wanted.head in self.rules.lineage(given.head):
                return 1
        is_barred = any(other in self.rules.lineage(one) or self.rules.are_distinct(one, other) for one, other in pairs)
        return 0 if is_barred else None

    def _differences(self, one: str, other: str) -> list[tuple[str, str]]:
        first, second = self._named(one), self._named(other)
        return [(own, theirs) for own in first - second for theirs in second - first]

    def _concepts_in(self, name: str) -> frozenset[str]:
        return frozenset(run.stand.key for run in self._runs(read_words(name)))

    def _runs(self, words: list[Word]) -> list[_Run]:
        """Where known wordings stand, in order. Of two that overlap, the longer wins."""
        bases = {base for word in words for base in word.base.split()}
        keys = {key for base in bases for key in self._by_word.get(base, ()) if bases.issuperset(key.split())}
        if not keys:
            return []
        wanted = {base for key in keys for base in key.split()}
        found = []
        for start in (at for at, word in enumerate(words) if word.kind not in GLUE):
            for end, last in enumerate(words[start:], start + 1):
                if last.kind not in GLUE and not wanted.issuperset(last.base.split()):
                    break
                if (key := key_of(words[start:end])) in keys and (last.kind not in GLUE or last.base in key.split()):
                    found.append(_Run(start, end, self.rules.stand(key)))
        kept: list[_Run] = []
        for run in sorted(found, key=lambda run: (run.start - run.end, run.start)):
            if all(run.end <= other.start or other.end <= run.start for other in kept):
                kept.append(run)
        return sorted(kept, key=lambda run: run.start)

    def _listed(self, words: list[Word], runs: list[_Run]) -> list[_Run]:
        """The first run, and those that make one list with it, of one concept or its kinds: "TERM and TERM"."""
        listed = runs[:1]
        for run in runs[1:]:
            between, first = words[_past_padding(words, listed[-1].end) : run.start], listed[0].stand
            is_next = not between or between[0].kind == "conjunction"
            is_akin = self.rules.lineage(first.key).keys() & self.rules.lineage(run.stand.key).keys()
            own = [word for word in between if word.kind != "conjunction"]
            if not (is_next and is_akin and run.stand.sign == first.sign and _only_modify(own)):
                break
            listed.append(run)
        return listed

    def _things(self, written: list[Word], stand: Stand) -> frozenset[str]:
        """A term that means a harm is one, so that it grows when it worsens."""
        meant = [self.rules.words[key] for key in self.rules.lineage(stand.key)] if stand.sign > 0 else []
        return _STEERING & frozenset[str]().union(*(head_word(words).things for words in (written, *meant)))


def vocabulary_from(stored: Iterable[Mapping[str, Any]]) -> Vocabulary:
    """From the properties of Term nodes."""
    terms = (Term(row["term"], row["relation"], row["concept"], row["line"]) for row in stored)
    return Vocabulary(sorted(terms, key=lambda term: term.line))


def _before_padding(words: list[Word], start: int) -> int:
    before = [word.text for word in words[:start]]
    pads = (len(pad) for side, pad in _PADDING if side == "before" and before[-len(pad) :] == pad)
    return start - next(pads, 0)


def _past_padding(words: list[Word], end: int) -> int:
    after = [word.text for word in words[end:]]
    size = next((len(pad) for side, pad in _PADDING if side == "after" and after[: len(pad)] == pad), 0)
    return _past_padding(words, end + size) if size else end


def _heads(words: list[Word], at: int) -> bool:
    return _only_modify(words[:at]) and all(
        word.kind in LINKS or word.kind == "time" for word in words[at + 1 : at + 2]
    )


def _only_modify(words: list[Word]) -> bool:
    """True of "urban household", but not of "reports on" or "agencies monitoring"."""
    has_verb = any(word.text.endswith("ing") for word in words[1:])
    return len(words) <= MOST_MODIFIERS and not has_verb and all(word.kind in ("", "size", "time") for word in words)
