"""The graph on a Neo4j server: pushing it there, answering from it, and running analysts' queries."""
