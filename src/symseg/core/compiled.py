"""Numba's compiler, with a cache wherever one can be kept.

Numba's events tell us when it loads or compiles a kernel, which it does on the first call.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import overload

from symseg.core import time_limit
from symseg.core.short_lived import owns_process, spare_from_collection

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Numba treats SciPy as optional, but if it finds this it spends a tenth of a short run on it.
_SCIPY_BLAS = "scipy.linalg.cython_blas"
_ANY_ORDER = {"reassoc", "contract"}
_kernels: set[Callable[..., Any]] = set()


def compiled(function: Kernel, **options: Any) -> Kernel:
    """Division by zero follows NumPy's rules, which spares a check in every loop."""
    _kernels.add(function)
    try:
        return cast(Kernel, njit(function, cache=True, error_model="numpy", **options))
    except RuntimeError:  # neither the package's folder nor the home folder can be written
        return cast(Kernel, njit(function, error_model="numpy", **options))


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


class _Holds(threading.local):
    """For each time that this thread holds the compiler's lock, what to undo as it lets go."""

    def __init__(self) -> None:
        self.stacks: list[ExitStack] = []


_holds = _Holds()


class _OnLock(event.Listener):
    def on_start(self, _: Any) -> None:
        _holds.stacks.append(ExitStack())
        if len(_holds.stacks) > 1 or not owns_process():
            return
        spare_from_collection()
        _holds.stacks[0].callback(spare_from_collection)
        if _SCIPY_BLAS not in sys.modules:
            sys.modules[_SCIPY_BLAS] = None  # type: ignore[assignment]  # its import now fails
            _holds.stacks[0].callback(_reveal_scipy)

    def on_end(self, _: Any) -> None:
        if _holds.stacks:
            _holds.stacks.pop().close()


class _OnCompile(event.Listener):
    """A kernel is compiled and then cached, all under one hold of the lock."""

    def on_start(self, _: Any) -> None:
        _reveal_scipy()
        if _holds.stacks:
            _holds.stacks[-1].enter_context(time_limit.not_counted())

    def on_end(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"].py_func
        if _holds.stacks and function in _kernels:
            _holds.stacks[-1].enter_context(_alone_with(function.__code__.co_filename))


def _reveal_scipy() -> None:
    if sys.modules.get(_SCIPY_BLAS, sys) is None:
        del sys.modules[_SCIPY_BLAS]


@contextmanager
def _alone_with(source: str) -> Iterator[None]:
    """Lock a kernel's source while its cache is written, where the system can.

    Otherwise two jobs on different processors may give their code the same file name.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # NFS locks only a file that is open for writing
                mode = "r+b" if os.access(source, os.W_OK) else "rb"
                fcntl.flock(stack.enter_context(open(source, mode)), fcntl.LOCK_EX)
        yield


event.register("numba:compiler_lock", _OnLock())
event.register("numba:compile", _OnCompile())
