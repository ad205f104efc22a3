"""For an unknown answer: places where the words of both phrases occur, for the analyst to judge."""

import itertools

from knockon.extraction.sentences import sentences
from knockon.kg.word_index import WORD
from knockon.ontology.concepts import base_form
from knockon.scoring.answers import Passage
from knockon.scoring.matching import wording
from knockon.scoring.topics import Topic
from knockon.scoring.view import View

SHOWN = 3
MOST_TRIED = 6
LONGEST = 450  # characters


def passages(view: View, cause: Topic, effect: Topic) -> tuple[Passage, ...]:
    words = sorted({word for topic in (cause, effect) for word in wording(topic.meaning.name).spelt.values()})
    wanted = {base_form(word) for word in words}
    found: dict[str, Passage] = {}
    for key, document, start, end in itertools.islice(view.source.stretches(words, view.filters), MOST_TRIED):
        if place := _shortest(document.text[start:end], wanted):
            text = " ".join(document.text[start + place[0] : start + place[1]].split())
            found.setdefault(
                text, Passage(text, start + place[0], document.id, key, document.title, document.date, document.url)
            )
        if len(found) == SHOWN:
            break
    return tuple(sorted(found.values(), key=lambda passage: len(passage.text)))


def _shortest(text: str, wanted: set[str]) -> tuple[int, int] | None:
    """The shortest run of sentences that holds all the wanted base forms."""
    held = [
        (start, start + len(sentence), words)
        for start, sentence in sentences(text)
        if (words := wanted.intersection(map(base_form, WORD.findall(sentence.lower()))))
    ]
    runs = [
        (held[first][0], held[last][1])
        for first, last in itertools.combinations_with_replacement(range(len(held)), 2)
        if held[last][1] - held[first][0] <= LONGEST
        and set().union(*(words for _, _, words in held[first : last + 1])) == wanted
    ]
    return min(runs, key=lambda run: run[1] - run[0], default=None)
