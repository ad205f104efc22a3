"""From words that an analyst quotes to a stored sentence and spans in it. Case, spacing and marks do not count."""

import re
from collections.abc import Iterator

from knockon.extraction.extractor import LONGEST_QUOTE
from knockon.extraction.sentences import sentences
from knockon.kg.catalogue import mention_id
from knockon.kg.corrections import moved
from knockon.kg.places import stored_texts
from knockon.kg.snapshot import Snapshot
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.records import Span


def quoted(
    snapshot: Snapshot, quote: str, cause: str, effect: str, cue: str | None
) -> tuple[str, str, Span, Span, str]:
    """The id that the mention will have, its sentence, its cause and effect, and its cue."""
    for words in (cause, effect):
        _pattern(words)  # refused before the search
    found = _sentences_with(snapshot, _pattern(quote))
    if (first := next(found, None)) is None:
        raise KnockonError("No stored sentence has those words; quote from one sentence, as the document has it.")
    text_hash, start, sentence, stretch = first
    if other := next((other for _, _, other, _ in found if other != sentence), None):
        raise UsageError(f"Those words fit both “{sentence}” and “{other}”; quote more of the one that you mean.")
    spans = _span(sentence, cause, stretch), _span(sentence, effect, stretch)
    if spans[0].start < spans[1].end and spans[1].start < spans[0].end:
        raise UsageError("The cause and the effect overlap; give separate words of the sentence.")
    signal = _span(sentence, cue, stretch) if cue else between(sentence, *spans)
    key = snapshot.documents["key"][snapshot.documents["text_hash"].index(text_hash).as_py()].as_py()
    return mention_id(key, *(moved(span, start) for span in spans)), sentence, *spans, signal.text


def between(sentence: str, one: Span, other: Span) -> Span:
    """The words between two spans, which stand in for a cue where none was given."""
    start = min(one.end, other.end)
    words = re.compile(r"\w(?:.*\w)?").search(sentence, start, max(one.start, other.start))
    return Span(words[0], *words.span()) if words else Span("", start, start)


def _sentences_with(snapshot: Snapshot, pattern: re.Pattern[str]) -> Iterator[tuple[str, int, str, tuple[int, int]]]:
    """A text's hash, a sentence's start, the sentence, and where in it the words stand."""
    for text_hash, text in stored_texts(snapshot.folder, snapshot.manifest.parts):
        for start, sentence in sentences(text) if pattern.search(text) else ():
            if (words := pattern.search(sentence)) and len(sentence) > LONGEST_QUOTE:
                yield text_hash, start + words.start(), words[0], (0, len(words[0]))
            elif words:
                yield text_hash, start, sentence, words.span()


def _span(sentence: str, words: str, stretch: tuple[int, int]) -> Span:
    """Words that stand twice in the sentence will do if they stand once in the quote."""
    found = list(_pattern(words).finditer(sentence))
    found = [one for one in found if stretch[0] <= one.start() < stretch[1]] or found
    if len(found) != 1:
        fault, mend = ("more than once", "give more words") if found else ("nowhere", "copy them as written")
        raise UsageError(f"The words “{words}” stand {fault} in “{sentence}”; {mend}.")
    return Span(found[0][0], *found[0].span())


def _pattern(text: str) -> re.Pattern[str]:
    words = re.findall(r"[^\W_]+", text)
    if not words or len(text) > LONGEST_QUOTE:
        raise UsageError(f"A quote, a cause and an effect must each be words, of up to {LONGEST_QUOTE:,} characters.")
    text = text.strip()
    marks = text[: text.index(words[0])], text[text.rindex(words[-1]) + len(words[-1]) :]
    before, after = (f"(?:{re.escape(mark)})?" if mark else "" for mark in marks)
    return re.compile(before + r"(?<![^\W_])" + r"[\W_]+".join(words) + r"(?![^\W_])" + after, re.IGNORECASE)
