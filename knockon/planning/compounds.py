"""An expert's long factor as the plain phrases that documents use. It works on the words alone."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from knockon.ontology.concepts import Meaning, meaning, phrase_text
from knockon.ontology.lexicon import read_words, word_of
from knockon.ontology.trends import head_word
from knockon.scoring.naming import is_bare, listed

WORDS = Path(__file__).with_suffix(".txt")
MOST_PARTS = 6
COMPARATIVES = {"up": "higher", "down": "lower", "tight": "tighter", "loose": "looser"}


def parts(phrase: str, is_concept: Callable[[str], bool]) -> list[str]:
    """Of "higher food and feed prices": higher food prices, and higher feed prices."""
    text = re.split(f"(?<= ){_any('reason')}", phrase_text(phrase))[0]
    found: list[str] = []
    # What stands in brackets or past a stroke is another wording, and shares no words with the rest.
    for clause in re.split(r"[();]|: | [/–—-] ", text):
        pieces = [piece.strip() for piece in re.split(rf",(?!\d)|(?<=\w\w)/(?=\w\w)|{_any('joint')}", clause)]
        if pieces := [_plain(piece) for piece in pieces if any(map(str.isalpha, piece))]:
            found += _with_trend([*(_with_head(piece, pieces[-1], is_concept) for piece in pieces[:-1]), pieces[-1]])
    return list(dict.fromkeys(found))[:MOST_PARTS]


def meanings(phrase: str) -> list[Meaning]:
    """Of its parts and then of their broader names, where there is no graph to ask."""
    own = [meaning(part) for part in parts(phrase, lambda _: False) or [phrase]]
    return own + [replace(meaning(name), trend=read.trend) for read in own for name in broader(read.name)]


def broader(name: str) -> Iterator[str]:
    """Ever broader names for a concept: without its scope, then without its setting. None is a bare word."""
    words = re.sub(_any("scope"), "", name).split()
    cuts = [
        at
        for at, word in enumerate(words)
        if (word in listed(WORDS)["setting"] and at) or (word in listed(WORDS)["object"] and at > 1)
    ]
    for end in [len(words), *reversed(cuts)]:
        if (shorter := " ".join(words[:end])) != name and end and not is_bare(shorter):
            yield shorter


def _plain(piece: str) -> str:
    for trend in ("lower", "higher"):
        piece = re.sub(rf"^(?:(?:the )?{_any('agent')} )?{_any(trend)}(?= )", trend, piece)
    acting = re.fullmatch(rf"(?:the )?{_any('agent')} (\S+) ((\S+).*)", piece)
    if acting and "verb" in (verb := word_of(acting[1])).roles and word_of(acting[3]).kind in ("", "article"):
        return f"{COMPARATIVES[verb.sense]} {acting[2]}" if verb.sense in COMPARATIVES else piece
    return piece


def _with_head(piece: str, last: str, is_concept: Callable[[str], bool]) -> str:
    """ "Food" shares the last word of "feed prices"; "unemployment" and "tariffs" stand alone."""
    *modifiers, head = re.split(rf" (?:of|{_any('setting')}|{_any('object')}) ", last)[0].split()
    own, shared = word_of(piece.split()[-1]), word_of(head)
    is_predicate = "verb" in shared.roles and not head.endswith("s") and not meaning(piece).trend
    is_whole = own.text.endswith("s") and own.text != own.base
    if modifiers and (is_predicate or not (is_whole or "harm" in own.things)):
        is_measured = "measure" in shared.things and "measure" not in own.things
        fits = "measure" in own.things if shared.sense else is_measured or is_concept(f"{piece} {head}")
        if is_predicate or fits:
            return f"{piece} {head}"
    return piece


def _with_trend(pieces: list[str]) -> list[str]:
    """The first one's opening ("a fall in", "fears about") goes for those after it that state no trend themselves."""
    first, *others = pieces
    linked = re.match(r".* (?:of|on|about|for|over) ", first)
    start = first.find(meaning(first).name.split()[0])
    opening = linked[0] if linked else first[: max(start, 0)]
    # But in "lower exports and unemployment" both are bad news.
    is_turned = [_is_harm(piece) and not _is_harm(first.removeprefix(opening)) for piece in others]
    return [
        first,
        *(
            piece if turned or meaning(piece).trend or re.search(" (of|on|about) ", piece) else opening + piece
            for piece, turned in zip(others, is_turned, strict=True)
        ),
    ]


def _is_harm(piece: str) -> bool:
    return bool(words := read_words(piece)) and "harm" in head_word(words).things


@cache
def _any(kind: str) -> str:
    words = sorted(listed(WORDS)[kind], key=len, reverse=True)
    return rf"(?<![\w&-])(?:{'|'.join(map(re.escape, words))})(?![\w&-])"
