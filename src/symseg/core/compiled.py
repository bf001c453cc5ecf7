"""Numba's compiler, with a cache wherever one can be kept."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar, cast

from symseg.core import time_limit
from symseg.core.postponed import postponed

with postponed("yaml"):  # which Numba needs only for a file of settings
    from numba import njit
    from numba.core import event
    from numba.extending import overload

    from symseg.core.kernel_cache import KernelCache

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

_ANY_ORDER = {"reassoc", "contract"}


def compiled(function: Kernel, fastmath: Any = False) -> Kernel:
    """Division by zero follows NumPy's rules, which spares a check in every loop.

    Without its own `fastmath`, a kernel would round as the first one that happened to call it.
    """
    kernel: Any = njit(function, error_model="numpy", fastmath=fastmath)
    with suppress(RuntimeError):  # neither the package's folder nor the home folder can be written
        kernel._cache = KernelCache(function)
    return cast(Kernel, kernel)


def compiled_in_any_order(function: Kernel) -> Kernel:
    """Its sums may be taken in any order, and so many terms at a time."""
    return compiled(function, fastmath=_ANY_ORDER)


def in_kernels(version: Callable[..., Any]) -> Callable[[Kernel], Kernel]:
    """Where a kernel calls the decorated function, it gets this version."""

    def register(function: Kernel) -> Kernel:
        options: Any = {"error_model": "numpy", "fastmath": _ANY_ORDER}
        overload(function, jit_options=options, strict=False)(lambda *_: version)
        return function

    return register


class _OnCompile(event.Listener, threading.local):
    """Compiling is no piece's own time. One kernel may need another to be compiled first."""

    def __init__(self) -> None:
        self._pauses: list[ExitStack] = []

    def on_start(self, _: Any) -> None:
        self._pauses.append(ExitStack())
        self._pauses[-1].enter_context(time_limit.not_counted())

    def on_end(self, _: Any) -> None:
        self._pauses.pop().close()


event.register("numba:compile", _OnCompile())
