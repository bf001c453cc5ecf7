"""The network, which gives each note or beat the numbers from which phrases are scored.

Residual blocks mix each unit with two neighbours and with the units related to it. The same
code runs on NumPy arrays to predict and on torch tensors to train: `xp` is either module.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from symseg.core.weights import Arrays
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.relations import RELATIONS
from symseg.phrases.learned.span_scores import head_count

Tensor = Any


def layer_shapes(design: Design, cues: int, extras: int) -> dict[str, tuple[int, int]]:
    """`extras` are outputs beyond those that score phrases."""
    width, messages = design.width, RELATIONS * design.message
    shapes = {"input": (cues, width), "heads": (width, head_count(design) + extras)}
    for block in range(len(design.reaches)):
        shapes[f"send{block}"] = (width, messages)
        shapes[f"mix{block}"] = (3 * width + messages, design.hidden)
        shapes[f"add{block}"] = (design.hidden, width)
    return shapes


def initial_weights(shapes: Mapping[str, tuple[int, int]], seed: int) -> Arrays:
    generator = np.random.default_rng(seed)
    weights: Arrays = {}
    for name, (inputs, outputs) in shapes.items():
        gain = 0.1 if name == "heads" else 0.3 if name.startswith("add") else 1.0
        matrix = generator.normal(0, gain / np.sqrt(inputs), (inputs, outputs))
        weights[name] = matrix.astype(np.float32)
        weights[f"{name}_bias"] = np.zeros(outputs, np.float32)
    return weights


def is_hidden_matrix(name: str) -> bool:
    return name != "heads" and not name.endswith("_bias")


def run_network(
    xp: Any,
    design: Design,
    weights: Mapping[str, Tensor],
    cues: Tensor,
    relations: Tensor,
    present: Tensor,
    drop: Callable[[Tensor], Tensor] = lambda values: values,
) -> Tensor:
    """The heads, as [piece, unit, head]. `present` is (pieces, units, 1), and 0 on padding."""
    pieces, count, _ = cues.shape

    def layer(name: str, values: Tensor) -> Tensor:
        return values @ weights[name] + weights[f"{name}_bias"]

    def normalised(values: Tensor) -> Tensor:
        power = (values * values).sum(-1)[..., None] / design.width
        return values * (present / xp.sqrt(power + 1e-4))

    state = layer("input", drop(cues))
    for block, reach in enumerate(design.reaches):
        here = normalised(state)
        edge = xp.zeros((pieces, reach, design.width), dtype=here.dtype)
        padded = xp.concatenate([edge, here, edge], 1)
        sent = layer(f"send{block}", here).reshape(pieces, count, RELATIONS, design.message)
        heard = (relations @ sent.swapaxes(1, 2)).swapaxes(1, 2).reshape(pieces, count, -1)
        context = xp.concatenate([padded[:, :count], here, padded[:, 2 * reach :], heard], -1)
        hidden = layer(f"mix{block}", context)
        hidden = np.maximum(hidden, 0, out=hidden) if xp is np else hidden.relu_()
        state = state + drop(layer(f"add{block}", hidden))
    return layer("heads", normalised(state))
