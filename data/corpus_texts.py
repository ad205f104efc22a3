"""The texts that the labels here point into. They are not part of the project."""

import json
from functools import cache
from pathlib import Path

import pyarrow as pa


@cache
def texts(data: Path, source: str) -> dict[str, str]:
    """By id: the documents of one corpus file, or for `mentions` the training sentences."""
    path = data / "mentions/train.jsonl" if source == "mentions" else data / "corpus" / f"{source}.jsonl.zst"
    with pa.input_stream(path) as stream:
        return {row["id"]: row["text"] for row in map(json.loads, stream.read().splitlines())}
