"""The model that predicts a melody's next frame, and the loss curve that it gives a song."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.paper.frames import REST, Frames, State
from symseg.piece import Floats, Ints

Pipeline = Literal["one_key", "transpose"]

# Four octaves hold a centred melody, and make the output layer under half the size that all
# MIDI pitches would.
_LOWEST_PITCH, _PITCHES = 43, 48
_CENTRE = _LOWEST_PITCH + _PITCHES // 2
VOCABULARY = (_PITCHES + 1) * len(State)
PADDING = -100  # the target that cross_entropy ignores
_FRAMES_PER_BATCH = 1 << 12


class Architecture(NamedTuple):
    embedding_size: int
    hidden_size: int
    dropout: float


class _SongDropout(nn.Dropout):
    """One mask for all the frames of a song. One for each would be a tenth of training's time."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:1])) if self.training else input


class NextFrameModel(nn.Module):
    def __init__(self, architecture: Architecture, vocabulary: int = VOCABULARY) -> None:
        super().__init__()
        self.start_token = vocabulary
        self.embedding = nn.Embedding(vocabulary + 1, architecture.embedding_size)
        self.lstm = nn.LSTM(architecture.embedding_size, architecture.hidden_size)
        self.dropout = _SongDropout(architecture.dropout)
        self.output = nn.Linear(architecture.hidden_size, vocabulary)

    def forward(self, tokens: Tensor) -> Tensor:
        """Each token's negative log likelihood, given those before it; 0 for padding.

        Both are shaped (frames, songs).
        """
        start = torch.full_like(tokens[:1], self.start_token)
        hidden, _ = self.lstm(self.embedding(torch.cat([start, tokens[:-1].clamp(min=0)])))
        logits = self.output(self.dropout(hidden)).flatten(0, 1).float()
        return cross_entropy(logits, tokens.flatten(), reduction="none").view_as(tokens)


class Predictor(NamedTuple):
    model: NextFrameModel
    pipeline: Pipeline

    def curves(self, songs: Collection[Frames]) -> list[Curve]:
        losses = loss_curves(self.model, [encode(song, self.pipeline) for song in songs])
        return [Curve(loss, song.note_frames) for loss, song in zip(losses, songs, strict=True)]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def encode(song: Frames, pipeline: Pipeline, semitones: int = 0) -> Ints:
    """Token ids. `one_key` moves the tonic to C; either pipeline centres the song by octaves."""
    sounding = song.pitch != REST
    pitch = song.pitch - (song.tonic if pipeline == "one_key" else 0)
    octaves = round((pitch[song.note_frames].mean() - _CENTRE) / 12)
    index = pitch - 12 * octaves + semitones - _LOWEST_PITCH
    # A note that is still outside moves to the nearest octave inside.
    index = 12 * np.clip(index // 12, 0, _PITCHES // 12 - 1) + index % 12
    return np.asarray(np.where(sounding, index, _PITCHES) * len(State) + song.state)


def pad(sequences: Sequence[Ints]) -> Tensor:
    batch = np.full((max(map(len, sequences)), len(sequences)), PADDING)
    for column, sequence in enumerate(sequences):
        batch[: len(sequence), column] = sequence
    return torch.from_numpy(batch)


@torch.inference_mode()
def loss_curves(model: NextFrameModel, sequences: Sequence[Ints]) -> list[Floats]:
    """The loss at each frame of each whole song."""
    model.eval()
    device = model.output.weight.device
    curves = {}
    for batch in _batches_by_length(sequences):
        losses = model(pad([sequences[index] for index in batch]).to(device)).cpu().numpy()
        for column, index in enumerate(batch):
            curves[index] = losses[: len(sequences[index]), column].astype(np.float64)
    return [curves[index] for index in range(len(sequences))]


def mean_loss(model: NextFrameModel, sequences: Sequence[Ints]) -> float:
    return float(np.concatenate(loss_curves(model, sequences)).mean())


def _batches_by_length(sequences: Sequence[Ints]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(sequences)), key=lambda index: len(sequences[index])):
        if batch and (len(batch) + 1) * len(sequences[index]) > _FRAMES_PER_BATCH:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
