"""The methods of `CausalGraph` that answer questions."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from knockon.api.opened import Limits, Opened, PathName
from knockon.ontology.filters import Filters
from knockon.ontology.progress import Progress, silent
from knockon.scoring import rankings, verdict
from knockon.scoring.answers import Answer, Ranking, Routes
from knockon.scoring.question import two_phrases
from knockon.scoring.suggestions import Suggestion, suggestions

if TYPE_CHECKING:
    from knockon.scoring.evaluation import Evaluation
    from knockon.scoring.methods.method import Method, MethodAnswer


class Asking(Opened):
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

    def _method(self, name: str | None, thresholds: Sequence[float], progress: Progress, limits: Limits) -> "Method":
        from knockon.scoring.methods import open_method

        return open_method(name, self.location.folder_source(), Filters.of(**limits), thresholds, progress)
