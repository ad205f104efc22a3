"""The methods of `CausalGraph` for an analyst's terms and corrections."""

from pathlib import Path
from typing import TYPE_CHECKING

from knockon.api.opened import Opened, PathName
from knockon.ontology.progress import Progress, silent
from knockon.ontology.records import Relation, Stance

if TYPE_CHECKING:
    from knockon.kg.correcting import Corrected
    from knockon.kg.teaching import Taught
    from knockon.scoring.term_candidates import TermCandidate


class Teaching(Opened):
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
