"""Train the networks, on reference boundaries or on a teacher's guesses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from symseg.core.adam import Adam
from symseg.core.decoding import loss_gradient
from symseg.core.dropout import sliced_dropout
from symseg.core.errors import SymsegError
from symseg.core.moments import centre_and_spread
from symseg.core.muon import Muon
from symseg.core.padding import padded
from symseg.core.precision import fastest_kind
from symseg.piece import Floats, Singles
from symseg.sections.bars.cues import BarCues, cue_columns
from symseg.sections.bars.examples import Example, Lesson, StoredExample
from symseg.sections.bars.naming import Vocabulary, succession
from symseg.sections.bars.network import (
    HINTS,
    LEVELS,
    Network,
    NetworkSize,
    Outputs,
    SectionModel,
    forward,
    level_lengths,
)
from symseg.sections.bars.sectioning import LONGEST_COARSE
from symseg.sections.bars.targets import Targets

_BATCH = 8
_RAGGED_AXES = ((0,), (1, 2), (0, 1), (0,))  # of each of `BarCues`: its bars and its parts
_STATE_DROPOUT = 0.1
# How hard the decoder's labelled paths hold to a trusted label, and to a doubtful one.
_FIRM, _LOOSE = 12.0, 1.5
_LINE_WEIGHTS = (1.0,) * LEVELS + (0.5,) * HINTS
_WRONG_NAMES = 0.02  # the least likelihood of a name, so that a wrong label stops pulling


@dataclass(frozen=True)
class SectionRecipe:
    networks: int = 4
    size: NetworkSize = field(default_factory=NetworkSize)
    warm_up_passes: int = 2  # over every piece alike, so that a large group is learnt in full
    rounds: int = 16  # then each round draws from every group, however large, at most:
    round_size: int = 400
    draws: Mapping[str, int] = field(default_factory=dict)  # or exactly so many, for these groups
    learning_rate: float = 4e-3
    orthogonal_steps: bool = False  # by the Muon optimiser, and in bfloat16 where that is fast
    cue_dropout: float = 0.2
    weight_decay: float = 0.1
    name_weight: float = 0.25
    vary_pieces: bool = True
    hidden_cues: tuple[str, ...] = ()


# Short, so that the networks learn the teacher's sense and not its mistakes.
SELF_TRAINING = SectionRecipe(warm_up_passes=0, rounds=6)
ADAPTING = SectionRecipe(warm_up_passes=0, rounds=24, round_size=200, learning_rate=2e-3)


def train_model(
    lessons: Sequence[Lesson], recipe: SectionRecipe, start: SectionModel | None = None
) -> SectionModel:
    """Onwards from `start`, or from scratch for the coarse level alone."""
    if not any(example.has_boundary for lesson in lessons for example in lesson.versions[0]):
        raise SymsegError("no piece has section boundaries to train on")
    torch.set_num_threads(1)
    start = start or untrained_model(lessons, recipe, Vocabulary(), levels=1)
    networks = []
    for seed, network in enumerate(start.networks):
        batches = list(_batches(lessons, recipe, np.random.default_rng(seed)))
        networks.append(_fit(start._replace(networks=[network]), batches, recipe, seed))
    names = _with_succession(start.names, lessons, recipe)
    return start._replace(networks=networks, names=names, longest=LONGEST_COARSE)


def untrained_model(
    lessons: Sequence[Lesson], recipe: SectionRecipe, names: Vocabulary, levels: int
) -> SectionModel:
    layers = recipe.size.layers(names)
    networks = [_random_network(layers, seed) for seed in range(recipe.networks)]
    return SectionModel(*_normalization(lessons, recipe), networks, names, levels, LONGEST_COARSE)


def renamed(model: SectionModel, meanings: Mapping[str, str | None]) -> SectionModel:
    """With these names alone. Each starts from what the model knows of its meaning, if anything."""
    old = model.names.classes
    columns = [0, *(old.index(name) if name in old else 0 for name in meanings.values())]
    is_kept = np.array(columns, bool)
    networks = [
        network
        | {name: network[name][..., columns] * is_kept for name in network if "names" in name}
        for network in model.networks
    ]
    return model._replace(networks=networks, names=Vocabulary((tuple(meanings),)))


def _by_group(lessons: Sequence[Lesson]) -> dict[str, list[Lesson]]:
    groups = defaultdict(list)
    for lesson in lessons:
        groups[lesson.group].append(lesson)
    return groups


def _with_succession(
    names: Vocabulary, lessons: Sequence[Lesson], recipe: SectionRecipe
) -> Vocabulary:
    """A group counts for no more pieces than a round draws from it."""
    counts = np.zeros((len(names.classes),) * 2)
    for name, group in _by_group(lessons).items():
        weight = min(recipe.draws.get(name, recipe.round_size) / len(group), 1)
        for example in (example for lesson in group for example in lesson.versions[0]):
            np.add.at(counts, tuple(example.successions), weight)
    return names._replace(succession=succession(counts)) if counts[1:].any() else names


def _normalization(lessons: Sequence[Lesson], recipe: SectionRecipe) -> tuple[Singles, Singles]:
    sample = [lesson for group in _by_group(lessons).values() for lesson in group[:100]]
    centre, spread = centre_and_spread(
        lambda: (lesson.versions[0][0].load().cues.values.astype(np.float32) for lesson in sample)
    )
    scale: Singles = np.reciprocal(spread + 0.05)
    for name in recipe.hidden_cues:
        scale[cue_columns(name)] = 0
    return centre, scale


def _random_network(layers: Mapping[str, tuple[int, int]], seed: int) -> Network:
    random, network = np.random.default_rng(seed), {}
    for name, (inputs, outputs) in layers.items():
        bound = 0 if name == "lengths" else inputs**-0.5
        weight = random.uniform(-bound, bound, (inputs, outputs))
        network[f"{name}.weight"] = weight.astype(np.float32)
        network[f"{name}.bias"] = np.full(outputs, -2.5 if name == "lines" else 0, np.float32)
    return network


def _batches(
    lessons: Sequence[Lesson], recipe: SectionRecipe, random: np.random.Generator
) -> Iterator[list[StoredExample]]:
    groups = _by_group(lessons)
    for turn in range(recipe.warm_up_passes + recipe.rounds):
        examples = []
        for name, group in groups.items():
            size = recipe.draws.get(name, min(recipe.round_size, len(group)))
            size = len(group) if turn < recipe.warm_up_passes else size
            for index in np.resize(random.permutation(len(group)), size):
                versions = group[index].versions
                examples += versions[random.integers(len(versions)) if recipe.vary_pieces else 0]
        # Pieces of about one length go together, to save padding.
        examples.sort(key=lambda example: example.bars * random.uniform(0.92, 1.08))
        for first in random.permutation(np.arange(0, len(examples), _BATCH)):
            yield examples[first : first + _BATCH]


def _fit(
    start: SectionModel, batches: list[list[StoredExample]], recipe: SectionRecipe, seed: int
) -> Network:
    kind = fastest_kind() if recipe.orthogonal_steps else torch.float32
    network = {name: torch.tensor(a, requires_grad=True) for name, a in start.networks[0].items()}
    centre, scale = torch.tensor(start.centre).to(kind), torch.tensor(start.scale).to(kind)
    hidden = {
        name: tensor
        for name, tensor in network.items()
        if recipe.orthogonal_steps and tensor.ndim == 2 and name.startswith(("cues", "receive"))
    }
    others = [tensor for name, tensor in network.items() if name not in hidden]
    adam = Adam(others, recipe.weight_decay)
    muon = Muon(hidden.values(), recipe.weight_decay, kind)
    random = np.random.default_rng(seed)
    drop_states = sliced_dropout(_STATE_DROPOUT, kind, random)
    drop_cues = sliced_dropout(recipe.cue_dropout, kind, random)

    def find_gradients(stored: list[StoredExample]) -> None:
        """A function, so that one batch is freed before the next is loaded."""
        batch = [example.load() for example in stored]
        fields = zip(*(example.cues for example in batch), _RAGGED_AXES, strict=True)
        cues: Any = BarCues._make(padded(arrays, kind, axes) for *arrays, axes in fields)
        is_bar = padded([np.ones((example.bars, 1)) for example in stored], kind)
        # A cue is dropped for a whole piece, as when an instrument is missing.
        cues.values.sub_(centre).mul_(drop_cues(scale.expand(len(batch), 1, -1)))
        weights = {name: tensor.to(kind) for name, tensor in network.items()}
        outputs = Outputs(*(x.float() for x in forward(weights, cues, is_bar, torch, drop_states)))
        (_loss(outputs, batch, recipe) / (200 * _BATCH)).backward()

    for step, stored in enumerate(batches, 1):
        find_gradients(stored)
        torch.nn.utils.clip_grad_norm_(network.values(), 1.0, foreach=True)
        progress = step / (len(batches) + 1)
        rate = recipe.learning_rate * min(progress / 0.1, (1 - progress) / 0.9)
        adam.step(rate)
        muon.step(rate)
        for tensor in network.values():
            tensor.grad = None
    return {name: tensor.detach().numpy() for name, tensor in network.items()}


def _loss(outputs: Outputs, batch: list[Example], recipe: SectionRecipe) -> Any:
    fields = zip(*(example.targets for example in batch), strict=True)
    targets: Any = Targets._make(padded(arrays, torch.float32) for arrays in fields)
    lines = torch.nn.functional.binary_cross_entropy_with_logits(
        outputs.alone, targets.is_line, targets.trust * torch.tensor(_LINE_WEIGHTS), reduction="sum"
    )
    likelihood = (outputs.names.softmax(dim=2) * targets.may_be).sum(dim=2)
    names = -torch.log(likelihood + _WRONG_NAMES).sum()
    return lines + recipe.name_weight * names + _decoder_loss(outputs, batch)


def _decoder_loss(outputs: Outputs, batch: list[Example]) -> Any:
    """Has the gradient of the reference's negative log likelihood under the decoder."""
    lines, lengths = outputs.decoded.detach().numpy(), outputs.lengths.detach().numpy()
    by_line, by_length = np.zeros_like(lines), np.zeros_like(lengths)
    for row, example in enumerate(batch):
        bars = len(example.lengths)
        for level, own in enumerate(level_lengths(example.lengths.astype(np.int64))):
            is_line, trust = example.targets.is_line[:, level], example.targets.trust[:, level]
            if not trust.any():
                continue
            scores: Floats = lines[row, :bars, level, None] + lengths[row, level][own]
            pull = (2 * is_line - 1) * np.where(trust == 1, _FIRM, _LOOSE * (trust > 0))
            excess, _ = loss_gradient(scores, pull[:, None])
            by_line[row, :bars, level] = excess.sum(axis=1)
            by_length[row, level] = np.bincount(own.ravel(), excess.ravel(), lengths.shape[2])
    pairs = ((outputs.decoded, by_line), (outputs.lengths, by_length))
    return sum((scores * torch.from_numpy(gradient)).sum() for scores, gradient in pairs)
