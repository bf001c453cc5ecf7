"""A pause for the garbage collector, which would search a growing tree again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_paused() -> Iterator[None]:
    """For work that makes many objects and no cycles. What it drops is still freed at once."""
    if not gc.isenabled():  # whoever turned it off will turn it on
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
