"""The form of the networks that hear and count beats, and their model files.

Gated convolutions surround two LSTM layers that run both ways. The same code runs on NumPy arrays
to predict and on torch tensors to train.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from symseg.core.blas import one_blas_thread
from symseg.core.errors import SymsegError
from symseg.core.weights import load_weights, save_weights
from symseg.prepare.grid.sounds import Singles

Network = Mapping[str, Any]

MEMORY_LAYERS = 2
_VERSION = 1
_WINDOWS_IN_MEMORY = 12


class NetworkShape(NamedTuple):
    name: str
    cues: int
    heads: tuple[int, ...]  # the size of each; one of size 1 is a yes or no
    window: int  # steps that are heard at once
    hop: int  # steps between windows, at most
    width: int
    before: tuple[int, ...]  # how far each block before the LSTM looks to either side
    after: tuple[int, ...]
    fold: int  # steps that the LSTM takes as one
    memory_inputs: int
    memory: int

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
        return values * ((values * values).mean(axis=2, keepdims=True) + 1e-4) ** -0.5

    def block(name: str, reach: int, values: Any) -> Any:
        here = normal(values)
        edge = library.zeros_like(here[:, :reach])
        padded = library.concatenate([edge, here, edge], axis=1)
        taps = library.concatenate([padded[:, :steps], here, padded[:, 2 * reach :]], axis=2)
        both = layer(f"{name}{reach}", taps)
        return values + dropout(both[:, :, : shape.width] * both[:, :, shape.width :].clip(min=0))

    state = layer("cues", cues)
    for reach in shape.before:
        state = block("before", reach, state)
    folded = layer("fold", normal(state).reshape(windows, steps // shape.fold, -1))
    remembered = (remember or partial(_remember, network, shape.memory))(dropout(folded))
    state = normal(state) + 4 * layer("unfold", dropout(remembered)).reshape(state.shape)
    for reach in shape.after:
        state = block("after", reach, state)
    return layer("heads", normal(state))


def _remember(network: Network, memory: int, values: Singles) -> Singles:
    """As torch.nn.LSTM computes it, with both directions in one step."""
    for layer in range(MEMORY_LAYERS):
        entering, returning, bias = (
            network[f"memory{layer}.{part}"] for part in ("in", "on", "bias")
        )
        windows, steps, size = values.shape
        by_step = values.transpose(1, 0, 2)
        given = np.stack([by_step, by_step[::-1]]).reshape(2, -1, size) @ entering + bias[:, None]
        given = given.reshape(2, steps, windows, -1)
        states = np.empty((steps, 2, windows, memory), np.float32)
        state = cell = np.zeros_like(states[0])
        for step in range(steps):
            gates = given[:, step] + state @ returning
            opened = 0.5 + 0.5 * np.tanh(0.5 * gates)
            new = opened[..., :memory] * np.tanh(gates[..., 2 * memory : 3 * memory])
            cell = opened[..., memory : 2 * memory] * cell + new
            state = states[step] = opened[..., 3 * memory :] * np.tanh(cell)
        values = np.concatenate([states[:, 0], states[::-1, 1]], axis=2).transpose(1, 0, 2)
    return values


def chances(shape: NetworkShape, network: Network, cues: Singles) -> list[Singles]:
    """Each head's probabilities for each step. Windows overlap, and count most in their middle."""
    count, window = len(cues), shape.window
    cues = np.pad(cues, ((0, max(window - count, 0)), (0, 0)))
    spare = len(cues) - window
    starts = np.linspace(0, spare, -(-spare // shape.hop) + 1).round().astype(int)
    taper = np.minimum(np.arange(1, window + 1), np.arange(window, 0, -1))[:, None]
    logits, weights = np.zeros((len(cues), sum(shape.heads)), np.float32), np.zeros((len(cues), 1))
    for group in np.array_split(starts, -(-len(starts) // _WINDOWS_IN_MEMORY)):
        with one_blas_thread():
            heard = forward(shape, network, cues[group[:, None] + np.arange(window)])
        for start, answer in zip(group, heard, strict=True):
            logits[start : start + window] += taper * answer
            weights[start : start + window] += taper
    logits /= weights
    heads = np.split(np.exp(logits[:count].clip(-30, 30)), np.cumsum(shape.heads)[:-1], axis=1)
    return [
        odds / odds.sum(axis=1, keepdims=True) if size > 1 else odds[:, 0] / (1 + odds[:, 0])
        for odds, size in zip(heads, shape.heads, strict=True)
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
    return {name: array.astype(np.float32) for name, array in arrays.items()}


@cache
def shipped_network(file: str, shape: NetworkShape) -> Network:
    return load_network(Path(__file__).with_name(file), shape)
