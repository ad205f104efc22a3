"""Questions that the graph at hand can answer, for someone who does not know it yet."""

from knockon.ontology.concepts import is_vague
from knockon.ontology.lexicon import read_words
from knockon.ontology.trends import head_word
from knockon.scoring.view import View

TRIED = 40  # of the most mentioned concepts


def examples(view: View, limit: int) -> list[tuple[str, str]]:
    """Well-supported pairs of a cause and an effect, with no concept twice."""
    common = view.source.concepts(view.source.commonest(TRIED))
    found = []
    for name, key in zip(common.names, common.keys, strict=True):
        hops = view.hops(view.topic(name), forward=True)
        if not is_vague(key) and hops.onward.any():
            best = int((hops.onward > 0).argmax())
            claims = hops.claims_of(best)
            trend = 1 if claims.links["cause_trend"].sum() >= 0 else -1  # as most documents have it
            pair = _moving(name, trend), _moving(hops.concepts.names[best], trend * int(hops.sign[best]))
            found.append((-hops.weight[best], {key, hops.concepts.keys[best]}, pair))
    pairs = []
    used: set[str] = set()
    for _, keys, pair in sorted(found, key=lambda option: option[0]):
        if not keys & used:
            pairs.append(pair)
            used |= keys
    return pairs[:limit]


def _moving(name: str, trend: int) -> str:
    """A measure is higher or lower; an event just happens."""
    is_measure = "measure" in head_word(read_words(name)).things
    return f"lower {name}" if trend < 0 else f"higher {name}" if is_measure else name
