"""Settings for the command, its workers and the workflow's jobs, which own their process."""

import atexit
import gc

_LARGE_BLOCK = 16 << 20
_is_claimed = False


def claim_process() -> None:
    """Collecting among modules, as they load and at exit, is up to a third of a short run."""
    global _is_claimed
    _is_claimed = True
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Once so large a block is freed, glibc keeps memory for the next piece: see mallopt(3).
    bytes(_LARGE_BLOCK)


def spare_from_collection() -> None:
    """For when many lasting objects have been made, such as modules."""
    if _is_claimed:
        gc.freeze()


def owns_process() -> bool:
    """False inside another program, whose libraries we must leave as they are."""
    return _is_claimed
