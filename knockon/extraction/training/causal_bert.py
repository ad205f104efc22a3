"""`knockon train --architecture`: marked pairs in, one of Causal-BERT's three models out."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

import onnx  # noqa: F401 - the export needs it, and its lack should not show only after the training
import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast, logging

from knockon.extraction import causal_bert as files
from knockon.extraction.causal_bert import ARCHITECTURES, MARKERS, Encoded, Settings, encoded, is_model, read_settings
from knockon.extraction.labels import MARKED_LABELS
from knockon.extraction.marked import checked_pair
from knockon.extraction.training.causal_bert_network import Classifier, export
from knockon.extraction.training.loop import fit
from knockon.extraction.training.rows import Row, read_rows
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.hashing import short_hash
from knockon.ontology.progress import Progress, silent

# The paper's table 3.
BERT, RATE, BATCH, LONGEST = "google-bert/bert-base-uncased", 1e-5, 16, 384


@dataclass(frozen=True)
class Example(Encoded):
    label: int


def train(
    paths: Sequence[Path],
    output: Path,
    architecture: str,
    base: Path | None = None,
    encoder: str | None = None,
    epochs: int = 4,
    rate: float | None = None,
    device: str | None = None,
    progress: Progress = silent,
) -> int:
    """Start from a Hugging Face `encoder`, or go on from the Causal-BERT model in `base`.

    Run again after an interruption, it goes on from the last finished epoch. Returns the pairs trained on.
    """
    _check(output, architecture, base, encoder)
    rows, place = _marked_rows(paths), _device(device)
    torch.manual_seed(0)
    network, tokenizer = _network(architecture, base, encoder or BERT)
    positions = getattr(network.encoder.config, "max_position_embeddings", LONGEST + 2) - 2  # RoBERTa skips two
    settings = Settings(architecture, min(LONGEST, positions))
    examples = _examples(rows, tokenizer.backend_tokenizer, settings)

    output.mkdir(parents=True, exist_ok=True)
    (output / files.NETWORK).unlink(missing_ok=True)
    (output / files.SETTINGS).write_text(json.dumps(asdict(settings), indent=2) + "\n", "utf-8")
    checkpoint = output / f"checkpoint-{short_hash(json.dumps(rows), architecture, base, encoder, epochs, rate)}.pt"
    groups = [{"params": network.to(place).parameters(), "lr": rate or RATE}]
    tokens_per_batch = round(BATCH * fmean(map(len, examples)))
    fit(network, groups, examples, partial(_loss, network, place), epochs, tokens_per_batch, checkpoint, progress)

    network.cpu().encoder.save_pretrained(output / files.ENCODER)
    tokenizer.save_pretrained(output / files.ENCODER)
    torch.save(network.head.state_dict(), output / files.HEAD)
    export(network, *_inputs(examples[:1], torch.device("cpu")), output / files.NETWORK)
    for stale in output.glob("checkpoint-*"):
        stale.unlink()
    return len(examples)


def _check(output: Path, architecture: str, base: Path | None, encoder: str | None) -> None:
    if architecture not in ARCHITECTURES:
        raise UsageError(f"There is no architecture {architecture!r}; choose one of {', '.join(ARCHITECTURES)}.")
    if output.exists() and not is_model(output) and (output.is_file() or any(output.iterdir())):
        raise UsageError(f"{output} holds something other than a Causal-BERT model; name a new or empty folder.")
    if base and encoder:
        raise UsageError("Give --model to go on from a model, or --encoder to start afresh, but not both.")
    if base and base.resolve() == output.resolve():
        raise UsageError(f"{output} is the model to start from; name another folder for the result.")
    if base and (read_settings(base).architecture == "c-bert") != (architecture == "c-bert"):
        raise UsageError(f"{architecture} cannot go on from {base}, since only c-bert has no layers for the events.")


def _marked_rows(paths: Sequence[Path]) -> list[Row]:
    rows: list[Row] = []
    for path in paths:
        if not (own := list(read_rows(path))) or any("e1" not in row for row in own):
            raise UsageError(f"{path} must hold marked pairs alone, each with text, e1, e2 and label.")
        rows += own
    return rows


def _device(name: str | None) -> torch.device:
    try:
        return torch.zeros(1, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UsageError(f"torch cannot use the device {name!r} here; try cpu, cuda or mps.") from error


def _network(architecture: str, base: Path | None, name: str) -> tuple[Classifier, PreTrainedTokenizerFast]:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    name = str(base / files.ENCODER) if base else name
    try:
        encoder = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise KnockonError(f"Could not load the encoder {name}; check its name and your connection.") from error
    if not isinstance(tokenizer, PreTrainedTokenizerFast):
        raise UsageError(f"{name} has no fast tokenizer, which is needed to find the events' tokens.")
    if encoder.config.is_encoder_decoder or tokenizer.cls_token is None:
        raise UsageError(f"{name} is not an encoder with a token for the whole sentence, as BERT has.")
    if tokenizer.add_tokens(list(MARKERS), special_tokens=True):
        # At the mean of the old vectors, the four markers would start out alike.
        encoder.resize_token_embeddings(max(len(tokenizer), encoder.config.vocab_size), mean_resizing=False)
    network = Classifier(encoder, architecture)
    if base:
        network.head.load_state_dict(torch.load(base / files.HEAD))
    return network, tokenizer


def _examples(rows: list[Row], tokenizer: Tokenizer, settings: Settings) -> list[Example]:
    tokenizer.no_padding()
    tokenizer.no_truncation()
    pairs = (checked_pair(row["text"], row["e1"], row["e2"], f"“{row['text'][:40]}…”") for row in rows)
    return [
        Example(**vars(encoded(pair, tokenizer, settings)), label=MARKED_LABELS.index(row["label"]))
        for pair, row in zip(pairs, rows, strict=True)
    ]


def _inputs(batch: list[Example], device: torch.device) -> tuple[Tensor, Tensor]:
    ids, marks = torch.tensor([(example.ids, example.marks) for example in batch], device=device).unbind(1)
    return ids.contiguous(), marks.contiguous()


def _loss(network: Classifier, device: torch.device, batch: list[Example], _: random.Random) -> Tensor:
    labels = torch.tensor([example.label for example in batch], device=device)
    # Over the usual size and not its own, so that a small batch counts for little.
    return torch.nn.functional.nll_loss(network(*_inputs(batch, device)), labels, reduction="sum") / BATCH
