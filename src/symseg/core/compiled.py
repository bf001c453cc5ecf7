"""Numba's compiler, with a cache wherever one can be kept."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def compiled(function: Kernel) -> Kernel:
    """Division by zero follows NumPy's rules, which spares a check in every loop."""
    try:
        return cast(Kernel, njit(function, cache=True, error_model="numpy"))
    except RuntimeError:  # neither the package's folder nor the home folder can be written
        return cast(Kernel, njit(function, error_model="numpy"))
