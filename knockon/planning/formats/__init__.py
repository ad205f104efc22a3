"""Maps as files, one module a format."""

import bz2
import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from knockon.kg.store import written_atomically
from knockon.ontology.errors import KnockonError, UsageError
from knockon.planning.causal_map import MOST_NODES, CausalMap
from knockon.planning.formats import (
    causenet,
    cytoscape,
    dagitty,
    edge_list,
    freemind,
    fuzzy_matrix,
    gexf,
    gml,
    graphml,
    kumu,
    mental_modeler,
    mermaid,
    rdf,
    svg,
    vensim,
    web_page,
    xmile,
)
from knockon.planning.formats.format import Format, fitted

_MODULES = (
    *(web_page, svg, mermaid, kumu, vensim, xmile, mental_modeler, fuzzy_matrix, freemind),
    *(graphml, gexf, cytoscape, dagitty, gml, causenet, edge_list),
)
FORMATS = {format.name: format for format in (*(module.FORMAT for module in _MODULES), rdf.TURTLE, rdf.N_TRIPLES)}
_PACKERS = {".gz": gzip.open, ".bz2": bz2.open}


@dataclass(frozen=True)
class Rendered:
    text: str
    media_type: str
    extension: str
    notes: tuple[str, ...]  # what the format could not hold


def format_of(name: str | None, path: Path | None = None) -> Format:
    """By its name or an extension; else by the longest extension that the path has."""
    extensions = {extension: format for format in FORMATS.values() for extension in format.extensions}
    if name:
        name = name.lower().lstrip(".")
        if found := FORMATS.get(name.replace("_", "-")) or extensions.get(f".{name}"):
            return found
        raise UsageError(f"There is no format {name!r}; choose from {', '.join(FORMATS)}.")
    file = "" if path is None else (path.stem if path.suffix.lower() in _PACKERS else path.name).lower()
    if fitting := [extension for extension in extensions if file.endswith(extension)]:
        return extensions[max(fitting, key=len)]
    usual = ", ".join(format.extensions[0] for format in FORMATS.values())
    raise UsageError(f"Name a format with --format, or a file that ends in one of {usual}.")


def pieces(chart: CausalMap, format: Format, notes: list[str]) -> Iterator[str]:
    """The text, a little at a time. `notes` fills as it goes."""
    if not format.streams and len(chart.nodes) > MOST_NODES:
        streamed = ", ".join(name for name, other in FORMATS.items() if other.streams)
        raise UsageError(
            f"{len(chart.nodes):,} nodes are too many for {format.name}, which takes {MOST_NODES}; "
            f"name a phrase to map, or choose one of {streamed}."
        )
    return iter(format.write(fitted(chart, format, notes)))


def render(chart: CausalMap, name: str) -> Rendered:
    format = format_of(name)
    notes: list[str] = []
    text = "".join(pieces(chart, format, notes))
    return Rendered(text, format.media_type, format.extensions[0], tuple(notes))


def save(chart: CausalMap, path: Path, name: str | None = None) -> list[str]:
    """Returns notes on what the format could not hold."""
    notes: list[str] = []
    text = pieces(chart, format_of(name, path), notes)
    opened = _PACKERS.get(path.suffix.lower(), open)
    with replacing(path) as draft, opened(draft, "wt", encoding="utf-8", errors="replace", newline="") as file:  # type: ignore[operator]
        file.writelines(text)
    return notes


def check_output(path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder; name a file to write.")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is no ordinary file; to print the map, give --format and no file.")
    if not path.parent.is_dir():
        raise KnockonError(f"There is no folder {path.parent} to write {path.name} in.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    check_output(path)
    with written_atomically(path.resolve()) as draft:
        yield draft
