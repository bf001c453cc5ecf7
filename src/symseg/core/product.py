"""A matrix product for kernels, which have no BLAS, and two steps on a network's rows.

BLAS also rearranges its operands at every call, which for a short piece takes half as long as
multiplying them. Here each tile of the result stays in vector registers until it is whole.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from symseg.core.compiled import compiled, compiled_in_any_order
from symseg.piece import Singles

_TILE_ROWS, TILE_COLUMNS = 6, 16  # which take 12 of the 16 registers of AVX2
LEAST_POWER = 1e-4  # of a row that is normalised
_LINE_BYTES = 64
_VECTOR = ir.VectorType(ir.FloatType(), TILE_COLUMNS)
_MATRIX, _ROW = types.float32[:, ::1], types.float32[::1]
_TILE = types.void(_MATRIX, _MATRIX, _ROW, _MATRIX, types.float32, types.intp, types.intp)


def aligned(values: Singles) -> Singles:
    """A copy that starts on a cache line, from which weights are read a tenth faster."""
    room = np.empty(values.size + _LINE_BYTES, np.float32)
    first = -room.ctypes.data % _LINE_BYTES // room.itemsize
    copy = room[first : first + values.size].reshape(values.shape)
    copy[...] = values
    return copy


@compiled
def copy_row(source: Singles, target: Singles, count: int) -> None:
    """Their first values. Numba takes seconds to compile an assignment to a slice."""
    for index in range(count):
        target[index] = source[index]


@compiled_in_any_order
def normalise_row(source: Singles, target: Singles, size: float) -> None:
    """Scale it so that its root mean square is `size`."""
    power = np.float32(0)
    for column in range(len(source)):
        power += source[column] * source[column]
    scale = np.float32(size / np.sqrt(power / len(source) + LEAST_POWER))
    for column in range(len(source)):
        target[column] = scale * source[column]


@compiled_in_any_order
def multiply(values: Singles, weights: Singles, bias: Singles, floor: float) -> Singles:
    """`maximum(values @ weights + bias, floor)`, for contiguous arrays."""
    depth, width = weights.shape
    if values.shape[1] != depth or len(bias) != width:
        raise ValueError("a product of unfit shapes")
    result = np.empty((len(values), width), np.float32)
    if width < TILE_COLUMNS:
        for row in range(len(values)):
            for column in range(width):
                total = bias[column]
                for index in range(depth):
                    total += values[row, index] * weights[index, column]
                result[row, column] = max(total, floor)
        return result
    for column in range(0, width, TILE_COLUMNS):
        for row in range(0, len(values), _TILE_ROWS):
            left = min(column, width - TILE_COLUMNS)
            _tile(values, weights, bias, result, floor, row, left)  # type: ignore[call-arg]
    return result


@intrinsic
def _tile(
    _: Any, values: Any, weights: Any, bias: Any, result: Any, floor: Any, row: Any, column: Any
) -> Any:
    """Numba vectorises no loop that keeps several sums, so this one is written for LLVM."""
    return _TILE, _write_tile


def _write_tile(context: Any, code: Any, signature: Any, arguments: Any) -> None:
    *arrays, floor, first_row, column = arguments
    values, weights, bias, result = (
        context.make_array(kind)(context, code, array)
        for kind, array in zip(signature.args, arrays, strict=False)
    )
    count, depth = cgutils.unpack_tuple(code, values.shape)
    width, number = code.extract_value(weights.shape, 1), count.type

    def vector_in(array: Any, row: Any) -> Any:
        place = code.gep(array.data, [code.add(code.mul(row, width), column)])
        return code.bitcast(place, _VECTOR.as_pointer())

    def repeated(single: Any) -> Any:
        alone = code.insert_element(_VECTOR(None), single, number(0))
        return code.shuffle_vector(alone, alone, ir.VectorType(ir.IntType(32), TILE_COLUMNS)(None))

    def larger(one: Any, other: Any) -> Any:
        return code.select(code.fcmp_ordered("<", one, other), other, one)

    # A tile that reaches past the end works on the last row several times.
    rows = [code.add(first_row, number(offset)) for offset in range(_TILE_ROWS)]
    last = code.sub(count, number(1))
    rows = [code.select(code.icmp_signed("<", row, last), row, last) for row in rows]
    start = code.load(vector_in(bias, number(0)), align=4)
    sums = [cgutils.alloca_once_value(code, start) for _ in rows]
    with cgutils.for_range(code, depth) as loop:
        across = code.load(vector_in(weights, loop.index), align=4)
        for row, total in zip(rows, sums, strict=True):
            value = code.load(code.gep(values.data, [code.add(code.mul(row, depth), loop.index)]))
            term = code.fmul(repeated(value), across, flags=["contract"])
            code.store(code.fadd(code.load(total), term, flags=["contract"]), total)
    for row, total in zip(rows, sums, strict=True):
        code.store(larger(code.load(total), repeated(floor)), vector_in(result, row), align=4)
