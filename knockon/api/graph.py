"""The Python interface. The command line and HTTP go through it."""

from typing import Unpack

from knockon.api import queries
from knockon.api.asking import Asking
from knockon.api.planning import Planning
from knockon.api.queries import Parameters, QueryOptions
from knockon.api.teaching import Teaching
from knockon.api.writing import Writing
from knockon.kg.queries import Response, Rows


class CausalGraph(Writing, Teaching, Asking, Planning):
    """A graph in a folder or on a Neo4j server. It follows updates, and may be shared between threads."""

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
