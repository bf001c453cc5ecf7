"""Arrays of several lengths as one batch for torch."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray


def padded(
    arrays: Sequence[NDArray[Any]], kind: torch.dtype, ragged: Collection[int] = (0,)
) -> torch.Tensor:
    """Zeros fill each array's `ragged` axes to a round length: torch compiles for each shape."""
    longest = map(max, zip(*(array.shape for array in arrays), strict=True))
    shape = [_rounded_up(size) if axis in ragged else size for axis, size in enumerate(longest)]
    batch = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for row, array in zip(batch, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(batch).to(kind)


def _rounded_up(count: int) -> int:
    step = 2 ** max(count.bit_length() - 4, 2)
    return int(-(-count // step) * step)
