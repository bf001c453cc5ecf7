"""The network that scores every possible phrase.

Residual blocks mix each note with two neighbours and with the notes related to it. The same
code runs on NumPy arrays to predict and on torch tensors to train: `xp` is either module.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from symseg.core.weights import Arrays
from symseg.phrases.learned.cues import CUE_COUNT, RELATIONS
from symseg.phrases.learned.spans import DURATION_CLASSES, LONGEST_PHRASE

Tensor = Any
_WIDTH = 48
_HIDDEN = 96
_MESSAGE = 12
_REACHES = (1, 2, 4, 8, 1, 3, 1)  # how far each block's neighbours are
_MATCH = 8
# Lengths in notes, as a blend of neighbouring knots, so that rare lengths get smooth scores.
_KNOTS = np.array([1, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, LONGEST_PHRASE])
_LENGTHS = np.array(
    [np.interp(np.arange(LONGEST_PHRASE) + 1, _KNOTS, row) for row in np.eye(len(_KNOTS))],
    np.float32,
)
_HEADS = {"length": len(_KNOTS), "duration": DURATION_CLASSES, "match": _MATCH}


def initial_weights() -> Arrays:
    layers = {"input": (CUE_COUNT, _WIDTH, 1.0), "boundary": (_WIDTH, 2, 0.1)}
    for block in range(len(_REACHES)):
        layers[f"send{block}"] = (_WIDTH, RELATIONS * _MESSAGE, 1.0)
        layers[f"mix{block}"] = (3 * _WIDTH + RELATIONS * _MESSAGE, _HIDDEN, 1.0)
        layers[f"add{block}"] = (_HIDDEN, _WIDTH, 0.3)
    for head, size in _HEADS.items():
        layers[f"first_{head}"] = layers[f"last_{head}"] = (_WIDTH, size, 0.1)
    generator = np.random.default_rng(0)
    weights: Arrays = {}
    for name, (inputs, outputs, gain) in layers.items():
        matrix = generator.normal(0, gain / np.sqrt(inputs), (inputs, outputs))
        weights[name] = matrix.astype(np.float32)
        weights[f"{name}_bias"] = np.zeros(outputs, np.float32)
    return weights


def is_hidden_matrix(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and min(shape) >= _WIDTH


def score_phrases(
    xp: Any,
    weights: Mapping[str, Tensor],
    notes: Tensor,
    relations: Tensor,
    duration_class: Tensor,
    present: Tensor,
    drop: Callable[[Tensor], Tensor] = lambda values: values,
) -> tuple[Tensor, Tensor]:
    """Scores as [song, start, notes - 1], and each start's bonus for a twin of equal duration.

    The arguments are a batch of `NoteCues`; `present` is (songs, n, 1) and 0 on padding.
    """
    songs, count, longest = duration_class.shape

    def layer(name: str, values: Tensor) -> Tensor:
        return values @ weights[name] + weights[f"{name}_bias"]

    def normalised(values: Tensor) -> Tensor:
        return values * (present / xp.sqrt((values * values).sum(-1)[..., None] / _WIDTH + 1e-4))

    state = layer("input", drop(notes))
    for block, reach in enumerate(_REACHES):
        here = normalised(state)
        edge = xp.zeros((songs, reach, _WIDTH), dtype=xp.float32)
        padded = xp.concatenate([edge, here, edge], 1)
        sent = layer(f"send{block}", here).reshape(songs, count, RELATIONS, _MESSAGE)
        heard = (relations @ sent.swapaxes(1, 2)).swapaxes(1, 2).reshape(songs, count, -1)
        context = xp.concatenate([padded[:, :count], here, padded[:, 2 * reach :], heard], -1)
        state = state + drop(layer(f"add{block}", layer(f"mix{block}", context).clip(0, None)))
    state = normalised(state)

    first = {head: layer(f"first_{head}", state) for head in _HEADS}
    last = {head: layer(f"last_{head}", state) for head in _HEADS}
    lengths = xp.asarray(_LENGTHS[:, :longest])
    row, column = xp.arange(songs * count).reshape(songs, count, 1), xp.arange(longest)
    last_note = (xp.arange(count)[:, None] + column).clip(None, count - 1)
    last_row = row[:, :1] + last_note
    boundary = layer("boundary", state)
    scores = (
        3 * boundary[..., :1]
        + first["length"] @ lengths
        + (last["length"] @ lengths).take(last_row * longest + column)
        + first["duration"].take(row * DURATION_CLASSES + duration_class)
        + last["duration"].take(last_row * DURATION_CLASSES + duration_class)
        + (first["match"] @ last["match"].swapaxes(1, 2)).take(row * count + last_note)
    )
    return scores, xp.logaddexp(boundary[..., 1], xp.zeros(1, dtype=xp.float32))
