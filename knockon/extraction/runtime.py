"""Loading ONNX models and their tokenizers."""

import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from knockon.ontology.errors import KnockonError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

SHIPPED_MODEL = Path(__file__).parent / "model"
MODEL_FILES = ("encoder.onnx", "spans.onnx", "pairs.onnx", "gate.onnx", "tokenizer.json", "model.json")
SLOW_FUSIONS = ["SkipLayerNormFusion"]  # its kernel takes six times as long as the two that it replaces
GPU_PROVIDER, CPU_PROVIDER = "CUDAExecutionProvider", "CPUExecutionProvider"


def open_session(path: Path) -> "InferenceSession":
    """A session that runs on the calling thread alone: parallel work is spread over batches, not within one.

    It uses the GPU if onnxruntime-gpu is installed in place of onnxruntime, and the CPU for what that cannot run.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    providers = [name for name in (GPU_PROVIDER, CPU_PROVIDER) if name in onnxruntime.get_available_providers()]
    try:
        return onnxruntime.InferenceSession(path, options, providers, disabled_optimizers=SLOW_FUSIONS)
    except Exception as error:  # onnxruntime's errors share no base class
        raise KnockonError(f"{path} is not a model that knockon can run; restore or train it again.") from error


def open_tokenizer(path: Path) -> "Tokenizer":
    from tokenizers import Tokenizer

    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def model_folder(folder: Path | str | None) -> Path:
    """The folder of an extractor: the one named, else the one in the package."""
    path = SHIPPED_MODEL if folder in (None, "default") else Path(str(folder)).resolve()
    for name in MODEL_FILES:
        if not (path / name).is_file():
            raise KnockonError(f"{path} has no {name}; give --model a folder that `knockon train` wrote, or `default`.")
    return path


def model_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in MODEL_FILES:
        digest.update((folder / name).read_bytes())
    return digest.hexdigest()[:16]
