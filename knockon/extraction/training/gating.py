"""Train the gate on the labelled cues, and on the tagger's own cues in running text."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from knockon.extraction import gate as runtime_gate
from knockon.extraction import labels
from knockon.extraction.extractor import SENTENCES_AT_ONCE, Calibration, Extractor
from knockon.extraction.training import weights
from knockon.extraction.training.examples import IGNORED, Example
from knockon.extraction.training.loop import fit
from knockon.extraction.training.network import Gate, Network
from knockon.extraction.windows import windows
from knockon.ontology.progress import Progress

EPOCHS = 4
TOKENS_PER_BATCH = 3000
KEPT_SHARE = 0.92  # of the mentions that the tagger would find with no gate
HELD_OUT = 6000  # sentences of running text that set the threshold


@dataclass(frozen=True)
class _Lesson:
    ids: list[int]
    cues: list[float]  # each token's chance of starting a cue

    def __len__(self) -> int:
        return len(self.ids)


def train_gate(
    network: Network,
    folder: Path,
    source: Path | None,
    calibration: Calibration,
    examples: list[Example],
    running_text: list[str],
    progress: Progress,
) -> Calibration:
    """Write the gate into `folder`, going on from the one in `source` if given. Returns the new threshold."""
    extractor = Extractor(folder, thorough=True, calibration=calibration)
    held_out = running_text[: min(HELD_OUT, len(running_text) // 2)]
    lessons = [
        _Lesson(example.ids, [float(tag == labels.CUE_START) for tag in example.cue_tags])
        for example in examples
        if IGNORED not in example.cue_tags
    ]
    firsts = range(len(held_out), len(running_text), SENTENCES_AT_ONCE)
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        batches = (running_text[first : first + SENTENCES_AT_ONCE] for first in firsts)
        for done, tagged in enumerate(pool.map(partial(_tagged, extractor), batches), 1):
            lessons += tagged
            progress("Tagging running text", done, len(firsts))

    gate = _initial(network, source)
    groups = [{"params": gate.parameters(), "lr": 3e-4 if source and not running_text else 3e-3}]
    fit(gate, groups, lessons, partial(_loss, gate), EPOCHS, TOKENS_PER_BATCH, progress=progress)
    weights.save_gate(gate, folder)

    found = [held_out[one.sentence] for one, sure in extractor.candidates(held_out) if sure >= calibration.threshold]
    if found:
        scores = runtime_gate.Gate(folder).scores(windows(extractor.tokenizer, found))
        return replace(calibration, gate_threshold=round(float(np.quantile(scores, 1 - KEPT_SHARE)), 3))
    # With no running text to go by, the labelled sentences can only lower the bar.
    with torch.no_grad():
        taught = [gate(torch.tensor([lesson.ids])).logsumexp(1).item() for lesson in lessons if any(lesson.cues)]
    least = float(np.quantile(taught, 0.02)) - 0.5 if taught else 0.0
    return replace(calibration, gate_threshold=round(min(calibration.gate_threshold, least), 3))


def _tagged(extractor: Extractor, sentences: list[str]) -> list[_Lesson]:
    readings = itertools.chain.from_iterable(extractor.tagger.read(windows(extractor.tokenizer, sentences)))
    return [_Lesson(reading.window.ids, reading.cues[:, labels.CUE_START].tolist()) for reading in readings]


def _initial(network: Network, source: Path | None) -> Gate:
    words = network.encoder.embeddings.word_embeddings.weight.detach()
    gate = Gate(len(words))
    if source:
        weights.load_gate(gate, source)
    else:
        # The encoder's main directions let a rare verb start out near its common synonyms.
        directions = torch.pca_lowrank(words, q=Gate.EMBEDDING, niter=4)[0]
        gate.words.weight.data = 0.4 * directions / directions.std()
        gate.state_dict()["out.bias"].fill_(-5.0)  # few tokens are cues
    return gate


def _loss(gate: Gate, batch: list[_Lesson], chance: random.Random) -> Tensor:
    logits = gate(torch.tensor([lesson.ids for lesson in batch]))
    cues = torch.tensor([lesson.cues for lesson in batch])
    tokens = binary_cross_entropy_with_logits(logits, cues, reduction="sum")
    whole = binary_cross_entropy_with_logits(logits.logsumexp(1), cues.amax(1), reduction="sum")
    return (tokens + whole) / 100
