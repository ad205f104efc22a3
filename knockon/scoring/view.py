"""A graph as one question sees it, remembering the work that other questions can share."""

from dataclasses import replace
from functools import lru_cache

from knockon.kg.source import Source
from knockon.ontology.concepts import Meaning
from knockon.ontology.errors import UsageError
from knockon.ontology.filters import Filters
from knockon.scoring.hops import Hops, hops_from
from knockon.scoring.topics import Topic

LONGEST_PHRASE = 1000  # characters
REMEMBERED_TOPICS, REMEMBERED_HOPS = 1024, 256
PARAPHRASE = 0.85  # the cosine from which a match may join two steps


class View:
    """One version of a graph under one set of filters. Safe to share between threads."""

    def __init__(self, source: Source, filters: Filters) -> None:
        self.source = source
        self.filters = filters
        undated = source.undated(filters) if filters else 0  # which also refuses a field that no document has
        self.undated = undated if filters.by_date else 0
        self._topic = lru_cache(REMEMBERED_TOPICS)(lambda phrase, read: Topic(source, phrase, read))
        self._hops = lru_cache(REMEMBERED_HOPS)(lambda topic, forward, least: hops_from(topic, filters, forward, least))

    def topic(self, phrase: str) -> Topic:
        check_phrase(phrase)
        return self._topic(phrase.strip(), self.source.vocabulary.meaning(phrase))

    def hops(self, topic: Topic, forward: bool) -> Hops:
        return self._hops(topic, forward, 0)

    def further(self, hops: Hops, hop: int, forward: bool) -> Hops:
        """The hops that go on from one hop's far concept, which moves as that hop makes it."""
        read = Meaning(hops.topic.trend, hops.concepts.names[hop], hops.concepts.keys[hop])
        topic = self._topic(read.name, replace(read, trend=read.trend * int(hops.sign[hop])))
        return self._hops(topic, forward, PARAPHRASE)


def check_phrase(phrase: str) -> None:
    if not any(map(str.isalnum, phrase)):
        raise UsageError('A phrase is empty; name a cause or an effect in words, such as "higher oil prices".')
    if len(phrase) > LONGEST_PHRASE:
        raise UsageError(f"A phrase has {len(phrase):,} characters; keep it to {LONGEST_PHRASE:,}.")
