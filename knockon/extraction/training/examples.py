"""Labelled sentences as token-level targets."""

import itertools
import random
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from tokenizers import Encoding, Tokenizer

from knockon.extraction import labels
from knockon.extraction.tokens import TokenSpan, overlap, token_span
from knockon.ontology.records import RELATIONS, STANCES
from knockon.ontology.words import word_set

IGNORED = -100  # torch's cross-entropy leaves this target out


@dataclass(frozen=True)
class CueTarget:
    position: int
    tags: list[int]
    relation: int
    stance: int


@dataclass(frozen=True)
class PairTarget:
    first: TokenSpan
    second: TokenSpan
    link: int = IGNORED
    marked: int = IGNORED
    relation: int = IGNORED
    stance: int = IGNORED


@dataclass(frozen=True)
class Example:
    ids: list[int]
    cue_tags: list[int]
    cues: list[CueTarget] = field(default_factory=list)
    pairs: list[PairTarget] = field(default_factory=list)
    chunks: list[TokenSpan] = field(default_factory=list)  # runs of content words, as stand-ins for events

    def __len__(self) -> int:
        return len(self.ids)


def example(row: dict[str, Any], tokenizer: Tokenizer) -> Example | None:
    """The targets of one row with `mentions`, or with `e1`, `e2` and `label`; None if it is too long to read."""
    encoding = tokenizer.encode(row["text"])
    if len(encoding) > labels.MAX_TOKENS:
        return None
    return _mention_example(row["mentions"], encoding) if "mentions" in row else _marked_example(row, encoding)


def _marked_example(row: dict[str, Any], encoding: Encoding) -> Example:
    one, two = (token_span(encoding.offsets, *row[event]) for event in ("e1", "e2"))
    label = labels.MARKED_LABELS.index(row["label"])
    if two < one and label != labels.NO_LINK:
        label = labels.FORWARD + labels.BACKWARD - label
    pairs = [] if overlap(one, two) else [PairTarget(min(one, two), max(one, two), marked=label)]
    return Example(encoding.ids, [IGNORED] * len(encoding), pairs=pairs)


def _mention_example(mentions: list[dict[str, Any]], encoding: Encoding) -> Example:
    cue_tags = [labels.NO_CUE] * len(encoding)
    tags: dict[int, list[int]] = defaultdict(lambda: [labels.OUTSIDE] * len(encoding))
    kinds, pairs = {}, []
    for mention in mentions:
        cause, effect, cue = (
            token_span(encoding.offsets, mention[part]["start"], mention[part]["end"])
            for part in ("cause", "effect", "cue")
        )
        if overlap(cause, effect):
            continue
        relation, stance = RELATIONS.index(mention["relation"]), STANCES.index(mention["stance"])
        _paint(cue_tags, cue, labels.CUE_START)
        _paint(tags[cue[0]], cause, labels.CAUSE_START)
        _paint(tags[cue[0]], effect, labels.EFFECT_START)
        kinds[cue[0]] = relation, stance
        link = labels.FORWARD if cause < effect else labels.BACKWARD
        pairs.append(PairTarget(min(cause, effect), max(cause, effect), link, relation=relation, stance=stance))
    cues = [CueTarget(position, tags[position], *kind) for position, kind in kinds.items()]
    return Example(encoding.ids, cue_tags, cues, pairs, _chunks(encoding, cue_tags))


def _paint(tags: list[int], span: TokenSpan, start_tag: int) -> None:
    tags[span[0] : span[1]] = [start_tag] + [start_tag + 1] * (span[1] - span[0] - 1)


def _chunks(encoding: Encoding, cue_tags: list[int]) -> list[TokenSpan]:
    def is_content(position: int) -> bool:
        token = encoding.tokens[position]
        return token.lstrip("#").isalpha() and token not in word_set("function") and cue_tags[position] == labels.NO_CUE

    runs = (list(run) for content, run in itertools.groupby(range(len(encoding)), is_content) if content)
    return [(run[0], run[-1] + 1) for run in runs]


def drawn_pairs(example: Example, chance: random.Random) -> list[PairTarget]:
    """Up to three linked pairs, some cut down to a chunk as a listed event would be, and fresh unlinked ones."""

    def shortened(span: TokenSpan) -> TokenSpan:
        inside = [chunk for chunk in example.chunks if span[0] <= chunk[0] and chunk[1] <= span[1]]
        return inside[0] if inside and chance.random() < 0.15 else span

    def unlinked(one: TokenSpan, two: TokenSpan) -> bool:
        linked = (overlap(one, pair.first) and overlap(two, pair.second) for pair in example.pairs)
        return not overlap(one, two) and not any(linked)

    drawn = [
        PairTarget(shortened(pair.first), shortened(pair.second), pair.link, pair.marked, pair.relation, pair.stance)
        for pair in chance.sample(example.pairs, min(3, len(example.pairs)))
    ]
    if not example.chunks:
        return drawn
    events = sorted({span for pair in example.pairs for span in (pair.first, pair.second)})
    # Two real events that are not linked, or an event and a bystander, are what the tagger gets wrong.
    kinds = [itertools.combinations(events, 2), itertools.product(events, example.chunks)]
    if not events:
        kinds = [zip(example.chunks, example.chunks[step:], strict=False) for step in (1, 2)]
    for kind in kinds:
        candidates = [(min(pair), max(pair)) for pair in kind if unlinked(min(pair), max(pair))]
        if candidates and (events or chance.random() < 0.5):
            drawn.append(PairTarget(*chance.choice(candidates), link=labels.NO_LINK))
    return drawn
