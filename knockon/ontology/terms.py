"""An analyst's terms, and what follows from all of them together."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from knockon.ontology.concepts import GLUE, key_of, meaning, phrase_text
from knockon.ontology.errors import UsageError
from knockon.ontology.hashing import short_hash
from knockon.ontology.lexicon import Word, read_words

TermRelation = Literal["same", "opposite", "narrower", "distinct"]
TERM_RELATIONS: tuple[TermRelation, ...] = get_args(TermRelation)


@dataclass(frozen=True)
class Term:
    """One row of a terms file."""

    term: str
    relation: TermRelation
    concept: str
    line: int

    @property
    def id(self) -> str:
        return short_hash(self.term, self.relation, self.concept)

    def __str__(self) -> str:
        return f"{self.term}, {self.relation}, {self.concept}"


Rows = tuple[Term, ...]


@dataclass(frozen=True)
class Stand:
    """The concept that a wording stands for, once every `same` and `opposite` has been followed."""

    key: str
    sign: int  # -1 if the two move against each other
    rows: Rows  # that say so


class Rules:
    """Wordings and concepts go by their keys. Raises `UsageError` for rows that contradict one another."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = tuple(terms)
        self.words: dict[str, list[Word]] = {}  # of each wording on either side of a row
        self.placing: dict[str, list[Term]] = defaultdict(list)  # a concept's narrower and distinct rows
        self._steps: dict[str, Stand] = {}
        self._parents: dict[str, list[tuple[str, Rows]]] = defaultdict(list)
        self._unlike: dict[str, set[str]] = defaultdict(set)
        self._literal = {self._wording(row.term) for row in self.terms}
        for row in sorted(self.terms, key=lambda row: (TERM_RELATIONS.index(row.relation), row.line)):
            {"narrower": self._place, "distinct": self._part}.get(row.relation, self._join)(row)

    def stand(self, key: str) -> Stand:
        sign, rows = 1, list[Term]()
        while step := self._steps.get(key):
            key, sign = step.key, sign * step.sign
            rows += step.rows
        return Stand(key, sign, tuple(rows))

    def lineage(self, key: str) -> dict[str, Rows]:
        """A concept and all that are broader, each with the rows that lead there."""
        found: dict[str, Rows] = {key: ()}
        waiting = [key]
        while waiting:
            child = waiting.pop()
            for parent, rows in self._parents.get(child, ()):
                if parent not in found:
                    found[parent] = found[child] + rows
                    waiting.append(parent)
        return found

    def narrower_rows(self, key: str) -> list[Term]:
        """The rows that cover the kinds of a concept, at any depth."""
        kinds = [kind for kind in self._parents if kind != key and key in self.lineage(kind)]
        return [row for kind in kinds for row in self.placing[kind] if row.relation == "narrower"]

    def are_distinct(self, one: str, other: str) -> bool:
        """The kinds of two distinct concepts are distinct too."""
        others = self.lineage(other).keys()
        return any(not others.isdisjoint(self._unlike.get(key, ())) for key in self.lineage(one))

    def _join(self, row: Term) -> None:
        term, concept = self._sides(row)
        sign = term.sign * concept.sign * (-1 if row.relation == "opposite" else 1)
        if term.key != concept.key:
            self._steps[term.key] = Stand(concept.key, sign, (row,))
        elif sign < 0:
            raise _contradiction(row, term.rows + concept.rows, "would be both the same and opposite")

    def _place(self, row: Term) -> None:
        term, concept = self._things(row)
        if term.sign != concept.sign:
            raise _contradiction(
                row, term.rows + concept.rows, "would move against each other; swap an opposite's sides"
            )
        if term.key in (above := self.lineage(concept.key)):
            raise _contradiction(row, term.rows + concept.rows + above[term.key], "would each include the other")
        self._parents[term.key].append((concept.key, (*term.rows, row, *concept.rows)))
        self.placing[term.key].append(row)

    def _part(self, row: Term) -> None:
        sides = self._things(row)
        for one, other in (sides, sides[::-1]):
            if other.key in (above := self.lineage(one.key)):
                raise _contradiction(row, one.rows + other.rows + above[other.key], "would both match and never match")
            self._unlike[one.key].add(other.key)
            self.placing[one.key].append(row)

    def _things(self, row: Term) -> tuple[Stand, Stand]:
        """Sides without a trend: a concept called "food shortage" would be matched to "food" with the wrong sign."""
        sides = self._sides(row)
        for text, side in zip((row.term, row.concept), sides, strict=True):
            if (read := meaning(text)).trend and not side.rows:
                raise UsageError(
                    f"Line {row.line}: “{text}” reads as {'more' if read.trend > 0 else 'less'} “{read.name}”, and "
                    f"`{row.relation}` is between things, not their movements; name the thing, or use `same`."
                )
        return sides

    def _sides(self, row: Term) -> tuple[Stand, Stand]:
        """A term is taken word for word. A concept is read like any phrase, unless it is another row's term."""
        term = self.stand(self._wording(row.term))
        if row.relation == "distinct" or key_of(_bare(row.concept)) in self._literal:
            return term, self.stand(self._wording(row.concept))
        read = meaning(row.concept)
        concept = self.stand(self._wording(read.name))
        return term, Stand(concept.key, concept.sign * (read.trend or 1), concept.rows)

    def _wording(self, text: str) -> str:
        words = _bare(text)
        self.words.setdefault(key_of(words), words)
        return key_of(words)


def has_words(text: str) -> bool:
    return bool(key_of(_bare(text)) and key_of(_bare(meaning(text).name)))


def _bare(text: str) -> list[Word]:
    words = read_words(phrase_text(text))
    while words and words[0].kind in GLUE:
        del words[0]
    return words


def _contradiction(row: Term, others: Rows, fault: str) -> UsageError:
    lines = [str(line) for line in sorted({other.line for other in others})]
    against = f"line{'s' * (len(lines) > 1)} {', '.join(lines)}" if lines else "itself"
    return UsageError(f"Line {row.line} contradicts {against}: “{row.term}” and “{row.concept}” {fault}.")
