"""The network that hears beats, and its model file.

Gated convolutions over frames surround two LSTM layers that run both ways at a quarter of the
frame rate. The same code runs on NumPy arrays to predict and on torch tensors to train.
"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.weights import load_weights, save_weights
from symseg.prepare.grid.frames import CUES, Singles

Network = Mapping[str, Any]

_KIND, _VERSION = "beats/tracker", 1
WINDOW = 1024  # frames that are heard at once
PERIODS = np.geomspace(0.16, 3.2, 40)  # seconds from one beat to the next
MOST_BEATS = 7  # in a bar
# The outputs for each frame: a beat, a downbeat, the period, the beats in the bar, and two
# that only guide training, the twelfth of the beat and of the bar.
HEADS = (1, 1, len(PERIODS), MOST_BEATS, 12, 12)
_WIDTH, _FOLD = 96, 4
MEMORY_INPUTS, MEMORY, MEMORY_LAYERS = 128, 96, 2
_BEFORE, _AFTER = (1, 2, 4, 8), (1, 3, 9, 18)  # how far each block looks to either side
LAYERS = {
    "cues": (CUES, _WIDTH),
    **{f"before{reach}": (3 * _WIDTH, 2 * _WIDTH) for reach in _BEFORE},
    "fold": (_FOLD * _WIDTH, MEMORY_INPUTS),
    "unfold": (2 * MEMORY, _FOLD * _WIDTH),
    **{f"after{reach}": (3 * _WIDTH, 2 * _WIDTH) for reach in _AFTER},
    "heads": (_WIDTH, sum(HEADS)),
}


def forward(
    network: Network,
    cues: Any,
    library: Any = np,
    remember: Callable[[Any], Any] | None = None,
    dropout: Callable[[Any], Any] = lambda values: values,
) -> Any:
    """From (windows, frames, CUES) to the logits of `HEADS`. Frames come in fours."""
    windows, frames, _ = cues.shape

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
        taps = library.concatenate([padded[:, :frames], here, padded[:, 2 * reach :]], axis=2)
        both = layer(f"{name}{reach}", taps)
        return values + dropout(both[:, :, :_WIDTH] * both[:, :, _WIDTH:].clip(min=0))

    state = layer("cues", cues)
    for reach in _BEFORE:
        state = block("before", reach, state)
    folded = layer("fold", normal(state).reshape(windows, frames // _FOLD, -1))
    remembered = (remember or partial(_remember, network))(dropout(folded))
    state = normal(state) + 4 * layer("unfold", dropout(remembered)).reshape(state.shape)
    for reach in _AFTER:
        state = block("after", reach, state)
    return layer("heads", normal(state))


def _remember(network: Network, values: Singles) -> Singles:
    """As torch.nn.LSTM computes it, with both directions in one step."""
    for layer in range(MEMORY_LAYERS):
        entering, returning, bias = (
            network[f"memory{layer}.{part}"] for part in ("in", "on", "bias")
        )
        windows, steps, size = values.shape
        by_step = values.transpose(1, 0, 2)
        given = np.stack([by_step, by_step[::-1]]).reshape(2, -1, size) @ entering + bias[:, None]
        given = given.reshape(2, steps, windows, -1)
        states = np.empty((steps, 2, windows, MEMORY), np.float32)
        state = cell = np.zeros_like(states[0])
        for step in range(steps):
            gates = given[:, step] + state @ returning
            opened = 0.5 + 0.5 * np.tanh(0.5 * gates)
            new = opened[..., :MEMORY] * np.tanh(gates[..., 2 * MEMORY : 3 * MEMORY])
            cell = opened[..., MEMORY : 2 * MEMORY] * cell + new
            state = states[step] = opened[..., 3 * MEMORY :] * np.tanh(cell)
        values = np.concatenate([states[:, 0], states[::-1, 1]], axis=2).transpose(1, 0, 2)
    return values


def save_network(path: str | Path, network: Network, facts: Mapping[str, Any]) -> None:
    """`facts` says what it was trained on."""
    halved = {name: array.astype(np.float16) for name, array in network.items()}
    save_weights(path, _KIND, _VERSION, halved, facts)


def load_network(path: str | Path) -> Network:
    arrays = load_weights(path, _KIND, _VERSION).arrays
    shapes: dict[str, tuple[int, ...]] = {}
    for name, (inputs, outputs) in LAYERS.items():
        shapes |= {f"{name}.weight": (inputs, outputs), f"{name}.bias": (outputs,)}
    for layer in range(MEMORY_LAYERS):
        shapes[f"memory{layer}.in"] = (2, 2 * MEMORY if layer else MEMORY_INPUTS, 4 * MEMORY)
        shapes[f"memory{layer}.on"] = (2, MEMORY, 4 * MEMORY)
        shapes[f"memory{layer}.bias"] = (2, 4 * MEMORY)
    fits = {name: array.shape for name, array in arrays.items()} == shapes
    if not (fits and all(np.isfinite(array).all() for array in arrays.values())):
        raise SymsegError(f"{path}: a damaged model file")
    return {name: array.astype(np.float32) for name, array in arrays.items()}
