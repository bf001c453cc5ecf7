"""Fit a network to batches of randomly varied pieces."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch

from symseg.core.adam import Adam
from symseg.core.dropout import sliced_dropout
from symseg.core.muon import Muon
from symseg.core.precision import fastest_kind
from symseg.core.weights import Arrays
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.gradient import Exercise, add_gradient
from symseg.phrases.learned.network import Network, is_hidden_matrix

_WARM_UP = 0.05  # of the steps
_BLANKED = ("rhythm", "rests", "pitch", "repeats", "harmony")


class PhraseLesson(Protocol):
    """A labelled piece, or a window of a long one."""

    @property
    def size(self) -> int: ...

    def varied(self, generator: np.random.Generator, without: Collection[str]) -> Exercise: ...


class Pool(NamedTuple):
    lessons: Sequence[PhraseLesson]
    share: float = 1.0  # of the batches, beside the other pools'


class Schedule(NamedTuple):
    steps: int
    noise: float = 0.2  # the rate of dropout; it also sets how often a group of cues is blanked
    batches: int = 1  # in a step
    units: int = 1000  # in a batch, with padding
    rate: float = 6e-3
    weight_decay: float = 0.1
    seed: int = 0
    # Muon learns more from a whole corpus, but adapting calls for Adam's gentler steps.
    adapts: bool = False


def fit(
    design: Design,
    start: Arrays,
    pools: Sequence[Pool],
    schedule: Schedule,
    without: Collection[str] = (),
) -> Arrays:
    """The network is blind to the cues in `without`."""
    torch.set_num_threads(1)  # the products are too small to share, and one thread is repeatable
    # torch compiles its products for each shape, and by default keeps too few of them.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
    steps, noise, decay = schedule.steps, schedule.noise, schedule.weight_decay
    generator = np.random.default_rng(schedule.seed)
    kind = fastest_kind()
    weights = {name: torch.tensor(array) for name, array in start.items()}
    hidden = {name for name in weights if not schedule.adapts and is_hidden_matrix(name)}
    muon = Muon([weights[name] for name in sorted(hidden)], decay, kind)
    others = [tensor for name, tensor in weights.items() if name not in hidden]
    adam = Adam(others, decay, betas=(0.9, 0.98))
    drop = sliced_dropout(noise, kind, generator)

    def varied(lesson: PhraseLesson) -> Exercise:
        blanked = [group for group in _BLANKED if generator.random() < noise * 4 * noise]
        return lesson.varied(generator, [*without, *blanked])

    batches = _mixed_batches(pools, schedule.units, generator)
    for step in range(steps):
        copies = {name: own.detach().to(kind).requires_grad_() for name, own in weights.items()}
        for _ in range(schedule.batches):
            examples = list(map(varied, next(batches)))
            add_gradient(Network(design, copies, drop), examples, kind)
        for name, tensor in weights.items():
            tensor.grad = copies[name].grad.float()  # type: ignore[union-attr]
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        rate = schedule.rate * min((step + 1) / _WARM_UP, steps - step) / steps
        adam.step(rate)
        muon.step(rate)
    return {name: tensor.numpy() for name, tensor in weights.items()}


def _mixed_batches(
    pools: Sequence[Pool], units: int, generator: np.random.Generator
) -> Iterator[list[PhraseLesson]]:
    """Each batch is from the pool that is furthest behind its share."""
    sources = [_batches(pool.lessons, units, generator) for pool in pools]
    shares, drawn = np.array([pool.share for pool in pools]), np.zeros(len(pools))
    while True:
        index = int(np.argmin((drawn + 0.5) / shares))
        drawn[index] += 1
        yield next(sources[index])


def _batches(
    lessons: Sequence[PhraseLesson], units: int, generator: np.random.Generator
) -> Iterator[list[PhraseLesson]]:
    """Endless shuffled batches, each of lessons of like length, which are read only when due."""
    sizes = np.array([lesson.size for lesson in lessons])
    while True:
        batches: list[list[int]] = [[]]
        for index in np.argsort(sizes * generator.uniform(0.9, 1.1, len(sizes))):
            if batches[-1] and (len(batches[-1]) + 0.5) * sizes[index] > units:
                batches.append([])
            batches[-1].append(index)
        for batch in generator.permutation(len(batches)):
            yield [lessons[index] for index in batches[batch]]
