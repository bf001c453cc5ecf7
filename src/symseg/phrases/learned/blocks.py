"""A row of residual blocks, each of which mixes a row with two neighbours and its related rows.

`run_blocks` trains on torch tensors, indexed as [piece, row, value]. It is also compiled, to
predict on one piece's arrays. Each of its steps therefore has a version for kernels.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from symseg.core.compiled import compiled, in_kernels
from symseg.core.product import LEAST_POWER, TILE_COLUMNS, copy_row, multiply, normalise_row
from symseg.phrases.learned.relations import RELATIONS
from symseg.piece import Singles

Tensor = Any
_LINEAR, _RECTIFIED = -np.inf, 0.0


class Blocks(NamedTuple):
    """A layer is a pair of tensors, its weights and its bias, or one array with the bias last."""

    input: Any
    send: Any  # this and the next two have a layer for each block
    mix: Any
    add: Any
    heads: Any
    reaches: Any


class Practice(NamedTuple):
    present: Tensor  # 0 on padding, and else 1
    drop: Callable[[Tensor], Tensor]


def run_blocks(blocks: Blocks, cues: Tensor, relations: Tensor, practice: Any) -> Tensor:
    """The last state of each row, and its heads."""
    state = _layer(cues, blocks.input, _LINEAR)
    for block in range(len(blocks.reaches)):
        here = _normalised(state, practice)
        sent = _layer(here, blocks.send[block], _LINEAR)
        context = _context(here, blocks.reaches[block], relations, sent)
        hidden = _layer(context, blocks.mix[block], _RECTIFIED)
        state = _added(state, _layer(hidden, blocks.add[block], _LINEAR), practice)
    state = _normalised(state, practice)
    return state, _layer(state, blocks.heads, _LINEAR)


run_compiled = compiled(run_blocks)


def _compiled_layer(values: Singles, layer: Singles, floor: float) -> Singles:
    return multiply(values, layer[:-1], layer[-1], floor)


@in_kernels(_compiled_layer)
def _layer(values: Tensor, layer: tuple[Tensor, Tensor], floor: float) -> Tensor:
    result = (values @ layer[0]).add_(layer[1])
    return result.relu_() if floor == _RECTIFIED else result


def _compiled_normalised(values: Singles, practice: None) -> Singles:
    result = np.empty(values.shape, np.float32)
    for row in range(len(values)):
        normalise_row(values[row], result[row], 1.0)
    return result


@in_kernels(_compiled_normalised)
def _normalised(values: Tensor, practice: Practice) -> Tensor:
    power = (values * values).mean(-1, keepdim=True)
    return values * (practice.present * (power + LEAST_POWER).rsqrt())


def _compiled_context(here: Singles, reach: int, relations: Singles, sent: Singles) -> Singles:
    (count, width), message = here.shape, sent.shape[1] // RELATIONS
    context = np.zeros((count, 3 * width + RELATIONS * message), np.float32)
    for tap in range(3):
        offset = (tap - 1) * reach
        for row in range(max(-offset, 0), count - max(offset, 0)):
            copy_row(here[row + offset], context[row, tap * width :], width)
    # The last row is a bias of 0, and a whole tile is quicker than fewer columns.
    own = np.zeros((count + 1, max(message, TILE_COLUMNS)), np.float32)
    for relation in range(RELATIONS if message else 0):
        for row in range(count):
            copy_row(sent[row, relation * message :], own[row], message)
        heard = multiply(relations[relation], own[:-1], own[-1], _LINEAR)
        for row in range(count):
            copy_row(heard[row], context[row, 3 * width + relation * message :], message)
    return context


@in_kernels(_compiled_context)
def _context(here: Tensor, reach: int, relations: Tensor, sent: Tensor) -> Tensor:
    """Each row between its neighbours, and then what it hears along each relation."""
    import torch

    padded = torch.nn.functional.pad(here, (0, 0, reach, reach))
    context = [padded[:, : -2 * reach], here, padded[:, 2 * reach :]]
    if sent.numel():
        heard = relations @ sent.unflatten(2, (RELATIONS, -1)).swapaxes(1, 2)
        context.append(heard.swapaxes(1, 2).flatten(2))
    return torch.cat(context, -1)


def _compiled_added(state: Singles, change: Singles, practice: None) -> Singles:
    for row in range(len(state)):
        for column in range(state.shape[1]):
            state[row, column] += change[row, column]
    return state


@in_kernels(_compiled_added)
def _added(state: Tensor, change: Tensor, practice: Practice) -> Tensor:
    return state + practice.drop(change)
