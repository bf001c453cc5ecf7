"""Train the melody finder: first the choice of a track, and then that of the turns of others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from symseg.core.moments import centre_and_spread, mean_row
from symseg.core.spool import Spool
from symseg.core.weights import Arrays
from symseg.piece import Singles
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.cues import Lines
from symseg.prepare.melody.examples import DOUBLES, Choice, KnownMelody, arrangements, track_choice
from symseg.prepare.melody.network import SHAPES, forward
from symseg.prepare.melody.turns import SUNG_PASSAGE, find_passages, passage_fits

_BATCH = 64  # choices
_LEARNING_RATE = 4e-3

# From the logits, how right each option is, and the choice that it belongs to.
Loss = Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]


class Recipe(NamedTuple):
    arrangements: int  # of each piece
    epochs: int
    weight_decay: float
    dropout: float


_FOR_TRACKS = Recipe(arrangements=3, epochs=12, weight_decay=0.1, dropout=0.15)
# Few real melodies move, and a freer network learns those by heart.
_FOR_PASSAGES = Recipe(arrangements=2, epochs=6, weight_decay=1.0, dropout=0.4)


def train_finder(examples: Sequence[KnownMelody], seed: int = 0) -> Arrays:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    tracks = Spool(track_choice(*case[:2]) for case in _cases(examples, _FOR_TRACKS, random))
    network = _fit("track", tracks, _track_loss, _FOR_TRACKS)
    passages = Spool(_passage_choices(examples, network, random))
    return network | _fit("passage", passages, _passage_loss, _FOR_PASSAGES)


def _cases(
    examples: Iterable[KnownMelody], recipe: Recipe, random: np.random.Generator
) -> Iterator[tuple[Lines, int, KnownMelody]]:
    for example in examples:
        for arranged in arrangements(example, recipe.arrangements, random):
            tracks = pitched_tracks(arranged.piece)
            yield Lines(arranged.piece, tracks), tracks.index(example.track), arranged


def _passage_choices(
    examples: Sequence[KnownMelody], network: Arrays, random: np.random.Generator
) -> Iterator[Choice]:
    known = (example for example in examples if example.syllables is not None)
    for lines, main, example in _cases(known, _FOR_PASSAGES, random):
        assert example.syllables is not None
        passages = find_passages(lines, lines.option == main)
        if len(passages.rest):
            cues = lines.passage_cues(passages, main, forward(network, "track", lines.track_cues))
            fits = passage_fits(lines, passages, [example.syllables] * len(lines.tracks))
            yield Choice(cues, fits)


def _track_loss(logits: torch.Tensor, right: torch.Tensor, choice: torch.Tensor) -> torch.Tensor:
    """A track that doubles the melody is half right."""
    odds = logits.clamp(-30, 30).exp()
    every, own, doubling = (
        torch.zeros(_BATCH).index_add(0, choice, odds * (right >= least))[: int(choice[-1]) + 1]
        for least in (0, 1, DOUBLES)
    )
    return (every.log() - (own.log() + doubling.log()) / 2).mean()


def _passage_loss(logits: torch.Tensor, right: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
    return functional.binary_cross_entropy_with_logits(logits, (right >= SUNG_PASSAGE).float())


def _fit(name: str, choices: Sequence[Choice], loss: Loss, recipe: Recipe) -> Arrays:
    learnt = {
        key: (torch.randn(shape) * ("bias" not in key) / (2 * shape[0]) ** 0.5).requires_grad_()
        for key, shape in SHAPES.items()
        if key.startswith(name) and not key.endswith(("centre", "scale"))
    }
    centre, scale = map(torch.from_numpy, _centre_and_scale(choices))
    network = learnt | {f"{name}.centre": centre, f"{name}.scale": scale}
    optimizer = torch.optim.AdamW(learnt.values(), weight_decay=recipe.weight_decay)
    steps = recipe.epochs * -(-len(choices) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, steps + 1)
    for _ in range(recipe.epochs):
        order = torch.randperm(len(choices)).tolist()
        for start in range(0, len(choices), _BATCH):
            batch = [choices[index] for index in order[start : start + _BATCH]]
            optimizer.zero_grad()
            loss(*_answers(network, name, batch, recipe.dropout)).backward()
            optimizer.step()
            schedule.step()
    return {key: value.detach().numpy() for key, value in network.items()}


def _centre_and_scale(choices: Sequence[Choice]) -> tuple[Singles, Singles]:
    centre, spread = centre_and_spread(lambda: (choice.cues for choice in choices))
    is_flag = mean_row((choice.cues == 0) | (choice.cues == 1) for choice in choices) == 1
    # A rare cue, such as an unusual program, is not blown up.
    return centre, (1 / (spread + 0.05 + 0.3 * is_flag)).astype(np.float32)


def _answers(
    network: dict[str, torch.Tensor], name: str, batch: list[Choice], dropout: float
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    cues, right = (torch.from_numpy(np.concatenate(column)) for column in zip(*batch, strict=True))
    sizes = torch.tensor([len(choice.right) for choice in batch])
    choice = torch.repeat_interleave(sizes)

    def strongest(values: torch.Tensor) -> torch.Tensor:
        return torch.segment_reduce(values, "max", lengths=sizes)[choice]

    def drop(values: torch.Tensor) -> torch.Tensor:
        return values * ((torch.rand(values.shape) > dropout) / (1 - dropout))

    return forward(network, name, cues, strongest, drop), right, choice
