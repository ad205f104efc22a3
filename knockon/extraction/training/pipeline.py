"""`knockon train`: labelled sentences in, a model folder out."""

import hashlib
import json
import random
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from transformers import BertConfig, BertModel, logging

from knockon.extraction import labels
from knockon.extraction.batching import equal_length_batches
from knockon.extraction.extractor import Calibration
from knockon.extraction.runtime import model_folder, open_tokenizer
from knockon.extraction.training import weights
from knockon.extraction.training.calibration import UNFITTED, calibrated
from knockon.extraction.training.examples import Example, example
from knockon.extraction.training.gating import train_gate
from knockon.extraction.training.network import Network
from knockon.extraction.training.rows import Row, read_rows, self_labelled
from knockon.extraction.training.tagging import train_network
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.progress import Progress, silent

LAYERS = 6  # of a deeper encoder, the first ones
HELD_OUT_SHARE = 25  # one sentence in so many calibrates the confidence
LEAST_TO_CALIBRATE = 5000  # sentences; fewer are all needed for training
FRESH_RATE, TUNING_RATE = 2.5e-4, 4e-5
ENCODER_SHAPE = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size")


def train(
    files: Sequence[Path],
    output: Path,
    base: str | None = None,
    encoder: str | None = None,
    epochs: int = 4,
    rate: float | None = None,
    running_text: Sequence[str] = (),
    progress: Progress = silent,
) -> int:
    """Fine-tune the extractor in `base` (the shipped one by default), or start afresh from a Hugging Face `encoder`.

    Run again after an interruption, it goes on from the last finished epoch. Returns the sentences trained on.
    """
    rows = [row for file in files for row in read_rows(file)]
    if output.exists() and not (output / "tokenizer.json").exists() and (output.is_file() or any(output.iterdir())):
        raise UsageError(f"{output} holds something other than a model; name a new or empty folder.")
    source = None if encoder else model_folder(base)
    if source == output.resolve():
        raise UsageError(f"{output} is the model to start from; name another folder for the result.")
    torch.manual_seed(0)
    network, tokenizer_json = _restored(source) if source else _fresh(str(encoder))
    output.mkdir(parents=True, exist_ok=True)
    (output / "model.json").unlink(missing_ok=True)  # written last, so that half a model is never run
    (output / "tokenizer.json").write_text(tokenizer_json, "utf-8")
    tokenizer = open_tokenizer(output / "tokenizer.json")

    held_out = [row for row in rows if len(rows) >= LEAST_TO_CALIBRATE and _is_held_out(row)]
    examples = [made for row in rows if not (held_out and _is_held_out(row)) and (made := example(row, tokenizer))]
    if not examples:
        raise UsageError(f"The files hold no labelled sentence of {labels.MAX_TOKENS} tokens or fewer.")
    trained = len(examples)
    if source and trained < LEAST_TO_CALIBRATE:
        # A few sentences are repeated so that they are learnt, beside reminders so that the rest is not forgotten.
        reminders = [made for row in self_labelled(source) if (made := example(row, tokenizer))]
        examples = examples * max(1, len(reminders) // trained) + reminders
    rate = rate or (TUNING_RATE if source else FRESH_RATE)
    recipe = hashlib.sha256(json.dumps([rows, str(source), encoder, epochs, rate]).encode()).hexdigest()[:12]
    checkpoint = output / f"checkpoint-{recipe}.pt"
    train_network(network, examples, tokenizer.get_vocab()["[MASK]"], epochs, rate, checkpoint, progress)
    weights.save_network(network, _sample(examples), output)

    calibration = calibrated(output, held_out, Calibration.read(source) if source else UNFITTED)
    calibration = train_gate(network, output, source, calibration, examples, list(running_text), progress)
    shape = {name: getattr(network.encoder.config, name) for name in ENCODER_SHAPE}
    (output / "model.json").write_text(
        json.dumps({"encoder": shape, "calibration": asdict(calibration)}, indent=2) + "\n"
    )
    checkpoint.unlink(missing_ok=True)
    return trained


def _is_held_out(row: Row) -> bool:
    return "mentions" in row and zlib.crc32(row["text"].encode()) % HELD_OUT_SHARE == 0


def _sample(examples: list[Example]) -> list[torch.Tensor]:
    some = random.Random(0).sample(examples, min(400, len(examples)))
    return [torch.tensor([some[position].ids for position in batch]) for batch in equal_length_batches(some, 400)]


def _network(shape: dict[str, Any]) -> Network:
    config = BertConfig(**shape, max_position_embeddings=labels.MAX_TOKENS, attention_probs_dropout_prob=0.0)
    return Network(BertModel(config, add_pooling_layer=False))


def _restored(folder: Path) -> tuple[Network, str]:
    network = _network(json.loads((folder / "model.json").read_text("utf-8"))["encoder"])
    weights.load_network(network, folder)
    return network, (folder / "tokenizer.json").read_text("utf-8")


def _fresh(name: str) -> tuple[Network, str]:
    from transformers import AutoModel, AutoTokenizer

    logging.set_verbosity_error()
    try:
        pretrained, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise KnockonError(f"Could not load the encoder {name}; check its name and your connection.") from error
    if not isinstance(pretrained, BertModel):
        raise UsageError(f"{name} is not a BERT model, which the extractor's encoder must be.")
    shape = {field: getattr(pretrained.config, field) for field in ENCODER_SHAPE}
    network = _network(shape | {"num_hidden_layers": min(LAYERS, shape["num_hidden_layers"])})
    known = pretrained.state_dict()
    network.encoder.load_state_dict({key: known[key][: len(own)] for key, own in network.encoder.state_dict().items()})
    return network, tokenizer.backend_tokenizer.to_str()
