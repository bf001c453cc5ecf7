"""Runs of equal neighbours in an array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Ints


def run_edges(values: NDArray[Any]) -> Ints:
    """The index at which each run starts, and then the number of values."""
    is_edge = np.ones(len(values) + 1, bool)
    is_edge[1:-1] = values[1:] != values[:-1]
    return is_edge.nonzero()[0]
