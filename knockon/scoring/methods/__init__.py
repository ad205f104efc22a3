"""The five methods of Hassanzadeh et al. 2019, one file each. Nothing here is loaded unless `--method` names one."""

from collections.abc import Sequence
from importlib import import_module

from knockon.kg.folder import FolderSource
from knockon.kg.selection import fitting
from knockon.ontology.errors import UsageError
from knockon.ontology.filters import Filters
from knockon.ontology.progress import Progress
from knockon.scoring.methods.method import Method, Scope

METHODS = ("pmi", "cea", "dcc", "dcc-embed", "nlm-bert")


def open_method(
    name: str | None, source: FolderSource, filters: Filters, thresholds: Sequence[float], progress: Progress
) -> Method:
    """A method ready for questions. Its index is made now, if this version of the graph has none."""
    if not name:
        raise UsageError("Thresholds belong to one of the 2019 paper's methods; name it with --method.")
    if name not in METHODS:
        raise UsageError(f"There is no method {name!r}; choose one of {', '.join(METHODS)}.")
    module = import_module(f"{__name__}.{name.replace('-', '_')}")
    defaults = module.THRESHOLDS
    if thresholds and len(thresholds) != len(defaults):
        raise UsageError(f"{name} takes one threshold for {' and one for '.join(defaults)}, but got {len(thresholds)}.")
    scope = Scope(source, fitting(source.snapshot.documents, filters))
    return Method(
        name,
        dict(zip(defaults, thresholds, strict=True)) if thresholds else dict(defaults),
        module.finder(scope, progress),
        source.undated(filters) if filters.by_date else 0,
    )
