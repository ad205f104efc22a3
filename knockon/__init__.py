"""Read documents, build a graph of what they say causes what, and answer "Could X cause Y?" with quotes."""

from typing import TYPE_CHECKING, Any

from knockon.ontology.errors import KnockonError, UsageError

if TYPE_CHECKING:
    from knockon.api.graph import CausalGraph

__all__ = ["CausalGraph", "KnockonError", "UsageError"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `knockon --help` and the lower layers start quickly.
    if name == "CausalGraph":
        from knockon.api.graph import CausalGraph

        return CausalGraph
    raise AttributeError(f"module 'knockon' has no attribute {name!r}")
