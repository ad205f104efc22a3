"""Concept names as unit vectors."""

import hashlib
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knockon.extraction.batching import equal_length_batches
from knockon.extraction.runtime import open_session, open_tokenizer
from knockon.ontology.errors import KnockonError

REPOSITORY, SETTING = "Xenova/all-MiniLM-L6-v2", "KNOCKON_EMBEDDER"
FILES = ("onnx/model.onnx", "tokenizer.json")
# Twice as fast, but a vector then depends a little on its batch, which no concept's may.
INT8_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
DIMENSIONS = 384
MAX_TOKENS = 64
TOKENS_PER_BATCH = 512
_loading = threading.Lock()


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
    with _loading:
        return _embedder(os.environ.get(SETTING), files)


def load_ahead() -> None:
    """Start loading on another thread, while this one imports. A download or an error waits for the first use."""

    def load() -> None:
        with suppress(KnockonError):
            embedder()

    if all(map(at_hand, FILES)):
        threading.Thread(target=load).start()


def at_hand(name: str) -> Path | None:
    """One of the embedder's files, if it needs no download."""
    if folder := os.environ.get(SETTING):
        return Path(folder, name) if Path(folder, name).is_file() else None
    # Read directly, since importing the hub's own lookup would take an eighth of a question's time.
    from huggingface_hub.constants import HF_HUB_CACHE

    kept = Path(HF_HUB_CACHE, "--".join(["models", *REPOSITORY.split("/")]))
    with suppress(OSError):
        if (path := kept / "snapshots" / (kept / "refs/main").read_text("utf-8") / name).is_file():
            return path
    return None


@cache
def _embedder(folder: str | None, files: tuple[str, str]) -> Embedder:
    return Embedder(*(at_hand(name) or _downloaded(name, folder) for name in files))


def _downloaded(name: str, folder: str | None) -> Path:
    if folder:
        raise KnockonError(f"{SETTING} names {folder}, which has no {name}; copy it there from {REPOSITORY}.")
    import huggingface_hub

    huggingface_hub.logging.set_verbosity_error()
    try:
        return Path(huggingface_hub.hf_hub_download(REPOSITORY, name))
    except Exception as error:  # each HTTP client has its own errors
        raise KnockonError(
            f"Could not download {REPOSITORY} from Hugging Face; connect to the internet once, "
            f"or set {SETTING} to a folder that holds its {name}."
        ) from error
