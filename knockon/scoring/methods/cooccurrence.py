"""Counts of documents with a phrase, or with two in one sentence, and the mean of a measure over two bags."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from statistics import fmean

import numpy as np

from knockon.ontology.progress import Progress
from knockon.scoring.answers import Passage
from knockon.scoring.methods.bags import Numbers
from knockon.scoring.methods.corpus import Corpus
from knockon.scoring.methods.method import Finding, Scope

REMEMBERED = 4096  # phrases


class Counts:
    def __init__(self, scope: Scope, progress: Progress) -> None:
        self._scope = scope
        self._corpus = Corpus(scope.source.snapshot, progress)
        self._document = self._corpus.places["document"]
        self.documents = max(int(scope.documents.sum()), 1)
        self.alone = lru_cache(REMEMBERED)(lambda phrase: self._documents_of(self._sentences(phrase)))
        self.with_best_partner = lru_cache(REMEMBERED)(self._with_best_partner)

    def mean(self, measure: Callable[[str, str, int], float], cause: str, effect: str, quotes: int) -> Finding:
        """`measure` gets two phrases and the documents that have both in a sentence."""
        bags = self._corpus.phrases(cause), self._corpus.phrases(effect)
        # A phrase always occurs with itself, which says nothing.
        pairs = [(x, y) for x in bags[0] for y in bags[1] if x != y] or [("", "")]
        shared = [np.intersect1d(self._sentences(x), self._sentences(y), assume_unique=True) for x, y in pairs]
        score = fmean(measure(*pair, self._documents_of(both)) for pair, both in zip(pairs, shared, strict=True))
        sentences, pairs_held = np.unique(np.concatenate(shared), return_counts=True)
        places = self._corpus.places[sentences]
        best = np.lexsort((places["end"] - places["start"], -pairs_held))[:quotes]
        return Finding(score, len(sentences), searched=bags, passages=self._passages(places[best].tolist()))

    def _sentences(self, phrase: str) -> Numbers:
        sentences = self._corpus.sentences.holding(phrase)
        return sentences[self._scope.documents[self._document[sentences]]]

    def _documents_of(self, sentences: Numbers) -> int:
        return len(np.unique(self._document[sentences]))

    def _with_best_partner(self, phrase: str) -> int:
        """The most documents in which any one other phrase shares a sentence with this one."""
        bags, sentences = self._corpus.sentences, self._sentences(phrase)
        partners, sizes = bags.contents(sentences)
        meetings = np.repeat(self._document[sentences].astype(np.int64), sizes) * len(bags.terms) + partners
        partners = np.unique(meetings[partners != bags.number(phrase)]) % len(bags.terms)
        return int(np.bincount(partners).max(initial=0))

    def _passages(self, places: Sequence[tuple[int, int, int]]) -> tuple[Passage, ...]:
        source, passages = self._scope.source, dict[str, Passage]()
        for number, start, end in places:
            key = source.snapshot.documents["key"][number].as_py()
            found = source.document(key)
            assert found
            document, text = found[0], " ".join(found[0].text[start:end].split())
            passages.setdefault(
                text, Passage(text, start, document.id, key, document.title, document.date, document.url)
            )
        return tuple(passages.values())
