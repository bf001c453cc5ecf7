"""Train a next-frame model. No phrase label is in reach of this code."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from symseg.core.adam import Adam
from symseg.core.errors import SymsegError
from symseg.core.precision import fastest_kind
from symseg.phrases.paper.frames import Frames
from symseg.phrases.paper.lstm import (
    PADDING,
    Architecture,
    NextFrameModel,
    Pipeline,
    best_device,
    encode,
    mean_loss,
    pad,
)
from symseg.piece import Ints

logger = logging.getLogger(__name__)

TRANSPOSITION = 5  # semitones, up or down
_GRADIENT_NORM = 1.0
# A model gets only some hundred steps, for which Adam's usual memory is too long.
_BETAS = (0.7, 0.98)
# The shares of training over which the learning rate rises from 0 and falls to it again.
_WARM_UP, _COOL_DOWN = 0.05, 0.4
# The CPU backend compiles a kernel for each shape, so batches come in few lengths.
_LENGTH_STEP = 16


class LstmRecipe(NamedTuple):
    """What the grid search chooses."""

    learning_rate: float
    batch_size: int
    sequence_length: int


def train_epochs(
    songs: Sequence[Frames],
    architecture: Architecture,
    recipe: LstmRecipe,
    pipeline: Pipeline,
    seed: int,
    epochs: int,
) -> Iterator[NextFrameModel]:
    """Yield the same model after each epoch."""
    torch.manual_seed(seed)
    generator = np.random.default_rng(seed)
    device = best_device()
    model = NextFrameModel(architecture).to(device)
    optimizer = Adam(model.parameters(), betas=_BETAS)
    use_bfloat16 = device.type == "cpu" and fastest_kind() == torch.bfloat16
    reach = TRANSPOSITION if pipeline == "transpose" else 0
    for epoch in range(epochs):
        shifts = generator.integers(-reach, reach + 1, len(songs))
        sequences = [
            encode(song, pipeline, shift) for song, shift in zip(songs, shifts, strict=True)
        ]
        if not epoch:
            _start_from_frequencies(model, sequences)
        model.train()
        batches = list(_batches(sequences, recipe, generator))
        for step, batch in enumerate(batches):
            tokens = batch.to(device)
            with torch.autocast("cpu", torch.bfloat16, enabled=use_bfloat16):
                loss = model(tokens).sum() / (tokens != PADDING).sum()
            model.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), _GRADIENT_NORM, foreach=True)
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            optimizer.step(recipe.learning_rate * min(done / _WARM_UP, 1, (1 - done) / _COOL_DOWN))
        yield model


@torch.no_grad()
def _start_from_frequencies(model: NextFrameModel, sequences: Sequence[Ints]) -> None:
    """So that no steps go on learning which tokens are rare."""
    counts = 1 + np.bincount(np.concatenate(sequences), minlength=len(model.output.bias))
    model.output.bias.copy_(torch.from_numpy(np.log(counts / counts.sum())))


def _batches(
    sequences: Sequence[Ints], recipe: LstmRecipe, generator: np.random.Generator
) -> Iterator[torch.Tensor]:
    """Windows of like length share a batch, so that little time goes on padding."""
    windows = [
        sequence[start : start + recipe.sequence_length]
        for sequence in sequences
        for start in range(0, len(sequence), recipe.sequence_length)
    ]
    steps = np.array([-(-len(window) // _LENGTH_STEP) for window in windows])
    order = np.lexsort((generator.random(len(windows)), steps))
    for start in generator.permutation(range(0, len(order), recipe.batch_size)):
        batch = pad([windows[index] for index in order[start : start + recipe.batch_size]])
        yield torch.nn.functional.pad(batch, (0, 0, 0, -len(batch) % _LENGTH_STEP), value=PADDING)


def train(
    songs: Sequence[Frames],
    validation: Sequence[Frames],
    architecture: Architecture,
    recipe: LstmRecipe,
    pipeline: Pipeline,
    seed: int,
    epochs: int,
) -> tuple[NextFrameModel, float]:
    """The model of the epoch with the lowest validation loss, and that loss."""
    if not songs or not validation:
        raise SymsegError("a meter group has no training or no validation songs: use more songs")
    held_out = [encode(song, pipeline) for song in validation]
    best_loss, best = np.inf, NextFrameModel(architecture)
    models = train_epochs(songs, architecture, recipe, pipeline, seed, epochs)
    for epoch, model in enumerate(models, 1):
        loss = mean_loss(model, held_out)
        logger.info("epoch %d: validation loss %.4f", epoch, loss)
        if loss < best_loss:
            best_loss = loss
            best.load_state_dict(model.state_dict())
    if not np.isfinite(best_loss):
        raise SymsegError(f"training diverged at learning rate {recipe.learning_rate}")
    return best, float(best_loss)
