"""The mean and spread of rows that together would fill the memory, so they are read one by one."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Singles


def mean_row(tables: Iterable[NDArray[Any]]) -> Singles:
    total: Any = 0
    count = 0
    for table in tables:
        total, count = sum(table, total), count + len(table)
    return np.asarray(total / count)


def centre_and_spread(read_tables: Callable[[], Iterable[Singles]]) -> tuple[Singles, Singles]:
    """Each column's mean and standard deviation."""
    centre = mean_row(read_tables())
    return centre, np.sqrt(mean_row(np.square(table - centre) for table in read_tables()))
