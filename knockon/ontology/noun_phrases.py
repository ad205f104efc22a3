"""The trend words of a noun phrase: those on its head, and on what a head such as "rise in" passes on to."""

from itertools import dropwhile

from knockon.ontology.inflection import word_table
from knockon.ontology.lexicon import LINKS, Word, word_of
from knockon.ontology.words import word_set

Parts = tuple[list[Word], list[Word]]  # the words that state a trend, outermost first, and the others

_MODIFIERS = {text: label for label, text in word_table("adjectives")}
_ADJECTIVE_ENDINGS = ("al", "ic", "ous", "ive", "ary", "ble", "ed", "ular", "ful", "less", "ly", "'s")
_HOW_MUCH = frozenset({"filler", "opener", "size", "amount", "time", "article", "conjunction"})
_WHERE = frozenset({"in", "for", "among", "across", "on", "within", "of"})


def split_noun_phrase(words: list[Word]) -> Parts:
    end = next((at for at, word in enumerate(words) if word.kind in LINKS), len(words))
    group, tail = words[:end], words[end:]
    if not group:
        return [], words
    if len(group) > 1 and group[-2].base == "growth" and group[-1].base == "rate":
        group.pop()
    head = group[-1]
    if "noun" in head.roles:
        adjectives, others = _split_adjectives(group[:-1])
        if head.sense == "down":  # "slow decline" is a manner of declining; "slower decline" is less of it
            adjectives = [word for word in adjectives if word.text != "slow"]
        if moved := _moved_by(head, others, tail):
            return [*adjectives, head, *moved[0]], moved[1]
        return adjectives, [*others, head, *tail]
    adjectives, others = _split_adjectives(group)
    of_something = len(tail) > 1 and tail[0].text == "of"
    if of_something and all(word.kind or "extent" in word.things for word in others):
        inner, rest = split_noun_phrase(tail[1:])
        return adjectives + inner, rest
    return adjectives, others + tail


def _moved_by(head: Word, modifiers: list[Word], tail: list[Word]) -> Parts | None:
    """What a noun of trend moves: "price" in "price rise" or "rise in price". None if the phrase does not say."""
    named = [word for word in modifiers if word.kind not in _HOW_MUCH or word.kind == "conjunction"]
    while named and (named[-1].kind or "noun" in named[-1].roles):  # "growth and expansion of trade"
        if named[-1].sense and named[-1].sense != head.sense:
            return split_noun_phrase(modifiers + tail) if named[-1] is modifiers[-1] else None  # "sales growth slump"
        named.pop()
    if named and modifiers[-1].kind == "conjunction" and not tail:  # "slips and falls"
        return None
    if named and "toll" in head.things and "party" in modifiers[-1].things:
        return None
    if named and not is_adjective(named[-1]):
        thing = dropwhile(_is_scale, modifiers[: modifiers.index(named[-1]) + 1])
        return [], [*thing, *after_a_move(tail)]
    is_aimed = tail and tail[0].text in ("to", "on", "with") and "aimed" in head.things
    complement = tail[1:] if is_aimed else after_a_move(tail)
    if complement and complement[0].text in ("in", "of"):
        complement = complement[1:]
    if complement and complement[0].kind not in LINKS:
        inner, rest = split_noun_phrase(complement)
        whose = [word for word in named if not _describes_the_move(word)]
        return [move for move in inner if "adjective" not in move.roles], whose + rest
    if named and (noun := _MODIFIERS.get(named[-1].text, "adjective")) != "adjective":
        return [], [*named[:-1], *map(word_of, noun.split()), *complement]
    return None


def _is_scale(word: Word) -> bool:
    """True of the words before "price" in "a large price rise" and "20% price rise"."""
    return word.kind in ("article", "filler", "amount") or word.text in ("large", "big", "small", "minor", "mild")


def is_adjective(word: Word) -> bool:
    if word.text in _MODIFIERS:
        return _MODIFIERS[word.text] != "noun"
    return word.text.endswith(_ADJECTIVE_ENDINGS) and word.text != "supply"


def _describes_the_move(word: Word) -> bool:
    """True of "dangerous" in "dangerous rise in pressure", but not of "Chinese" or "China's"."""
    return word.kind == "conjunction" or (is_adjective(word) and word.text not in _MODIFIERS and "'" not in word.text)


def _split_adjectives(group: list[Word]) -> Parts:
    moves: list[Word] = []
    others = []
    for at, word in enumerate(group):
        if not word.sense or not _modifies(group, at):
            others.append(word)
        elif not moves or group[at - 1].text in ("more", "less") or moves[-1].sense == "not":
            moves.append(word)
        elif {word.sense, moves[0].sense} == {"up", "down"} and group[at - 1].kind == "conjunction":
            return [], group  # "higher costs and lower sales" has no one trend
    return moves, others


def _modifies(group: list[Word], at: int) -> bool:
    word, after = group[at], group[at + 1 :]
    if word.text in ("up", "down"):
        return False
    if word.text in ("high", "low") and len(after) > 1 and after[0].text in word_set("qualities"):
        return bool(after[1].kind or after[1].sense or "extent" in after[1].things)
    if word.sense == "not" or "adjective" in word.roles or "participle" in word.roles:
        return True
    if at or "verb" not in word.roles or not after:
        return False
    return after[0].kind == "article" or (word.text == word.base and not after[0].kind and not after[0].sense)


def after_a_move(words: list[Word]) -> list[Word]:
    """What follows a move, without how far and when: nothing of "to record lows", "in asia" of "by 5% in asia"."""
    kept: list[Word] = []
    start = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or words[end].kind in LINKS:
            part, start = words[start:end], end
            names = any(not word.kind and word.text not in ("may", "fall") for word in part)
            if kept or (names and part[0].text in _WHERE):
                kept += part
            elif names and not _is_extent(part):
                kept += [word for word in part if not word.sense]
    return kept


def _is_extent(words: list[Word]) -> bool:
    if any(word.kind in ("amount", "time") for word in words):
        return True
    return all(word.kind or word.sense or word.base in ("high", "low") or "extent" in word.things for word in words)
