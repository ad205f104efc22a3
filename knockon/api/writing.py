"""The methods of `CausalGraph` that read documents or change a graph."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from knockon.api.opened import Opened, PathName, flat
from knockon.ontology.errors import UsageError
from knockon.ontology.progress import Progress, silent
from knockon.ontology.records import Mention, Skipped

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

    from knockon.extraction.marked import Classification
    from knockon.extraction.readers import Columns
    from knockon.kg.neo4j.push import Pushed
    from knockon.kg.report import Report


class Writing(Opened):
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
        spark: "str | SparkSession | None" = None,
        progress: Progress = silent,
    ) -> "Report":
        """Add or update files and folders. `events` is a list or a file of events; `spark` is a master or a session."""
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
            spark,
        )
        return build(self.location.folder, flat(paths), options, progress)

    def build_frame(
        self,
        frame: "DataFrame",
        name: str,
        *,
        model: PathName | None = None,
        thorough: bool | None = None,
        events: PathName | Sequence[str] | None = None,
        columns: "Columns | None" = None,
        prune: bool = False,
        force: bool = False,
        progress: Progress = silent,
    ) -> "Report":
        """Add or update a Spark DataFrame's rows, on its executors. They count as one file, known by `name`."""
        from knockon.extraction.readers import Columns
        from knockon.kg.build import BuildOptions, build_frame

        options = BuildOptions(model, thorough, _events(events), columns or Columns(), prune=prune, force=force)
        return build_frame(self.location.folder, frame, name, options, progress)

    def remove(self, *names: PathName | Iterable[PathName], progress: Progress = silent) -> "Report":
        """Take out documents by id, key, file or folder, with all that only they supported."""
        from knockon.kg.build import remove

        return remove(self.location.folder, flat(names), progress)

    def push(self, address: str, *, replace: bool = False, progress: Progress = silent) -> "Pushed":
        """Make a Neo4j server equal to this folder. `replace` lets it take the place of another folder's graph."""
        from knockon.kg.neo4j.push import push

        return push(self.location.folder_source(), address, replace, progress)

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
        return extract(flat(paths), extractor, columns or Columns(), workers)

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
