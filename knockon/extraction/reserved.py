"""File names that both the readers and a graph know. They stand apart so that opening a graph loads no reader."""

STANDARD_INPUT = "-"
MANIFEST = "knockon.json"  # a folder that has one is a graph, and holds no documents to read
