"""The methods of `CausalGraph` for causal maps."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from knockon.api.opened import Limits, Opened, PathName, flat
from knockon.ontology.errors import UsageError
from knockon.ontology.progress import Progress, silent

if TYPE_CHECKING:
    from knockon.planning.audit import Audit
    from knockon.planning.causal_map import CausalMap
    from knockon.planning.reading import MapLike
    from knockon.planning.whatif import WhatIf


class Planning(Opened):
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
            chart = subgraph.subgraph(view, flat(phrases), hops, direction, min_weight, max_nodes)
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
            return whatif.on_graph(self.view(**limits), flat(shocks), hops, limit, min_weight)
        if any(limits.values()):
            raise UsageError("A saved map has no documents to filter; leave out the filters, or the map.")
        return whatif.on_map(reading.read_map(map, blank_sign=1), flat(shocks), hops, limit, min_weight)
