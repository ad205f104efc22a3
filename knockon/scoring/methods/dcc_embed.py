"""Method 4: dcc with each side widened by its nearest phrases, under skip-gram vectors learnt from the corpus."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from knockon.kg.workers import cores
from knockon.ontology.progress import Progress
from knockon.scoring.methods import dcc
from knockon.scoring.methods.bags import Bags
from knockon.scoring.methods.corpus import REPORT_EVERY, Corpus
from knockon.scoring.methods.method import Finder, Scope

THRESHOLDS = dcc.THRESHOLDS
NEIGHBOURS = 10
DIMENSIONS = 100
LEAST_SENTENCES = 5  # for a phrase to get a vector
WINDOW = 100  # phrases, so all of any real sentence
MOST_EPOCHS, MOST_READ = 50, 30_000_000  # a small corpus is read many times, up to so many phrases in all


def finder(scope: Scope, progress: Progress) -> Finder:
    snapshot = scope.source.snapshot
    corpus = Corpus(snapshot, progress)
    folder = snapshot.cache("phrase-vectors", partial(_train, corpus.sentences, progress))
    terms, vectors = (np.load(folder / f"{name}.npy", "r") for name in ("terms", "vectors"))

    def nearest(phrase: str) -> list[str]:
        own = np.isin(terms, [corpus.sentences.number(piece) for piece in corpus.phrases(phrase)])
        if not own.any():
            return []
        order = np.argsort(-(vectors @ vectors[own].mean(0)))
        found = [corpus.sentences.terms[term].as_py() for term in terms[order[: NEIGHBOURS + 1]].tolist()]
        return [near for near in found if near != phrase][:NEIGHBOURS]

    def widened(text: str) -> list[str]:
        return dcc.phrases(text) + [near for phrase in dcc.phrases(text) for near in nearest(phrase)]

    return partial(dcc.PairIndex(scope, progress).find, widened)


def _train(sentences: Bags, progress: Progress, folder: Path) -> None:
    from gensim.models import Word2Vec

    counts = sentences.frequencies()
    model = Word2Vec(vector_size=DIMENSIONS, sg=1, window=WINDOW, shrink_windows=False, min_count=0, workers=cores())
    if common := {term: int(counts[term]) for term in np.flatnonzero(counts >= LEAST_SENTENCES).tolist()}:
        epochs = int(np.clip(MOST_READ // counts.sum(), 1, MOST_EPOCHS))
        model.build_vocab_from_freq(common)
        model.train(_passes(sentences, epochs, progress), total_examples=epochs * len(sentences), epochs=1)
    np.save(folder / "terms.npy", np.array(model.wv.index_to_key, np.int32))
    np.save(folder / "vectors.npy", model.wv.get_normed_vectors())


def _passes(sentences: Bags, epochs: int, progress: Progress) -> Iterator[list[int]]:
    for epoch in range(epochs):
        for first in range(0, len(sentences), REPORT_EVERY):
            progress("Learning phrase vectors", epoch * len(sentences) + first, epochs * len(sentences))
            terms, sizes = sentences.contents(np.arange(first, min(first + REPORT_EVERY, len(sentences))))
            yield from (sentence.tolist() for sentence in np.split(terms, sizes.cumsum()[:-1]))
