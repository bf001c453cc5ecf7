"""Three of NumPy's functions without their checks, which take longer than a tune's arithmetic."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def steps(values: NDArray[Any]) -> NDArray[Any]:
    """As `np.diff`, along the last axis."""
    return np.asarray(values[..., 1:] - values[..., :-1])


def median(values: NDArray[Any]) -> float:
    ordered = np.sort(values)
    return float(ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


def ahead(values: NDArray[Any], rows: int) -> NDArray[Any]:
    """Each row becomes the one so many later, as with `np.roll(values, -rows, axis=0)`."""
    rows %= len(values)
    return np.concatenate([values[rows:], values[:rows]])
