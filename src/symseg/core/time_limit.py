"""End this process when an item takes too long. It works inside compiled code, on any system."""

import faulthandler
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

EXIT_STATUS = 1  # of a process that ran out of time
_SLACK = 1.01  # each timer is a new thread, so a run of quick items shares one

_deadline: float | None = None


def allow(seconds: float | None) -> None:
    """From now on, and at most a hundredth more. None takes the limit away."""
    global _deadline
    if not seconds:
        _deadline = None
        faulthandler.cancel_dump_traceback_later()
    elif _deadline is None or _deadline < time.monotonic() + seconds:
        _deadline = time.monotonic() + seconds * _SLACK
        faulthandler.dump_traceback_later(seconds * _SLACK, exit=True, file=_nowhere())


@contextmanager
def not_counted() -> Iterator[None]:
    """For work that is no item's own, such as compiling."""
    if _deadline is None:
        yield
        return
    left = max(_deadline - time.monotonic(), 1e-3)
    allow(None)
    try:
        yield
    finally:
        allow(left)


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
