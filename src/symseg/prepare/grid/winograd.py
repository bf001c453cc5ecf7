"""The networks' gated block in half the multiplications, by Winograd's minimal filtering.

Four outputs of a filter with three taps take six products instead of twelve: this is F(4, 3) in
Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks" (2016).
"""

import numpy as np

from symseg.core.compiled import compiled
from symseg.core.product import aligned, copy_row, multiply, normalise_row
from symseg.piece import Singles

_INPUTS, _OUTPUTS, _TAPS = 6, 4, 3


def _evaluation(terms: int) -> np.ndarray:
    """Of a polynomial at five points, and at infinity."""
    return np.vstack([np.vander([0, 1, -1, 2, -2], terms, increasing=True), np.eye(terms)[-1]])


_FROM_INPUTS = np.linalg.inv(_evaluation(_INPUTS)).T.astype(np.float32, "C")
_TO_OUTPUTS = _evaluation(_OUTPUTS).T.astype(np.float32, "C")


def transformed(weight: Singles) -> Singles:
    """From a layer over the earlier row, the row itself and the later one."""
    taps = weight.reshape(_TAPS, -1, weight.shape[1])
    return aligned(np.tensordot(_evaluation(_TAPS), taps, 1))


@compiled
def add_gated_block(state: Singles, reach: int, weights: Singles, bias: Singles) -> None:
    """To each row of `state`. The `weights` are `transformed`."""
    tiles, width = -(-len(state) // (_OUTPUTS * reach)) * reach, state.shape[1]
    inputs, zeros = np.empty((_INPUTS, tiles, width), np.float32), np.zeros(2 * width, np.float32)
    rows = np.empty((_INPUTS, width), np.float32)
    for tile in range(tiles):
        for place in range(_INPUTS):
            row = _first_row(tile, reach) + (place - 1) * reach
            inside = min(max(row, 0), len(state) - 1)  # a row beyond either end is 0
            normalise_row(state[inside], rows[place], 1.0 if row == inside else 0.0)
        combined = multiply(_FROM_INPUTS, rows, zeros[:width], -np.inf)
        for place in range(_INPUTS):
            copy_row(combined[place], inputs[place, tile], width)
    products = [multiply(inputs[own], weights[own], zeros, -np.inf) for own in range(_INPUTS)]
    rows = np.empty((_INPUTS, 2 * width), np.float32)
    for tile in range(tiles):
        for place in range(_INPUTS):
            copy_row(products[place][tile], rows[place], 2 * width)
        outputs = multiply(_TO_OUTPUTS, rows, bias, -np.inf)
        for place in range(_OUTPUTS):
            row = _first_row(tile, reach) + place * reach
            if row < len(state):
                _add_gated(outputs[place], outputs[place, width:], state[row])


@compiled
def _first_row(tile: int, reach: int) -> int:
    """A tile's four rows lie `reach` apart."""
    return tile // reach * reach * _OUTPUTS + tile % reach


@compiled
def _add_gated(values: Singles, gates: Singles, row: Singles) -> None:
    for column in range(len(row)):
        row[column] += values[column] * max(gates[column], np.float32(0))
