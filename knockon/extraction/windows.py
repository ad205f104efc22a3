"""Sentences as the token sequences that the models read. A long one becomes several that overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from knockon.extraction.labels import MAX_TOKENS
from knockon.extraction.tokens import TokenSpan

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer

ROOM = MAX_TOKENS - 2
MARGIN = ROOM // 4  # a cue this near a cut belongs to the neighbouring window, which sees both its sides


@dataclass(frozen=True)
class Window:
    sentence: int  # its position among the sentences given
    ids: list[int]
    encoding: "Encoding"
    first: int  # the tokens of the sentence that come before the window
    owned: range  # where its own cues can start

    def __len__(self) -> int:
        return len(self.ids)

    def characters(self, span: TokenSpan) -> tuple[int, int]:
        """Where tokens of this window stand in the sentence, widened to whole words."""
        return self._word(span[0])[0], self._word(span[1] - 1)[1]

    def _word(self, token: int) -> tuple[int, int]:
        place = self.encoding.word_to_chars(self.encoding.token_to_word(self.first + token) or 0)
        assert place is not None  # only the two special tokens are in no word
        return place


def windows(tokenizer: "Tokenizer", sentences: Sequence[str]) -> list[Window]:
    found = []
    for sentence, encoding in enumerate(tokenizer.encode_batch(sentences)):
        opening, *ids, closing = encoding.ids
        for first in range(0, max(len(ids) - 2 * MARGIN, 1), ROOM - 2 * MARGIN):
            inside = ids[first : first + ROOM]
            owned = range(1 + (MARGIN if first else 0), 1 + len(inside) - (MARGIN if first + ROOM < len(ids) else 0))
            found.append(Window(sentence, [opening, *inside, closing], encoding, first, owned))
    return found


def window_around(encoding: "Encoding", span: TokenSpan) -> Window | None:
    """One window with `span` in its middle, or None if it cannot fit."""
    opening, *ids, closing = encoding.ids
    if span[1] - span[0] > ROOM:
        return None
    first = max(0, min((span[0] + span[1] - 2 - ROOM) // 2, len(ids) - ROOM))
    return Window(0, [opening, *ids[first : first + ROOM], closing], encoding, first, range(0))
