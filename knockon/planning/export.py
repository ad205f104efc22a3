"""Where a map or a report goes once it is made."""

from pathlib import Path

from knockon.kg.address import Location, is_server
from knockon.ontology.errors import UsageError
from knockon.planning.audit import Audit
from knockon.planning.audit_page import audit_page
from knockon.planning.causal_map import CausalMap
from knockon.planning.formats import check_output, format_of, rdf, replacing

PathName = str | Path


def check_target(output: PathName | None, format: str | None, read: object = None) -> None:
    """Before the work, so that a slip in a name does not waste it."""
    if output is None:
        format_of(format or "html")
        return
    format_of(format, Path(output))
    check_output(Path(output))
    if isinstance(read, PathName) and Path(output).resolve() == Path(read).resolve():
        raise UsageError(f"{output} is the file being read; write to another.")


def check_report(output: PathName | None, read: object) -> None:
    if output is not None and Path(output).suffix.lower() not in (".html", ".htm"):
        raise UsageError("An audit's report is a web page; name a file that ends in .html, or use --json.")
    check_target(output, "html", read)


def saved(chart: CausalMap, output: PathName | None, format: str | None) -> CausalMap:
    return chart if output is None else chart.save(output, format)


def saved_whole(
    whole: CausalMap, location: Location, is_part: bool, output: PathName | None, format: str | None
) -> CausalMap:
    """In RDF, the whole of a folder's graph is more than its concepts: documents, mentions and phrases too."""
    if output is None or (kind := format_of(format, Path(output))) not in (rdf.TURTLE, rdf.N_TRIPLES):
        return saved(whole, output, format)
    if is_part or is_server(location.address) or Path(output).suffix.lower() in (".gz", ".bz2"):
        note = "This holds concepts, arrows and their quotes. The full RDF needs the folder, no filter and no packing."
        return whole.save(output, format).noting(note)
    from knockon.kg.rdf.writing import write_rdf

    with replacing(Path(output)) as draft:
        write_rdf(location.folder_source().snapshot, draft, kind.name)
    return whole.noting("The file also holds the ontology, and every document, mention and phrase.")


def reported(audit: Audit, output: PathName | None) -> Audit:
    if output is not None:
        with replacing(Path(output)) as draft:
            draft.write_text(audit_page(audit), "utf-8", "replace")
    return audit
