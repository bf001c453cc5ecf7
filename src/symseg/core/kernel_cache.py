"""Numba's cache of compiled kernels, made quick to load, and safe for jobs that share it."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import is_jitted

from symseg.core import time_limit
from symseg.core.short_lived import owns_process, spare_from_collection

_SCIPY_BLAS = "scipy.linalg.cython_blas"


class KernelCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first loads all that the compiler needs, which is a fifth of a short run."""
        rtsys.initialize(target_context)
        spare_from_collection()
        with self._guard_against_spurious_io_errors(), _without_scipy():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with time_limit.not_counted(), _alone_with(self._py_func.__code__.co_filename):
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba notices edits to a kernel's own file, but not to the kernels that it imports."""
        kernels = [own.py_func for own in self._py_func.__globals__.values() if is_jitted(own)]
        others = {own.__code__.co_filename for own in kernels} - {
            self._py_func.__code__.co_filename
        }
        return super()._index_key(sig, codegen), *sorted(map(_checksum, others))


@cache
def _checksum(source: str) -> int:
    return crc32(Path(source).read_bytes())


@contextmanager
def _without_scipy() -> Iterator[None]:
    """Numba treats SciPy as optional, but spends a tenth of a short run on loading it."""
    with ExitStack() as stack:
        if owns_process() and _SCIPY_BLAS not in sys.modules:
            sys.modules[_SCIPY_BLAS] = None  # type: ignore[assignment]  # its import now fails
            stack.callback(sys.modules.pop, _SCIPY_BLAS)
        yield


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
