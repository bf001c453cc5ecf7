"""Small networks over a piece's bars, and their model file.

Each block lets a bar look at the bars 1, 2, 4, 8 and 16 away, at its repeats and at the whole
piece. One head scores each bar line alone. The other scores lines and section lengths for the
semi-Markov decoder. The same code runs on NumPy arrays to predict and on torch tensors to train.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from symseg.core.decoding import marginals
from symseg.core.errors import SymsegError
from symseg.core.weights import load_weights, save_weights
from symseg.methods import Options, Segmenter
from symseg.piece import Floats, Ints
from symseg.sections.bars.cues import CUE_COUNT, REPEAT_KINDS, BarCues, describe
from symseg.sections.bars.grid import Grid
from symseg.sections.bars.sectioning import OPEN_LENGTH, build_from_scorer, section_lengths
from symseg.sections.bars.similarity import Singles

_VERSION = 1
_WIDTH, _MESSAGE, _BLOCKS = 48, 16, 3
_REACH = 16
_OFFSETS = (0, 1, -1, 2, -2, 4, -4, 8, -8, 16, -16)
LAYERS = {
    "cues": (CUE_COUNT, _WIDTH),
    **{f"send{block}": (_WIDTH, _MESSAGE) for block in range(_BLOCKS)},
    **{
        f"receive{block}": (_MESSAGE * (len(_OFFSETS) + REPEAT_KINDS + 1), _WIDTH)
        for block in range(_BLOCKS)
    },
    "lines": (_WIDTH, 2),
    "lengths": (_WIDTH, OPEN_LENGTH + 1),
}


class SectionModel(NamedTuple):
    centre: Singles  # of each cue
    scale: Singles  # 0 hides a cue
    networks: list[dict[str, Singles]]  # `<layer>.weight` and `<layer>.bias`


def forward(
    network: Mapping[str, Any],
    cues: Any,
    repeats: Any,
    is_bar: Any,
    library: Any = np,
    dropout: Callable[[Any], Any] = lambda values: values,
) -> tuple[Any, Any]:
    """Two scores for each line, (pieces, bars, 2), and one for each length, (pieces, lengths).

    `cues` is (pieces, bars, cues), `repeats` (pieces, kinds, bars, bars), and `is_bar`
    (pieces, bars, 1) is 0 on padding.
    """

    def layer(name: str, values: Any) -> Any:
        return values @ network[f"{name}.weight"] + network[f"{name}.bias"]

    def mean(values: Any) -> Any:
        return (values * is_bar).sum(axis=1, keepdims=True) / is_bar.sum(axis=1, keepdims=True)

    pieces, bars, _ = cues.shape
    margin = library.zeros((pieces, _REACH, _MESSAGE), dtype=cues.dtype)
    state = layer("cues", cues).clip(min=0)
    for block in range(_BLOCKS):
        message = layer(f"send{block}", dropout(state)) * is_bar
        padded = library.concatenate([margin, message, margin], axis=1)
        heard = [padded[:, _REACH + offset : _REACH + offset + bars] for offset in _OFFSETS]
        heard += [repeats[:, kind] @ message for kind in range(REPEAT_KINDS)]
        heard.append(mean(message) * is_bar)
        state = state + layer(f"receive{block}", library.concatenate(heard, axis=2)).clip(min=0)
    state = dropout(state)
    return layer("lines", state), layer("lengths", mean(state))[:, 0]


def line_probabilities(model: SectionModel, cues: BarCues, lengths: Ints) -> Floats:
    """The mean over the networks and their two heads."""
    values = ((cues.values - model.centre) * model.scale)[None]
    is_bar = np.ones_like(values[:, :, :1])
    estimates = []
    for network in model.networks:
        (lines,), (by_length,) = forward(network, values, cues.repeats[None], is_bar)
        estimates.append((1 + np.tanh(lines[:, 0] / 2)) / 2)
        estimates.append(marginals(lines[:, 1:] + by_length[lengths]).starts)
    return np.asarray(np.mean(estimates, axis=0))


def build_predictor(model: SectionModel, options: Options, knows_tunes: bool = False) -> Segmenter:
    def score(grid: Grid, similarity: Singles) -> Floats:
        return line_probabilities(model, describe(grid, similarity), section_lengths(grid))

    return build_from_scorer(score, options, knows_tunes)


def save_model(
    path: str | Path, method: str, model: SectionModel, facts: Mapping[str, Any]
) -> None:
    """`facts` says what it was trained on."""
    arrays = {name: np.stack([net[name] for net in model.networks]) for name in model.networks[0]}
    save_weights(
        path,
        f"sections/{method}",
        _VERSION,
        arrays | {"centre": model.centre, "scale": model.scale},
        facts,
    )


def load_model(path: str | Path, method: str) -> SectionModel:
    arrays = load_weights(path, f"sections/{method}", _VERSION).arrays
    count = len(arrays.get("cues.bias", ()))
    layers: dict[str, tuple[int, ...]] = {}
    for name, (inputs, outputs) in LAYERS.items():
        layers |= {f"{name}.weight": (count, inputs, outputs), f"{name}.bias": (count, outputs)}
    shapes = layers | dict.fromkeys(("centre", "scale"), (CUE_COUNT,))
    fits = count and {name: array.shape for name, array in arrays.items()} == shapes
    if not (fits and all(np.isfinite(array).all() for array in arrays.values())):
        raise SymsegError(f"{path}: a damaged model file")
    networks = [{name: arrays[name][index] for name in layers} for index in range(count)]
    return SectionModel(arrays["centre"], arrays["scale"], networks)
