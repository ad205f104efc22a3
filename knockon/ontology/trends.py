"""Which of a phrase's words say that its thing goes up or down, and what they come to."""

from operator import attrgetter

from knockon.ontology.lexicon import LINKS, NOTHING, Word, beside, word_of
from knockon.ontology.noun_phrases import Parts, after_a_move, split_noun_phrase

_BEFORE_A_VERB = frozenset({"auxiliary", "negation", "carrier", "filler"})
_DEGREE = frozenset({"article", "filler", "size", "opener", "amount"})
_LONGEST_GOOD = 4  # words that "cheaper" can turn into the name of a price
_SLOWER = frozenset({"slower", "more slowly", "less rapidly", "less quickly"})
_SENSE, _IS_BOUND, _KIND = map(attrgetter, ("sense", "is_bound", "kind"))
_MOST_WORDS = 60  # a longer text is no phrase, and is given no trend


def split_trend(words: list[Word]) -> tuple[int, list[Word]]:
    """The phrase's trend, and its words without those that state it."""
    if len(words) > _MOST_WORDS:
        return 0, words
    read = words
    if any(map(_IS_BOUND, words)):
        read = [_in_context(words, at) if word.is_bound else word for at, word in enumerate(words)]
    trend, rest = _split(read) if any(map(_SENSE, read)) else (0, words)
    return trend, rest if trend else words


def _in_context(words: list[Word], at: int) -> Word:
    word, before, after = words[at], words[:at], words[at + 1 :]
    if "hindrance" in word.things and after:
        task = after[1] if len(after) > 1 and after[0].text in ("in", "to") else after[0]
        if "task" in task.things and (task.text.endswith("ing") or after[0].text == "to"):
            return word_of("not")
    things = head_word(before).things if before else NOTHING
    return beside(word, things | head_word(after).things if after else things)


def _split(words: list[Word]) -> tuple[int, list[Word]]:
    start = _predicate_start(words)
    moves, rest = split_noun_phrase(words[:start])
    if start < len(words):
        outer, said = _split_predicate(words[start:], has_subject=not all(map(_KIND, rest)))
        if any(move.sense != "not" for move in outer):  # "weak sales fell" is one move
            moves = [move for move in moves if "adjective" not in move.roles]
        moves, rest = outer + moves, rest + said
    if not moves:
        return 0, words
    things = NOTHING.union(*[word.things for word in rest])
    misread: Word | None = None
    if all(map(_KIND, rest)):
        misread = moves[-1]  # nothing else is left to be the concept
    elif things.isdisjoint(("measure", "harm", "constraint")):
        misread = next((move for move in moves if move.needs_measure), None)
    if "priced" in moves[-1].things and "price" not in things:
        if len(rest) > _LONGEST_GOOD or any(word.kind in LINKS or word.kind == "conjunction" for word in rest):
            misread = moves[-1]
        rest = [*rest, word_of("prices")]
    if misread:
        return _split([word.plain() if word is misread else word for word in words])
    return _product(moves, head_word(rest).things, things), rest


def _predicate_start(words: list[Word]) -> int:
    """Where a clause's verbs begin; the phrase's length if it is no clause."""
    embedded = False
    for at in range(1, len(words)):
        word, before = words[at], words[at - 1]
        if not word.kind and not word.sense:
            continue
        if word.kind == "subordinator":  # "output, which had been steady, fell"
            return len(words) - (words[-2].text == "," and "participle" in words[-1].roles)
        if before.text == "," or (before.kind not in LINKS and before.kind not in ("article", "conjunction")):
            if word.kind == "auxiliary" or (word.kind == "negation" and word.text != "no"):
                return at
            if word.kind == "carrier" and any(later.sense for later in words[at + 1 : at + 4]):
                return at
            if word.text in ("to", "from") and _is_outcome(words, at):
                return at
            if word.text in ("at", "to") and _is_level(words[at:]) and not any(map(_SENSE, words[:at])):
                return at
            if word.text in ("up", "down") and "measure" in before.things:  # "sales down in March"
                return at
            if "verb" in word.roles and _is_finite(words, at, embedded):
                return at
        embedded = embedded or word.kind in LINKS
    return len(words)


def _is_outcome(words: list[Word], at: int) -> bool:
    """True of "prices to rise" and "prices from rising", but not of "efforts to cut costs"."""
    if at + 1 == len(words) or "plan" in head_word(words).things or "plan" in words[at - 1].things:
        return False
    verb, after = words[at + 1], words[at + 2 : at + 3]
    if words[at].text == "from":
        return "verb" in verb.roles and verb.text.endswith("ing") and all(word.kind for word in after)
    if verb.kind in ("carrier", "auxiliary"):
        return any(word.sense for word in after)
    if len(after) == 1 and after[0] is words[-1] and after[0].text in ("more", "less"):  # "people to eat less"
        return not verb.kind
    return "verb" in verb.roles and verb.text == verb.base


def _is_level(words: list[Word]) -> bool:
    """True of "at low levels", "to its highest level" and "at a slower pace"."""
    if len(words) < 2 or words[-1].base not in ("level", "pace"):
        return False
    return "adjective" in words[-2].roles and all(map(_KIND, words[:-2]))


def _is_finite(words: list[Word], at: int, embedded: bool) -> bool:
    """Whether a word that can be a verb of trend is this clause's verb."""
    word, before = words[at], words[at - 1]
    after = words[at + 1] if at + 1 < len(words) else None
    if after is None and before.text == "," and embedded:  # "yields on bonds, and on loans, fell"
        return "participle" in word.roles
    subject = next((earlier for earlier in reversed(words[:at]) if earlier.kind != "filler"), None)
    if subject is None or subject.kind not in ("", "time") or "adjective" in subject.roles:
        return False
    if after and after.text == "of":
        return False
    ends_group = after is None or after.kind in LINKS or after.kind == "conjunction"
    if "noun" in word.roles and ends_group:  # "demand for oil increases", but not "fears of price increases"
        return embedded and "measure" in head_word(words).things and not words[0].sense
    if "participle" in word.roles:
        return not word.text.endswith("ing") or ends_group or bool(after and after.kind)
    agrees = word.text.endswith("s") != before.text.endswith("s")
    return agrees and not (after and after.kind == "auxiliary") and not (after and "participle" in after.roles)


def _split_predicate(words: list[Word], has_subject: bool) -> Parts:
    at = 0
    while at < len(words) and _leads_to_the_verb(words[at]):
        at += 1
    denials = [word for word in words[:at] if word.kind == "negation"]
    said = words[at:]
    if not said:
        return denials, [] if denials else words
    if _is_level(said):
        return [*denials, said[-2]], []
    first, after = said[0], said[1:]
    modifies = bool(after) and not after[0].kind and not after[0].sense
    if "verb" in first.roles or ("adjective" in first.roles and not modifies):
        if first.text in ("more", "less") and after and "adjective" in after[0].roles:
            return [*denials, *said[:2]], after_a_move(said[2:])
        if after and after[0].text in _SLOWER and "verb" in first.roles:
            return [*denials, after[0], first], after_a_move(after[1:])
        if modifies or (after and after[0].kind == "article"):
            inner, rest = split_noun_phrase(after if modifies else after[1:])
            return [*denials, first, *(move for move in inner if "adjective" not in move.roles)], rest
        return [*denials, first], after_a_move(after)
    if has_subject and "noun" in said[-1].roles and all(word.kind in _DEGREE for word in said[:-1]):
        return [*denials, said[-1]], []  # "exports saw a sharp decline"
    classifies = has_subject and first.kind == "article" and words[0].text in ("is", "are", "was", "were")
    if (first.sense or first.kind) and first.kind not in LINKS and not classifies:
        moves, rest = split_noun_phrase(said)
        if moves:
            return denials + moves, rest
    if "comparative" in said[-1].roles:  # "households will spend less"
        return [*denials, said[-1]], said[:-1]
    return denials, said if denials else words


def _leads_to_the_verb(word: Word) -> bool:
    return word.kind in _BEFORE_A_VERB or word.text in ("to", "from")


def head_word(words: list[Word]) -> Word:
    """The last word of content before the first preposition."""
    head = None
    for word in words:
        if word.kind in LINKS and head:
            break
        if word.kind or "level" in word.things or "tally" in word.things:
            continue
        if not (head and "state" in word.things and head.things & {"harm", "constraint"}):
            head = word
    return head or words[-1]


def _product(moves: list[Word], head: frozenset[str], things: frozenset[str]) -> int:
    """Multiply the moves, from the one nearest the thing outwards."""
    trend = 1
    is_bad = "harm" in head or ("debt" in head and "tally" in things)
    tighter = 1 if "constraint" in head else -1
    for move in reversed(moves):
        match move.sense:
            case "down" | "not":
                trend = -trend
            case "better" | "worse":  # these say where the thing ends up: a worsening shortage of water is less water
                trend = 1 if (move.sense == "worse") == is_bad else -1
            case "tight":
                trend *= tighter
            case "loose":
                trend *= -tighter
            case "ease":
                trend *= 1 if "funds" in head and "harm" not in things and trend > 0 else -1
        if "constraint" in move.things:  # in "looser supply constraints" it is the constraints that loosen
            tighter = 1
    return trend
