"""Fit a network as a semi-Markov conditional random field."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from symseg.core.decoding import loss_gradient
from symseg.core.muon import Muon
from symseg.core.weights import Arrays
from symseg.phrases.learned.cue_rows import Cues
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.network import is_hidden_matrix, run_network
from symseg.phrases.learned.relations import RELATIONS
from symseg.phrases.learned.repeats import Singles
from symseg.phrases.learned.span_scores import head_count, head_gradient, score_spans
from symseg.piece import Ints

BATCH_UNITS = 1000  # with padding
_WARM_UP = 0.05  # of the steps
_BLANKED = ("rhythm", "rests", "pitch", "repeats", "harmony")
_PHRASES_IN_FULL = 10
_SLOT_WEIGHT = 0.5


class Exercise(NamedTuple):
    cues: Cues
    starts: Ints  # the first unit of each phrase, and then the end
    slots: Ints | None = None  # for each beat, the slot in which a phrase starts, or -1


class PhraseLesson(Protocol):
    """A labelled piece, or a window of a long one."""

    @property
    def size(self) -> int: ...

    def varied(
        self, generator: np.random.Generator, longest: int, without: Collection[str]
    ) -> Exercise: ...


class Pool(NamedTuple):
    lessons: Sequence[PhraseLesson]
    share: float = 1.0  # of the batches, beside the other pools'


class Schedule(NamedTuple):
    steps: int
    noise: float = 0.2  # the rate of dropout; it also sets how often a group of cues is blanked
    batches: int = 1  # in a step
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
    # Without native bfloat16, it would be far slower than float32.
    kind = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    weights = {name: torch.tensor(array) for name, array in start.items()}
    hidden = {name for name in weights if not schedule.adapts and is_hidden_matrix(name)}
    muon = Muon([weights[name] for name in sorted(hidden)], decay, kind)
    others = [tensor for name, tensor in weights.items() if name not in hidden]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=decay, fused=True)
    # Slices of one mask cost far less than fresh random numbers.
    mask = torch.tensor((generator.random(1 << 21) > noise) / (1 - noise)).to(kind)

    def drop(values: torch.Tensor) -> torch.Tensor:
        offset = int(generator.integers(len(mask) - values.numel()))
        return values * mask[offset : offset + values.numel()].view(values.shape)

    def varied(lesson: PhraseLesson) -> Exercise:
        blanked = [group for group in _BLANKED if generator.random() < noise * 4 * noise]
        return lesson.varied(generator, design.longest, [*without, *blanked])

    def learn(examples: Sequence[Exercise], copies: Mapping[str, torch.Tensor]) -> None:
        units, relations, _ = zip(*(example.cues for example in examples), strict=True)
        present = [np.ones((len(rows), 1), np.float32) for rows in units]
        count = _rounded_up(max(map(len, units)))
        inputs = (
            _padded(units, (count, units[0].shape[1]), kind),
            _padded(relations, (RELATIONS, count, count), kind),
            _padded(present, (count, 1), kind),
        )
        heads = run_network(torch, design, copies, *inputs, drop=drop)
        pairs = zip(examples, heads.detach().float().numpy(), strict=True)
        heads.backward(_padded([_gradient(design, *pair) for pair in pairs], heads.shape[1:], kind))

    batches = _mixed_batches(pools, generator)
    for step in range(steps):
        copies = {name: own.detach().to(kind).requires_grad_() for name, own in weights.items()}
        for _ in range(schedule.batches):
            learn(list(map(varied, next(batches))), copies)
        for name, tensor in weights.items():
            tensor.grad = copies[name].grad.float()  # type: ignore[union-attr]
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        rate = schedule.rate * min((step + 1) / _WARM_UP, steps - step) / steps
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
    return {name: tensor.numpy() for name, tensor in weights.items()}


def _gradient(design: Design, example: Exercise, heads: Singles) -> Singles:
    """Short songs weigh the same however many phrases they have, as in the `paper` convention."""
    spans, starts = example.cues.spans, example.starts
    heads = heads[: len(spans.twin)]
    scores, links = score_spans(design, heads, spans)
    labels = np.full(scores.shape, -np.inf)
    labels[starts[:-1], np.diff(starts) - 1] = 0
    by_head = head_gradient(design, heads, spans, *loss_gradient(scores, labels, links))
    if example.slots is not None:
        known, own = np.flatnonzero(example.slots >= 0), slice(head_count(design), None)
        chances = torch.from_numpy(heads[known, own]).softmax(1).numpy()
        chances[np.arange(len(known)), example.slots[known]] -= 1
        by_head[known, own] = _SLOT_WEIGHT * chances
    return by_head / np.float32(min(len(starts), _PHRASES_IN_FULL))


def _mixed_batches(
    pools: Sequence[Pool], generator: np.random.Generator
) -> Iterator[list[PhraseLesson]]:
    """Each batch is from the pool that is furthest behind its share."""
    sources = [_batches(pool.lessons, generator) for pool in pools]
    shares, drawn = np.array([pool.share for pool in pools]), np.zeros(len(pools))
    while True:
        index = int(np.argmin((drawn + 0.5) / shares))
        drawn[index] += 1
        yield next(sources[index])


def _batches(
    lessons: Sequence[PhraseLesson], generator: np.random.Generator
) -> Iterator[list[PhraseLesson]]:
    """Endless shuffled batches, each of lessons of like length."""
    sizes = np.array([lesson.size for lesson in lessons])
    while True:
        batches: list[list[PhraseLesson]] = [[]]
        for index in np.argsort(sizes * generator.uniform(0.9, 1.1, len(sizes))):
            if batches[-1] and (len(batches[-1]) + 0.5) * sizes[index] > BATCH_UNITS:
                batches.append([])
            batches[-1].append(lessons[index])
        for index in generator.permutation(len(batches)):
            yield batches[index]


def _rounded_up(count: int) -> int:
    """Fewer shapes mean less compiling."""
    step = 2 ** max(count.bit_length() - 4, 2)
    return int(-(-count // step) * step)


def _padded(
    arrays: Sequence[NDArray[Any]], shape: Sequence[int], kind: torch.dtype
) -> torch.Tensor:
    batch = torch.zeros(len(arrays), *shape, dtype=kind)
    for row, array in zip(batch, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = torch.from_numpy(array)
    return batch
