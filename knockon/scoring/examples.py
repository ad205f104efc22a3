"""Questions that the graph at hand can answer, for someone who does not know it yet."""

from knockon.ontology.concepts import is_vague
from knockon.scoring.view import View

TRIED = 40  # of the most mentioned concepts


def examples(view: View, limit: int) -> list[tuple[str, str]]:
    """Well-supported pairs of a cause and an effect, as the documents word them, with no concept twice."""
    common = view.source.concepts(view.source.commonest(TRIED))
    found = []
    for name, key in zip(common.names, common.keys, strict=True):
        hops = view.hops(view.topic(name), forward=True)
        if not is_vague(key) and hops.onward.any():
            best = int((hops.onward > 0).argmax())
            claims = hops.claims_of(best)
            (quote,) = claims[~claims.links["denied"]].cited(view.source, 1)
            effect = quote.effect.text if quote.relation == "promotes" else f"less {quote.effect.text}"
            found.append(
                (-hops.weight[best], {key, hops.concepts.keys[best]}, (quote.cause.text.lower(), effect.lower()))
            )
    pairs = []
    used: set[str] = set()
    for _, keys, pair in sorted(found, key=lambda option: option[0]):
        if not keys & used:
            pairs.append(pair)
            used |= keys
    return pairs[:limit]
