"""Train the networks, on reference boundaries or on a teacher's guesses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from symseg.core.decoding import loss_gradient
from symseg.core.errors import SymsegError
from symseg.piece import Floats
from symseg.sections.bars.cues import CUE_COUNT, REPEAT_KINDS, cue_columns
from symseg.sections.bars.examples import Example, Lesson, StoredExample
from symseg.sections.bars.network import LAYERS, SectionModel, forward
from symseg.sections.bars.similarity import Singles

_BATCH = 8
_CUE_DROPOUT, _STATE_DROPOUT = 0.2, 0.1
# How hard the decoder's labelled paths hold to a trusted label, and to one near the ends.
_FIRM, _LOOSE = 12.0, 1.5


@dataclass(frozen=True)
class SectionRecipe:
    networks: int = 4
    warm_up_passes: int = 2  # over every piece alike, so that a large group is learnt in full
    rounds: int = 16  # then each round draws from every group, however large, at most:
    round_size: int = 400
    learning_rate: float = 4e-3
    drop_tracks: bool = True
    hidden_cues: tuple[str, ...] = ()


# Short, so that the networks learn the teacher's sense and not its mistakes.
SELF_TRAINING = SectionRecipe(warm_up_passes=0, rounds=6)
ADAPTING = SectionRecipe(warm_up_passes=0, rounds=24, round_size=200, learning_rate=2e-3)


def train_model(
    lessons: Sequence[Lesson], recipe: SectionRecipe, start: SectionModel | None = None
) -> SectionModel:
    """From scratch, or onwards from `start`."""
    if not any(lesson.versions[0].has_boundary for lesson in lessons):
        raise SymsegError("no piece has section boundaries to train on")
    torch.set_num_threads(1)
    centre, scale = (start.centre, start.scale) if start else _normalization(lessons, recipe)
    networks = []
    for seed in range(len(start.networks) if start else recipe.networks):
        generator = np.random.default_rng(seed)
        first = start.networks[seed] if start else _random_network(generator)
        batches = list(_batches(lessons, recipe, generator))
        networks.append(
            _fit(SectionModel(centre, scale, [first]), batches, recipe.learning_rate, seed)
        )
    return SectionModel(centre, scale, networks)


def _by_group(lessons: Sequence[Lesson]) -> list[list[Lesson]]:
    groups = defaultdict(list)
    for lesson in lessons:
        groups[lesson.group].append(lesson)
    return list(groups.values())


def _normalization(lessons: Sequence[Lesson], recipe: SectionRecipe) -> tuple[Singles, Singles]:
    sample = [lesson for group in _by_group(lessons) for lesson in group[: recipe.round_size]]
    cues = np.concatenate([lesson.versions[0].load().cues for lesson in sample], dtype=np.float32)
    scale = 1 / (cues.std(axis=0) + 0.05)
    for name in recipe.hidden_cues:
        scale[cue_columns(name)] = 0
    return cues.mean(axis=0), scale


def _random_network(generator: np.random.Generator) -> dict[str, Singles]:
    network = {}
    for name, (inputs, outputs) in LAYERS.items():
        bound = 0 if name == "lengths" else inputs**-0.5
        weight = generator.uniform(-bound, bound, (inputs, outputs))
        network[f"{name}.weight"] = weight.astype(np.float32)
        network[f"{name}.bias"] = np.full(outputs, -2.5 if name == "lines" else 0, np.float32)
    return network


def _batches(
    lessons: Sequence[Lesson], recipe: SectionRecipe, generator: np.random.Generator
) -> Iterator[list[StoredExample]]:
    groups = _by_group(lessons)
    for turn in range(recipe.warm_up_passes + recipe.rounds):
        size = None if turn < recipe.warm_up_passes else recipe.round_size
        drawn = [group[i] for group in groups for i in generator.permutation(len(group))[:size]]
        examples = [
            lesson.versions[generator.integers(len(lesson.versions)) if recipe.drop_tracks else 0]
            for lesson in drawn
        ]
        # Pieces of about one length go together, to save padding.
        examples.sort(key=lambda example: example.bars * generator.uniform(0.85, 1.15))
        for first in generator.permutation(np.arange(0, len(examples), _BATCH)):
            yield examples[first : first + _BATCH]


def _fit(
    start: SectionModel, batches: list[list[StoredExample]], learning_rate: float, seed: int
) -> dict[str, Singles]:
    noise = torch.Generator().manual_seed(seed)
    network = {name: torch.tensor(a, requires_grad=True) for name, a in start.networks[0].items()}
    centre, scale = torch.tensor(start.centre), torch.tensor(start.scale)
    optimizer = torch.optim.AdamW(network.values(), learning_rate, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, learning_rate, total_steps=len(batches) + 10, pct_start=0.15
    )

    def keep(shape: Sequence[int], rate: float) -> torch.Tensor:
        return (torch.rand(shape, generator=noise) > rate) / (1 - rate)

    for stored in batches:
        batch = [example.load() for example in stored]
        cues, repeats, is_bar, is_boundary, trust = _padded(batch)
        # A cue is dropped for a whole piece, as when an instrument is missing.
        cues = cues.sub_(centre).mul_(scale * keep((len(batch), 1, CUE_COUNT), _CUE_DROPOUT))
        lines, lengths = forward(
            network, cues, repeats, is_bar, torch, lambda x: x * keep(x.shape, _STATE_DROPOUT)
        )
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            lines[..., 0], is_boundary, trust, reduction="sum"
        )
        loss = loss + _decoder_loss(lines[..., 1], lengths, batch)
        optimizer.zero_grad()
        (loss / (200 * _BATCH)).backward()
        torch.nn.utils.clip_grad_norm_(network.values(), 1.0)
        optimizer.step()
        schedule.step()
    return {name: tensor.detach().numpy() for name, tensor in network.items()}


def _padded(batch: list[Example]) -> tuple[torch.Tensor, ...]:
    longest = max(len(example.cues) for example in batch)
    cues = torch.zeros(len(batch), longest, CUE_COUNT)
    repeats = torch.zeros(len(batch), REPEAT_KINDS, longest, longest)
    is_bar, is_boundary, trust = torch.zeros(3, len(batch), longest)
    for row, example in enumerate(batch):
        bars = len(example.cues)
        cues[row, :bars] = torch.from_numpy(example.cues)
        repeats[row, :, :bars, :bars] = torch.from_numpy(example.repeats)
        is_bar[row, :bars] = 1
        is_boundary[row, :bars], trust[row, :bars] = map(torch.from_numpy, example.targets)
    return cues, repeats, is_bar[..., None], is_boundary, trust


def _decoder_loss(lines: torch.Tensor, lengths: torch.Tensor, batch: list[Example]) -> torch.Tensor:
    """Has the gradient of the reference's negative log likelihood under the decoder."""
    line_scores, length_scores = lines.detach().numpy(), lengths.detach().numpy()
    by_line, by_length = np.zeros_like(line_scores), np.zeros_like(length_scores)
    for row, example in enumerate(batch):
        bars = len(example.cues)
        scores: Floats = line_scores[row, :bars, None] + length_scores[row][example.lengths]
        is_boundary, trust = example.targets
        pull = (2 * is_boundary - 1) * np.where(trust == 1, _FIRM, _LOOSE)
        excess, _ = loss_gradient(scores, pull[:, None])
        by_line[row, :bars] = excess.sum(axis=1)
        by_length[row] = np.bincount(example.lengths.ravel(), excess.ravel(), by_length.shape[1])
    return (lines * torch.from_numpy(by_line)).sum() + (lengths * torch.from_numpy(by_length)).sum()
