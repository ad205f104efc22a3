"""Text as phrases, with no tagger: fast enough for every sentence of a corpus."""

import itertools
import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from knockon.ontology.concepts import base_form, phrase_text
from knockon.ontology.words import word_set

_TOKEN = re.compile(r"\w+|[^\w\s-]")


@lru_cache(300_000)
def _keyword(token: str) -> str:
    return base_form(token) if token[0].isalnum() and token not in word_set("function") else ""


def runs(text: str) -> list[list[str]]:
    """The stretches between function words and punctuation, as base forms."""
    keywords = map(_keyword, _TOKEN.findall(phrase_text(text)))
    return [list(run) for is_keyword, run in itertools.groupby(keywords, bool) if is_keyword]


def pieces(run: Sequence[str], collocations: Container[str]) -> Iterator[str]:
    """A run as collocations and single words, since a run such as "drought hit oil prices" is no one phrase."""
    at = 0
    while at < len(run):
        length = 2 if at + 1 < len(run) and f"{run[at]} {run[at + 1]}" in collocations else 1
        yield " ".join(run[at : at + length])
        at += length
