"""Whether a text is fit for the models, which know English only, and for Parquet."""

import re
from functools import cache
from importlib.resources import files

from knockon.extraction.readers.limits import LARGEST_DOCUMENT, Refused, check_size
from knockon.ontology.words import word_set

_SAMPLE = 600  # characters, at each of a few places
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\u3040-\ud7af]")
_ACCENT = re.compile(r"[\u00df-\u024f\u1e00-\u1eff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
# Words of English that several other languages spell the same.
_SHARED = frozenset(
    ["a", "i", "in", "on", "an", "as", "to", "so", "do", "me", "is", "was", "per", "s", "t", "for", "at"]
)


def storable(text: str) -> str:
    """The text without what UTF-8 or a database cannot hold, and of the same length."""
    text = text.replace("\0", " ")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def check_text(text: str, what: str) -> None:
    if not text or text.isspace():
        raise Refused("no text", f"{what} holds no text.")
    check_size(len(text), LARGEST_DOCUMENT, what)
    # One English stretch is enough: a report may open with a summary in another language.
    step = max(_SAMPLE, len(text) // 8)
    last_start = max(0, len(text) - _SAMPLE // 2)
    foreign = False
    for start in range(0, last_start + 1, step):
        words = _WORD.findall(text, start, start + _SAMPLE)
        english = sum(map(_english_words().__contains__, words))
        if english > len(words) / 8:
            return
        foreign = foreign or _is_foreign(words, english)
    if foreign:
        raise Refused("not English", f"{what} does not read as English, the only language that knockon knows.")


def _is_foreign(words: list[str], english: int) -> bool:
    """Only signs of another language count. Terse English lacks English function words too."""
    letters = "".join(words)
    if not letters.isascii():
        if len(_OTHER_SCRIPT.findall(letters)) > len(letters) * 0.6:
            return True
        accented = sum(word.islower() and bool(_ACCENT.search(word)) for word in words)
        if accented >= max(4, len(words) / 5, 3 * english):
            return True
    if not any(word.islower() and len(word) > 3 for word in words):
        return False  # names only, whose particles say nothing: de la Cruz
    foreign = [
        word
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        if word in _foreign_words() and not (before.istitle() and after.istitle())
    ]
    return len(set(foreign)) >= 3 and len(foreign) >= max(len(words) / 8, 3 * english)


@cache
def _english_words() -> frozenset[str]:
    words = word_set("function") - _SHARED
    return words | {word.capitalize() for word in words} | {word.upper() for word in words}


@cache
def _foreign_words() -> frozenset[str]:
    text = files(__package__).joinpath("foreign_words.txt").read_text("utf-8")
    return frozenset(re.sub("#.*", "", text).split())
