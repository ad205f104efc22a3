"""The extractor as torch modules: one encoder, three heads on its pass, and the gate before it."""

import torch
from torch import Tensor, nn
from transformers import BertModel

WIDTH = 192
FARTHEST = 40  # tokens; greater distances from the cue share one embedding
DROPOUT = 0.15


class SpanHead(nn.Module):
    """Given one cue, tags its causes and effects and names its relation and stance."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.token = nn.Linear(hidden, WIDTH)
        self.cue = nn.Linear(hidden, WIDTH)
        self.distance = nn.Embedding(2 * FARTHEST + 1, WIDTH)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.drop = nn.Dropout(DROPOUT)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, num_layers=2, bidirectional=True, batch_first=True, dropout=DROPOUT)
        self.tag = nn.Linear(WIDTH, 5)
        self.kind = nn.Linear(hidden + WIDTH, 6)

    def forward(self, states: Tensor, offsets: Tensor) -> tuple[Tensor, Tensor]:
        """`offsets` holds each token's position less the cue's. Returns tags, and relation beside stance."""
        at_cue = (offsets == 0).unsqueeze(-1).float()
        cue = (states * at_cue).sum(1)
        distance = self.distance(offsets.clamp(-FARTHEST, FARTHEST) + FARTHEST)
        read = self.drop(self.lstm(self.drop(self.token(states) + self.cue(cue).unsqueeze(1) + distance))[0])
        return self.tag(read), self.kind(torch.cat([cue, (read * at_cue).sum(1)], -1))


class PairHead(nn.Module):
    """Causal-BERT's event-aware classifier: the sentence's vector with each event's mean vector.

    The paper marks the events in the encoder's input, which costs an encoder pass a pair. Here a small LSTM
    reads the marks on top of the one pass.
    """

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.token = nn.Linear(hidden, WIDTH)
        self.mark = nn.Embedding(3, WIDTH)
        self.drop = nn.Dropout(DROPOUT)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True, batch_first=True)
        self.mix = nn.Linear(6 * WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, 12)

    def forward(self, states: Tensor, marks: Tensor) -> Tensor:
        """`marks` is 1 on the earlier event and 2 on the later. Returns link, SemEval's label, relation, stance."""
        tokens = self.token(states)
        read = self.lstm(self.drop(tokens + self.mark(marks)))[0]
        both = torch.cat([tokens, read], -1)
        events = [(marks == mark).unsqueeze(-1).float() for mark in (1, 2)]
        means = [(both * event).sum(1) / event.sum(1) for event in events]
        features = torch.cat([both[:, 0, :WIDTH], read.amax(1), *means], -1)
        return self.out(torch.relu(self.mix(self.drop(features))))


class Network(nn.Module):
    def __init__(self, encoder: BertModel) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        self.encoder = encoder
        self.cues = nn.Linear(hidden, 3)
        self.spans = SpanHead(hidden)
        self.pairs = PairHead(hidden)


class Gate(nn.Module):
    """A small convolutional guess at where the cues are, for about 2% of the encoder's work."""

    EMBEDDING = 48
    CHANNELS = 128

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, self.EMBEDDING)
        self.first = nn.Conv1d(self.EMBEDDING, self.CHANNELS, 3, padding=1)
        self.wider = nn.ModuleList(
            nn.Conv1d(self.CHANNELS, self.CHANNELS, 3, padding=reach, dilation=reach) for reach in (1, 2, 4)
        )
        self.drop = nn.Dropout(DROPOUT)
        self.out = nn.Conv1d(self.CHANNELS, 1, 1)

    def forward(self, ids: Tensor) -> Tensor:
        features = torch.relu(self.first(self.drop(self.words(ids)).transpose(1, 2)))
        for layer in self.wider:
            features = features + torch.relu(layer(features))
        return self.out(features)[:, 0]
