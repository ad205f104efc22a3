"""The Python interface. The command line and HTTP go through it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from knockon.api import queries
from knockon.api.queries import Parameters, QueryOptions
from knockon.kg.address import Location
from knockon.kg.queries import Response, Rows
from knockon.kg.source import Info
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.filters import Day, Filters, Where
from knockon.ontology.progress import Progress, silent
from knockon.ontology.records import Document, Mention, Relation, Skipped, Stance
from knockon.scoring import rankings, verdict
from knockon.scoring.answers import Answer, Ranking, Routes
from knockon.scoring.question import two_phrases
from knockon.scoring.suggestions import Suggestion, suggestions
from knockon.scoring.view import View

if TYPE_CHECKING:
    from knockon.extraction.marked import Classification
    from knockon.extraction.readers import Columns
    from knockon.kg.correcting import Corrected
    from knockon.kg.neo4j.push import Pushed
    from knockon.kg.report import Report
    from knockon.kg.teaching import Taught
    from knockon.planning.audit import Audit
    from knockon.planning.causal_map import CausalMap
    from knockon.planning.reading import MapLike
    from knockon.planning.whatif import WhatIf
    from knockon.scoring.evaluation import Evaluation
    from knockon.scoring.methods.method import Method, MethodAnswer
    from knockon.scoring.term_candidates import TermCandidate

PathName = str | Path


class Limits(TypedDict, total=False):
    """The documents that a question may draw on. They hold at every hop."""

    since: Day
    until: Day
    where: Where


class CausalGraph:
    """A graph in a folder or on a Neo4j server. It follows updates, and may be shared between threads."""

    def __init__(self, graph: PathName | None = None) -> None:
        self.location = Location(graph)
        self._views = lru_cache(8)(View)
        self._source: object = None

    def build(
        self,
        *paths: PathName | Iterable[PathName],
        model: PathName | None = None,
        thorough: bool | None = None,
        events: PathName | Sequence[str] | None = None,
        columns: "Columns | None" = None,
        meta: PathName | None = None,
        exclude: Sequence[str] = (),
        prune: bool = False,
        force: bool = False,
        dry_run: bool = False,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "Report":
        """Add or update files and folders. `events` is a list of events, or a file of them."""
        from knockon.extraction.readers import Columns
        from knockon.kg.build import BuildOptions, build

        excluded = [exclude] if isinstance(exclude, str) else exclude
        options = BuildOptions(
            model,
            thorough,
            _events(events),
            columns or Columns(),
            Path(meta) if meta else None,
            excluded,
            prune,
            force,
            dry_run,
            workers,
        )
        return build(self.location.folder, _flat(paths), options, progress)

    def remove(self, *names: PathName | Iterable[PathName], progress: Progress = silent) -> "Report":
        """Take out documents by id, key, file or folder, with all that only they supported."""
        from knockon.kg.build import remove

        return remove(self.location.folder, _flat(names), progress)

    def terms(self, file: PathName | None = None, *, progress: Progress = silent) -> "Taught":
        """Put a table of term, relation and concept in force, in place of the last. With none, report on that."""
        from knockon.kg.teaching import teach

        return teach(self.location.folder, None if file is None else Path(file), progress)

    def suggest_terms(self, phrase: str) -> "list[TermCandidate]":
        """Concepts of this graph that a row of terms might tie to the phrase, or keep from it."""
        from knockon.scoring.term_candidates import term_candidates

        view = self.view()
        return term_candidates(view, view.topic(phrase))

    def correct(
        self,
        mention: str,
        *,
        reject: bool = False,
        reverse: bool = False,
        relation: Relation | None = None,
        stance: Stance | None = None,
        undo: bool = False,
        progress: Progress = silent,
    ) -> "Corrected":
        """Correct the mention whose id starts so, wherever its sentence stands."""
        from knockon.kg.correcting import correct

        return correct(self.location.folder, mention, reject, reverse, relation, stance, undo, progress)

    def add_mention(
        self,
        quote: str,
        cause: str,
        effect: str,
        *,
        cue: str | None = None,
        relation: Relation = "promotes",
        stance: Stance = "asserted",
        progress: Progress = silent,
    ) -> "Corrected":
        """Add a mention to the stored sentence that has `quote`. The cause, effect and cue are words of it."""
        from knockon.kg.correcting import add

        return add(self.location.folder, quote, cause, effect, cue, relation, stance, progress)

    def corrections(self) -> "list[Corrected]":
        from knockon.kg.correcting import listed

        return listed(self.location.folder)

    def export_corrections(self, output: PathName) -> int:
        """Write the corrected sentences for `knockon train`. Returns how many."""
        from knockon.kg.training_sentences import export_sentences

        return export_sentences(self.location.folder_source(), Path(output))

    def push(self, address: str, *, replace: bool = False, progress: Progress = silent) -> "Pushed":
        """Make a Neo4j server equal to this folder. `replace` lets it take the place of another folder's graph."""
        from knockon.kg.neo4j.push import push

        return push(self.location.folder_source(), address, replace, progress)

    def info(self) -> Info:
        return self.location.source().info()

    def document(self, key: str) -> tuple[Document, list[Mention]]:
        """The document that a mention's `document_key` names, and all its mentions."""
        if found := self.location.source().document(key):
            return found
        raise KnockonError(f"The graph has no document with the key {key!r}.")

    def ask(
        self,
        cause: str,
        effect: str | None = None,
        *,
        hops: int = 2,
        quotes: int = 5,
        method: str | None = None,
        thresholds: Sequence[float] = (),
        progress: Progress = silent,
        **limits: Unpack[Limits],
    ) -> "Answer | MethodAnswer":
        """Could `cause` cause `effect`? With no `effect`, `cause` is the whole question."""
        phrases = two_phrases(cause) if effect is None else (cause, effect)
        if method or thresholds:
            return self._method(method, thresholds, progress, limits).answer(*phrases, quotes)
        view = self.view(**limits)
        return verdict.answer(view, view.topic(phrases[0]), view.topic(phrases[1]), hops, quotes)

    def ask_pairs(
        self,
        pairs: PathName | Iterable[tuple[str, str]],
        *,
        hops: int = 2,
        quotes: int = 5,
        method: str | None = None,
        thresholds: Sequence[float] = (),
        progress: Progress = silent,
        **limits: Unpack[Limits],
    ) -> "Iterator[Answer | MethodAnswer]":
        """An answer for each pair, in order. `pairs` may be a table with the columns cause and effect."""
        from knockon.scoring.pairs import answers, read_pairs

        asked = (
            [(pair.cause, pair.effect) for pair in read_pairs(Path(pairs))]
            if isinstance(pairs, PathName)
            else list(pairs)
        )
        if method or thresholds:
            opened = self._method(method, thresholds, progress, limits)
            return (opened.answer(*pair, quotes) for pair in asked)
        return answers(self.view(**limits), asked, hops, quotes)

    def causes(self, effect: str, *, hops: int = 1, limit: int = 15, **limits: Unpack[Limits]) -> Ranking:
        view = self.view(**limits)
        return rankings.ranking(view, view.topic(effect), False, hops, limit)

    def effects(self, cause: str, *, hops: int = 1, limit: int = 15, **limits: Unpack[Limits]) -> Ranking:
        view = self.view(**limits)
        return rankings.ranking(view, view.topic(cause), True, hops, limit)

    def paths(self, cause: str, effect: str, *, hops: int = 2, limit: int = 10, **limits: Unpack[Limits]) -> Routes:
        view = self.view(**limits)
        return verdict.routes(view, view.topic(cause), view.topic(effect), hops, limit)

    def suggest(self, text: str, limit: int = 8) -> list[Suggestion]:
        """Phrases of this graph that complete a half-typed one, or mean nearly the same."""
        return suggestions(self.view(), text, limit)

    def examples(self, limit: int = 6) -> list[tuple[str, str]]:
        """Pairs of a cause and an effect that this graph has good evidence for."""
        from knockon.scoring.examples import examples

        return examples(self.view(), limit)

    def export(
        self,
        *phrases: str | Iterable[str],
        output: PathName | None = None,
        format: str | None = None,
        hops: int = 2,
        direction: str = "both",
        min_weight: float = 0,
        max_nodes: int = 30,
        **limits: Unpack[Limits],
    ) -> "CausalMap":
        """The map around or between phrases, or with none the whole graph; written to `output`, if given."""
        from knockon.planning import export, subgraph, whole

        export.check_target(output, format)
        view = self.view(**limits)
        if phrases:
            chart = subgraph.subgraph(view, _flat(phrases), hops, direction, min_weight, max_nodes)
            return export.saved(chart, output, format)
        is_part = bool(view.filters or min_weight)
        return export.saved_whole(whole.whole_graph(view, min_weight), self.location, is_part, output, format)

    def map(
        self,
        factors: PathName | Iterable[str],
        *,
        output: PathName | None = None,
        format: str | None = None,
        hops: int = 2,
        min_weight: float = 0.25,
        progress: Progress = silent,
        **limits: Unpack[Limits],
    ) -> "CausalMap":
        """The arrows that the documents support among these factors, or those in a file."""
        from knockon.planning import draft, export, reading

        export.check_target(output, format, factors)
        chart = draft.draft(self.view(**limits), reading.read_factors(factors), hops, min_weight, progress)
        return export.saved(chart, output, format)

    def audit(
        self,
        map: "MapLike",
        *,
        output: PathName | None = None,
        hops: int = 2,
        progress: Progress = silent,
        **limits: Unpack[Limits],
    ) -> "Audit":
        """Check a map: a file, or rows of cause, effect and perhaps sign. `output` gets an HTML report."""
        from knockon.planning import audit, export, reading

        export.check_report(output, map)
        return export.reported(audit.audit(self.view(**limits), reading.read_map(map), hops, progress), output)

    def whatif(
        self,
        *shocks: str | Iterable[str],
        map: "MapLike | None" = None,
        hops: int = 5,
        limit: int = 15,
        min_weight: float = 0,
        **limits: Unpack[Limits],
    ) -> "WhatIf":
        """The knock-on effects of shocks, on the graph or on a saved `map`, which needs no graph."""
        from knockon.planning import reading, whatif

        if map is None:
            return whatif.on_graph(self.view(**limits), _flat(shocks), hops, limit, min_weight)
        if any(limits.values()):
            raise UsageError("A saved map has no documents to filter; leave out the filters, or the map.")
        return whatif.on_map(reading.read_map(map, blank_sign=1), _flat(shocks), hops, limit, min_weight)

    def evaluate(
        self,
        pairs: PathName,
        *,
        hops: int = 2,
        method: str | None = None,
        progress: Progress = silent,
        **limits: Unpack[Limits],
    ) -> "list[Evaluation]":
        """Score the answers to a table of labelled pairs, beside two baselines that need no documents."""
        from knockon.scoring.evaluation import evaluate, evaluate_method

        if method:
            return evaluate_method(lambda: self._method(method, (), progress, limits), Path(pairs), progress)
        return evaluate(self.view(**limits), Path(pairs), hops, progress)

    def cypher(self, query: str, parameters: Parameters = None, **options: Unpack[QueryOptions]) -> Rows:
        """Run read-only Cypher. `near={"name": "any words"}` binds `$name` to the matching concepts' keys."""
        return queries.cypher(self, query, parameters, **options)

    def sparql(self, query: str, parameters: Parameters = None, **options: Unpack[QueryOptions]) -> Rows:
        """Run a SPARQL query, with the same options as `cypher`."""
        return queries.sparql(self, query, parameters, **options)

    def sparql_response(
        self, query: str, parameters: Parameters = None, accept: str = "", **options: Unpack[QueryOptions]
    ) -> Response:
        """The result in the SPARQL Protocol's format that `accept`, an HTTP Accept header, likes best."""
        return queries.sparql_response(self, query, parameters, accept, **options)

    @staticmethod
    def extract(
        *paths: PathName | Iterable[PathName],
        model: PathName | None = None,
        thorough: bool = False,
        events: PathName | Sequence[str] | None = None,
        columns: "Columns | None" = None,
        workers: int | None = None,
    ) -> Iterator[Mention | Skipped]:
        """Stream the mentions in files, with no graph. Input that cannot be read comes as `Skipped`."""
        from knockon.extraction.extractor import Extractor
        from knockon.extraction.readers import Columns
        from knockon.extraction.runtime import model_folder
        from knockon.kg.extracting import extract

        extractor = Extractor(model_folder(model), thorough, _events(events) or ())
        return extract(_flat(paths), extractor, columns or Columns(), workers)

    @staticmethod
    def classify(file: PathName, *, model: PathName | None = None) -> "list[Classification]":
        """Label marked pairs of events with their direction, by SemEval's rule."""
        from knockon.extraction import causal_bert
        from knockon.extraction.marked import classify, read_marked
        from knockon.extraction.runtime import model_folder

        pairs = list(read_marked(Path(file)))
        if model and causal_bert.is_model(Path(model)):
            return causal_bert.classify(pairs, Path(model))
        return classify(pairs, model_folder(model))

    def view(self, **limits: Unpack[Limits]) -> View:
        """The graph as it now stands, under these limits."""
        source = self.location.source()
        if source is not self._source:
            self._views.cache_clear()  # lets go of the old version's files
            self._source = source
        return self._views(source, Filters.of(**limits))

    def _method(self, name: str | None, thresholds: Sequence[float], progress: Progress, limits: Limits) -> "Method":
        from knockon.scoring.methods import open_method

        return open_method(name, self.location.folder_source(), Filters.of(**limits), thresholds, progress)


def _flat(given: Iterable[PathName | Iterable[PathName]]) -> list[str]:
    return [str(one) for item in given for one in ([item] if isinstance(item, PathName) else item)]


def _events(events: PathName | Sequence[str] | None) -> Sequence[str] | None:
    if not isinstance(events, PathName):
        return events
    from knockon.extraction.readers import read_table

    if str(events) == "none":
        return []
    listed = [row.cells["event"] for row in read_table(events, ["event|events|name|factor"], headerless=True)]
    if len(listed) < 2:
        raise UsageError(f"{events} must list at least two events, one a line.")
    return listed
