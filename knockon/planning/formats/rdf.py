"""A map as Turtle or N-Triples, in the graph's own vocabulary. Its nodes merge concepts, so have IRIs of their own."""

import json
from collections.abc import Iterator

from knockon.ontology import rdf, schema
from knockon.planning.causal_map import Arrow, CausalMap
from knockon.planning.formats.format import Format

Triple = tuple[str, str, str]  # its predicate has a prefix; the other two are as N-Triples writes them
_KINDS = {int: "xsd:integer", float: "xsd:double", bool: "xsd:boolean"}


def write_turtle(chart: CausalMap) -> Iterator[str]:
    yield from (f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in rdf.PREFIXES.items())
    last = None
    for subject, predicate, value in _triples(chart):
        yield (
            f" ;\n    {predicate} {value}" if subject == last else f"{' .' * bool(last)}\n{subject} {predicate} {value}"
        )
        last = subject
    yield " .\n" * bool(last)


def write_n_triples(chart: CausalMap) -> Iterator[str]:
    return (f"{subject} {_term(predicate)} {value} .\n" for subject, predicate, value in _triples(chart))


def _triples(chart: CausalMap) -> Iterator[Triple]:
    for node in chart.nodes:
        subject = _node(node.name)
        yield from _resource(subject, schema.CONCEPT, {"name": node.name, "mentions": node.mentions})
        yield from ((subject, "skos:altLabel", _literal(name)) for name in node.paraphrases if name != node.name)
    for arrow in chart.arrows:
        yield from _arrow(arrow)


def _arrow(arrow: Arrow) -> Iterator[Triple]:
    subject, cause, effect = f"<{rdf.iri('edge', 'map', *arrow.ends, arrow.sign)}>", *map(_node, arrow.ends)
    yield cause, rdf.term(schema.INFLUENCES.type), effect
    yield from _resource(
        subject, schema.INFLUENCES, {name: getattr(arrow, name) for name in ("sign", "weight", "count", "sources")}
    )
    yield from ((subject, rdf.term("start"), cause), (subject, rdf.term("finish"), effect))
    yield subject, "meta:contested", _literal(arrow.contested)
    yield from [(subject, "meta:via", _literal(arrow.via))] * bool(arrow.via)
    for quote in arrow.evidence + arrow.against:
        mention, document = (
            f"<{rdf.node_iri(schema.MENTION, quote.id)}>",
            f"<{rdf.node_iri(schema.DOCUMENT, quote.document_key)}>",
        )
        yield subject, "prov:wasDerivedFrom" if quote in arrow.evidence else "meta:against", mention
        yield from _resource(
            mention, schema.MENTION, {"sentence": quote.sentence, "stance": quote.stance, "page": quote.page}
        )
        yield mention, rdf.term(schema.FOUND_IN.type), document
        yield from _resource(
            document,
            schema.DOCUMENT,
            {"id": quote.document, "title": quote.title, "date": quote.date, "url": quote.url},
        )


def _resource(subject: str, element: schema.Node | schema.Edge, values: dict[str, object]) -> Iterator[Triple]:
    yield subject, "rdf:type", _term(rdf.class_of(element))
    yield from ((subject, rdf.term(name), _literal(value)) for name, value in values.items() if value is not None)


def _node(name: str) -> str:
    return f"<{rdf.iri('concept', 'map', name)}>"


def _term(name: str) -> str:
    return f"<{rdf.expand(name)}>"


def _literal(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return f'"{str(value).lower()}"^^{_term(_KINDS.get(type(value), "xsd:date"))}'


TURTLE = Format("turtle", (".ttl",), "text/turtle", write_turtle, streams=True)
N_TRIPLES = Format("ntriples", (".nt",), "application/n-triples", write_n_triples, streams=True)
