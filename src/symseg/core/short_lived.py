"""A setting for the command and the workflow's jobs, which own their process."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Collecting among modules, as they load and at exit, is up to a third of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
