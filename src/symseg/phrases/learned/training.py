"""Fit the network as a semi-Markov conditional random field."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from symseg.core.decoding import Links, loss_gradient
from symseg.core.weights import Arrays
from symseg.phrases.learned.cues import NoteCues, find_cues
from symseg.phrases.learned.muon import Muon
from symseg.phrases.learned.network import initial_weights, is_hidden_matrix, score_phrases
from symseg.phrases.learned.variation import Song, vary
from symseg.piece import Floats, Ints

BATCH_NOTES = 800  # with padding; more than any window holds
_RATE, _ADAPTING_RATE = 6e-3, 2e-3
_WEIGHT_DECAY = 0.1
_WARM_UP = 0.05  # of the steps
_BLANKED = ("rhythm", "rests", "pitch", "repeats")


def fit(
    songs: Sequence[Song],
    steps: int,
    noise: float,
    start: Arrays | None = None,
    without: Collection[str] = (),
) -> Arrays:
    """Train anew or adapt `start`, blind to the cues in `without`.

    `noise` is the rate of dropout, and sets how often a whole group of cues is blanked.
    """
    torch.set_num_threads(1)  # the products are too small to share, and one thread is repeatable
    generator = np.random.default_rng(0)
    weights = {
        name: torch.tensor(array, requires_grad=True)
        for name, array in (start or initial_weights()).items()
    }
    # Muon learns more from a whole corpus, but adapting calls for Adam's gentler steps.
    hidden = {name for name in weights if not start and is_hidden_matrix(weights[name].shape)}
    muon = Muon([weights[name] for name in sorted(hidden)], _WEIGHT_DECAY)
    others = [tensor for name, tensor in weights.items() if name not in hidden]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True)
    peak_rate = _ADAPTING_RATE if start else _RATE
    # Slices of one mask cost far less than fresh random numbers.
    kept = generator.random(1 << 21) > noise
    mask = torch.tensor(kept / (1 - noise), dtype=torch.float32)

    def drop(values: torch.Tensor) -> torch.Tensor:
        offset = int(generator.integers(len(mask) - values.numel()))
        return values * mask[offset : offset + values.numel()].view(values.shape)

    def blanked() -> list[str]:
        return [group for group in _BLANKED if generator.random() < noise * 4 * noise]

    for step, batch in enumerate(islice(_batches(songs, generator), steps)):
        rate = peak_rate * min((step + 1) / _WARM_UP, steps - step) / steps
        melodies, starts = zip(*(vary(song, generator) for song in batch), strict=True)
        cues = [find_cues(melody, [*without, *blanked()]) for melody in melodies]
        notes, relations, duration_class, _ = zip(*cues, strict=True)
        present = [np.ones((len(melody), 1), np.float32) for melody in melodies]
        inputs = _padded(notes), _padded(relations), _padded(duration_class), _padded(present)
        outputs = score_phrases(torch, weights, *inputs, drop=drop)
        scores, bonus = (output.detach().numpy() for output in outputs)
        gradients = zip(*map(_gradient, scores, bonus, cues, starts), strict=True)
        for tensor in weights.values():
            tensor.grad = None
        torch.autograd.backward(outputs, [_padded(gradient) for gradient in gradients])
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def _gradient(scores: Floats, bonus: Floats, cues: NoteCues, starts: Ints) -> tuple[Floats, Floats]:
    """Songs weigh about the same however many phrases they have, as in the `paper` convention."""
    count, longest = cues.twin.shape
    labels = np.full((count, longest), -np.inf)
    labels[starts[:-1], np.diff(starts) - 1] = 0
    links = Links(cues.twin, bonus[:count])
    by_score, by_bonus = loss_gradient(scores[:count, :longest], labels, links)
    return by_score / len(starts), by_bonus / len(starts)


def _batches(songs: Sequence[Song], generator: np.random.Generator) -> Iterator[list[Song]]:
    """Endless shuffled batches, each of songs of like length."""
    sizes = np.array([song.starts[-1] for song in songs])
    while True:
        batches: list[list[Song]] = [[]]
        for index in np.argsort(sizes * generator.uniform(0.9, 1.1, len(sizes))):
            if (len(batches[-1]) + 1) * sizes[index] > BATCH_NOTES:
                batches.append([])
            batches[-1].append(songs[index])
        for index in generator.permutation(len(batches)):
            yield batches[index]


def _padded(arrays: Sequence[NDArray[Any]]) -> torch.Tensor:
    shape = np.max([array.shape for array in arrays], axis=0)
    batch = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for row, array in zip(batch, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(batch)
