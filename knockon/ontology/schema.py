"""The graph's nodes and edges. Tables, Cypher loading, RDF and the schema's doc page all follow from here."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["string", "integer", "float", "date", "timestamp", "vector", "map"]


@dataclass(frozen=True)
class Property:
    name: str
    kind: Kind
    meaning: str


@dataclass(frozen=True)
class Node:
    label: str
    meaning: str
    properties: tuple[Property, ...]  # the first is unique, and edges refer to it

    @property
    def key(self) -> str:
        return self.properties[0].name


@dataclass(frozen=True)
class Edge:
    type: str
    start: Node
    end: Node
    meaning: str
    properties: tuple[Property, ...] = ()


DOCUMENT = Node(
    "Document",
    "a text that was read",
    (
        Property("key", "string", "unique in the graph"),
        Property("id", "string", "the id given, else the file's name, else a hash of the row; unique only in its file"),
        Property("title", "string", "if known"),
        Property("date", "date", "if known"),
        Property("url", "string", "if known"),
        Property("source", "string", "if known"),
        Property("file", "string", "the name of its file, without folders"),
        Property("text", "string", "the whole text"),
        Property("added", "timestamp", "when this version of it came into the graph, in UTC"),
        Property("meta", "map", "its other fields"),
    ),
)
MENTION = Node(
    "Mention",
    "one statement, inside one sentence, that something brings about, lowers or affects something else",
    (
        Property("id", "string", "unique in the graph"),
        Property("sentence", "string", "the quote"),
        Property("sentence_start", "integer", "where the quote starts in the document's text, in code points"),
        Property("cause_start", "integer", "where the cause starts in the document's text"),
        Property("cause_end", "integer", "where it ends, as in a Python slice"),
        Property("effect_start", "integer", "where the effect starts"),
        Property("effect_end", "integer", "where it ends"),
        Property("page", "integer", "from 1, in a PDF"),
        Property("date", "date", "its document's"),
        Property("cue", "string", "the words that signal the link; empty for a pair of listed events"),
        Property("relation", "string", "promotes, inhibits or affects, between the phrases as written"),
        Property("stance", "string", "asserted, hedged or denied"),
        Property("sign", "integer", "cause trend × relation × effect trend; 0 for affects"),
        Property("confidence", "float", "the chance that the extractor read the sentence rightly"),
        Property("origin", "string", "the key of the earliest document with this sentence, its independent source"),
        Property("terms", "string", "the analyst's terms by which its cause or effect was read, if any"),
        Property("correction", "string", "what an analyst changed, if anything: added, reversed, relation, stance"),
    ),
)
PHRASE = Node(
    "Phrase",
    "a cause or effect as written",
    (
        Property("text", "string", "lower-cased"),
        Property("trend", "integer", "+1 higher, −1 lower, 0 none stated, which counts as +1"),
    ),
)
CONCEPT = Node(
    "Concept",
    "what phrases are about, less their trends",
    (
        Property("key", "string", "its words without inflection, order or filler"),
        Property("name", "string", "its most frequent wording"),
        Property("mentions", "integer", "how often it is a cause or an effect"),
        Property("embedding", "vector", "of its name, with 384 dimensions and length 1"),
    ),
)
TERM = Node(
    "Term",
    "a row of the analyst's terms file",
    (
        Property("id", "string", "unique in the graph"),
        Property("term", "string", "as written"),
        Property("relation", "string", "same, opposite, narrower or distinct"),
        Property("concept", "string", "as written"),
        Property("line", "integer", "in the file"),
    ),
)
NODES = (DOCUMENT, MENTION, PHRASE, CONCEPT, TERM)

_CAUSAL = (
    Property("weight", "float", "in 0…1; grows with sources and confidence, less for hedges, falls with denials"),
    Property("count", "integer", "mentions, denials left out"),
    Property("sources", "integer", "independent ones: each sentence counts for the earliest document that has it"),
    Property("denials", "integer", "mentions that deny the link"),
    Property("c_score", "float", "(mentions X→Y + 1) / (mentions Y→X + 1), of any relation, denials left out"),
    Property("first_date", "date", "of its mentions"),
    Property("last_date", "date", "of its mentions"),
    Property("example", "string", "its strongest sentence"),
    Property("document", "string", "the id of that sentence's document"),
)
FOUND_IN = Edge("FOUND_IN", MENTION, DOCUMENT, "where it stands")
CAUSE = Edge("CAUSE", MENTION, PHRASE, "its cause")
EFFECT = Edge("EFFECT", MENTION, PHRASE, "its effect")
CAUSES = Edge("CAUSES", PHRASE, PHRASE, "all mentions that one promotes the other", _CAUSAL)
INHIBITS = Edge("INHIBITS", PHRASE, PHRASE, "all mentions that one inhibits the other", _CAUSAL)
AFFECTS = Edge("AFFECTS", PHRASE, PHRASE, "all mentions that one affects the other", _CAUSAL)
SIMILAR_TO = Edge(
    "SIMILAR_TO",
    PHRASE,
    PHRASE,
    "the nearest few phrases, never of opposite trend; stored once a pair",
    (Property("score", "float", "the cosine of their concepts"),),
)
ABOUT = Edge("ABOUT", PHRASE, CONCEPT, "the phrase less its trend")
INFLUENCES = Edge(
    "INFLUENCES",
    CONCEPT,
    CONCEPT,
    "all mentions of one sign between two concepts",
    (Property("sign", "integer", "+1 they move together, −1 against each other, 0 no direction given"), *_CAUSAL),
)
COVERED_BY = Edge("COVERED_BY", PHRASE, TERM, "a row of the terms file that matched the phrase")
EDGES = (FOUND_IN, CAUSE, EFFECT, CAUSES, INHIBITS, AFFECTS, SIMILAR_TO, ABOUT, INFLUENCES, COVERED_BY)
