"""Concept names as unit vectors."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knockon.extraction.batching import equal_length_batches
from knockon.extraction.runtime import open_session, open_tokenizer
from knockon.ontology.errors import KnockonError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model.onnx", "tokenizer.json")
INT8_FILES = (
    "onnx/model_quantized.onnx",
    "tokenizer.json",
)  # twice as fast, but a vector depends a little on its batch
DIMENSIONS = 384
MAX_TOKENS = 64
TOKENS_PER_BATCH = 512


class Embedder:
    """all-MiniLM-L6-v2. Safe to share between threads."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._model = model
        self._session = open_session(model)
        self._tokenizer = open_tokenizer(tokenizer)
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, names: Sequence[str]) -> NDArray[np.float32]:
        sequences = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(names)]
        vectors = np.empty((len(names), DIMENSIONS), np.float32)
        for batch in equal_length_batches(sequences, TOKENS_PER_BATCH):
            ids = np.array([sequences[position] for position in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[batch] = self._session.run(None, inputs)[0].mean(1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def hash(self) -> str:
        with self._model.open("rb") as model:
            return hashlib.file_digest(model, "sha256").hexdigest()[:16]


def embedder(files: tuple[str, str] = FILES) -> Embedder:
    """The embedder in the folder that KNOCKON_EMBEDDER names, else from Hugging Face; loaded once."""
    return _embedder(os.environ.get("KNOCKON_EMBEDDER"), files)


@cache
def _embedder(folder: str | None, files: tuple[str, str]) -> Embedder:
    return Embedder(*(_in_folder(Path(folder), name) if folder else _downloaded(name) for name in files))


def _in_folder(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise KnockonError(f"KNOCKON_EMBEDDER names {folder}, which has no {name}; copy it there from {REPOSITORY}.")
    return folder / name


def _downloaded(name: str) -> Path:
    import huggingface_hub

    # The cache comes first so that a question never waits on the network.
    cached = huggingface_hub.try_to_load_from_cache(REPOSITORY, name)
    if isinstance(cached, str):
        return Path(cached)
    huggingface_hub.logging.set_verbosity_error()
    try:
        return Path(huggingface_hub.hf_hub_download(REPOSITORY, name))
    except Exception as error:  # each HTTP client has its own errors
        raise KnockonError(
            f"Could not download {REPOSITORY} from Hugging Face; connect to the internet once, "
            f"or set KNOCKON_EMBEDDER to a folder that holds its {name}."
        ) from error
