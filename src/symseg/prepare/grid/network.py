"""The form of the networks that hear and count beats, and their model files.

Gated convolutions surround two LSTM layers that run both ways. The same code runs on NumPy arrays
to predict and on torch tensors to train.
"""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from symseg.core.blas import one_blas_thread
from symseg.core.compiled import compiled_in_any_order
from symseg.core.errors import SymsegError
from symseg.core.product import LEAST_POWER
from symseg.core.weights import load_weights, save_weights
from symseg.piece import Singles
from symseg.prepare.grid.winograd import add_gated_block, transformed

Network = Mapping[str, Any]

MEMORY_LAYERS = 2
_VERSION = 1
_SHORTEST_WINDOW = 128
_WINDOWS_AT_ONCE = 6
_SATURATED = np.float32(6.3)
_ABOVE = np.array([1, 990, 135135, 4729725, 34459425], np.float32)  # by falling powers of x * x
_BELOW = np.array([45, 13860, 945945, 16216200, 34459425], np.float32)


class NetworkShape(NamedTuple):
    name: str
    cues: int
    heads: tuple[int, ...]  # the size of each; one of size 1 is a yes or no
    window: int  # steps that are heard at once, at most
    overlap: int  # steps that neighbouring windows share, at least
    width: int
    before: tuple[int, ...]  # how far each block before the LSTM looks to either side
    after: tuple[int, ...]
    fold: int  # steps that the LSTM takes as one
    memory_inputs: int
    memory: int  # a multiple of four

    @property
    def layers(self) -> dict[str, tuple[int, int]]:
        block, folded = (3 * self.width, 2 * self.width), self.fold * self.width
        return {
            "cues": (self.cues, self.width),
            **{f"before{reach}": block for reach in self.before},
            "fold": (folded, self.memory_inputs),
            "unfold": (2 * self.memory, folded),
            **{f"after{reach}": block for reach in self.after},
            "heads": (self.width, sum(self.heads)),
        }


def forward(
    shape: NetworkShape,
    network: Network,
    cues: Any,
    library: Any = np,
    remember: Callable[[Any], Any] | None = None,
    dropout: Callable[[Any], Any] = lambda values: values,
) -> Any:
    """From (windows, steps, cues) to the logits of the heads. Steps come in whole folds."""
    windows, steps, _ = cues.shape

    def layer(name: str, values: Any) -> Any:
        flat = values.reshape(-1, values.shape[2]) @ network[f"{name}.weight"]
        flat += network[f"{name}.bias"]
        return flat.reshape(windows, values.shape[1], -1)

    def normal(values: Any) -> Any:
        power = library.linalg.vecdot(values, values)[..., None] / shape.width
        return values * (power + LEAST_POWER) ** -0.5

    def block(name: str, reach: int, values: Any) -> Any:
        if library is np:
            weights, bias = (network[f"{name}{reach}.{part}"] for part in ("transformed", "bias"))
            for window in values:
                add_gated_block(window, reach, weights, bias)
            return values
        here = normal(values)
        edge = library.zeros_like(here[:, :reach])
        padded = library.concatenate([edge, here, edge], axis=1)
        taps = library.concatenate([padded[:, :steps], here, padded[:, 2 * reach :]], axis=2)
        both = layer(f"{name}{reach}", taps)
        return values + dropout(both[:, :, : shape.width] * both[:, :, shape.width :].clip(min=0))

    state = layer("cues", cues)
    for reach in shape.before:
        state = block("before", reach, state)
    state = normal(state)
    folded = layer("fold", state.reshape(windows, steps // shape.fold, -1))
    remembered = (remember or partial(_remember, network))(dropout(folded))
    state = state + 4 * layer("unfold", dropout(remembered)).reshape(state.shape)
    for reach in shape.after:
        state = block("after", reach, state)
    return layer("heads", normal(state))


def _remember(network: Network, values: Singles) -> Singles:
    """As torch.nn.LSTM computes it."""
    windows, steps, _ = values.shape
    for layer in range(MEMORY_LAYERS):
        entering, returning, bias = (
            network[f"memory{layer}.{part}"] for part in ("in", "on", "bias")
        )
        gates = values.reshape(windows * steps, -1) @ entering
        gates += bias[:, None]
        values = np.empty((windows, steps, 2 * returning.shape[1]), np.float32)
        _recur(gates.reshape(2, windows, steps, -1), returning, values)
    return values


@compiled_in_any_order
def _recur(given: Singles, returning: Singles, states: Singles) -> None:
    """Fill in the states of both directions, side by side. `given` is used up.

    The windows go in step, since fetching the weights takes longer than using them.
    """
    (windows, steps, _), size, half = states.shape, returning.shape[1], np.float32(0.5)
    for way in range(2):
        weights = returning[way]
        state, cells = np.zeros((windows, size), np.float32), np.zeros((windows, size), np.float32)
        for count in range(steps):
            step = steps - 1 - count if way else count
            for unit in range(0, size, 4):  # four at a time, since storing a sum is slow
                for window in range(windows):
                    own, gates = state[window], given[way, window, step]
                    a, b, c, d = own[unit], own[unit + 1], own[unit + 2], own[unit + 3]
                    for gate in range(len(gates)):
                        gates[gate] += (a * weights[unit, gate] + b * weights[unit + 1, gate]) + (
                            c * weights[unit + 2, gate] + d * weights[unit + 3, gate]
                        )
            for window in range(windows):
                own, cell, gates = state[window], cells[window], given[way, window, step]
                admit, keep, new, show = gates, gates[size:], gates[2 * size :], gates[3 * size :]
                for unit in range(size):
                    cell[unit] *= half + half * _tanh(half * keep[unit])
                    cell[unit] += (half + half * _tanh(half * admit[unit])) * _tanh(new[unit])
                    own[unit] = (half + half * _tanh(half * show[unit])) * _tanh(cell[unit])
                for unit in range(size):
                    states[window, step, way * size + unit] = own[unit]


@compiled_in_any_order
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, right to 1e-5. Unlike the library's, it can be vectorised."""
    x = min(max(x, -_SATURATED), _SATURATED)
    above = below = np.float32(0)
    for term in range(len(_ABOVE)):
        above, below = above * x * x + _ABOVE[term], below * x * x + _BELOW[term]
    return x * above / below


def chances(shape: NetworkShape, network: Network, cues: Singles) -> list[Singles]:
    """Each head's probabilities for each step.

    The windows are as few and as short as they can be. Each counts most in its middle.
    """
    count, overlap = len(cues), shape.overlap
    windows = max(math.ceil((count - overlap) / (shape.window - overlap)), 1)
    window = shape.fold * math.ceil(((count - overlap) / windows + overlap) / shape.fold)
    window = max(window, _SHORTEST_WINDOW)
    if count < window:
        cues = np.pad(cues, ((0, window - count), (0, 0)))
    taper = np.minimum(np.arange(1, window + 1), np.arange(window, 0, -1)).astype(np.float32)
    logits = np.zeros((sum(shape.heads), len(cues)), np.float32)
    weights = np.zeros(len(cues), np.float32)
    with one_blas_thread():
        starts = np.linspace(0, len(cues) - window, windows).round().astype(int)
        for some in np.array_split(starts, math.ceil(windows / _WINDOWS_AT_ONCE)):
            heard = [slice(start, start + window) for start in some]
            answers = forward(shape, network, np.stack([cues[own] for own in heard]))
            for own, answer in zip(heard, answers, strict=True):
                logits[:, own] += taper * answer.T
                weights[own] += taper
    logits /= weights
    np.exp(logits.clip(-30, 30, out=logits), out=logits)
    heads = np.split(logits[:, :count], np.cumsum(shape.heads)[:-1])
    return [
        (odds / odds.sum(axis=0)).T if len(odds) > 1 else odds[0] / (1 + odds[0]) for odds in heads
    ]


def save_network(
    path: str | Path, shape: NetworkShape, network: Network, facts: Mapping[str, Any]
) -> None:
    """`facts` says what it was trained on."""
    halved = {name: array.astype(np.float16) for name, array in network.items()}
    save_weights(path, f"beats/{shape.name}", _VERSION, halved, facts)


def load_network(path: str | Path, shape: NetworkShape) -> Network:
    arrays = load_weights(path, f"beats/{shape.name}", _VERSION).arrays
    sizes: dict[str, tuple[int, ...]] = {}
    for name, (inputs, outputs) in shape.layers.items():
        sizes |= {f"{name}.weight": (inputs, outputs), f"{name}.bias": (outputs,)}
    for layer in range(MEMORY_LAYERS):
        inputs, gates = 2 * shape.memory if layer else shape.memory_inputs, 4 * shape.memory
        sizes[f"memory{layer}.in"] = (2, inputs, gates)
        sizes[f"memory{layer}.on"] = (2, shape.memory, gates)
        sizes[f"memory{layer}.bias"] = (2, gates)
    fits = {name: array.shape for name, array in arrays.items()} == sizes
    if not (fits and all(np.isfinite(array).all() for array in arrays.values())):
        raise SymsegError(f"{path}: a damaged model file")
    return for_prediction(shape, arrays)


def for_prediction(shape: NetworkShape, arrays: Network) -> Network:
    network = {name: array.astype(np.float32) for name, array in arrays.items()}
    blocks = (name for name in shape.layers if name.startswith(("before", "after")))
    return network | {f"{n}.transformed": transformed(network[f"{n}.weight"]) for n in blocks}


@cache
def shipped_network(file: str, shape: NetworkShape) -> Network:
    return load_network(Path(__file__).with_name(file), shape)
