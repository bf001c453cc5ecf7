import faulthandler
import itertools
import multiprocessing
import os
import signal
import time

import pytest

from symseg.core.errors import SymsegError
from symseg.core.workers import Failure, map_isolated


def work(item):
    if item == "raise":
        raise KeyError("lost")
    if item == "refuse":
        raise SymsegError("a clear cause")
    if item == "hang":
        time.sleep(600)
    if item == "crash":
        faulthandler.disable()
        os.kill(os.getpid(), signal.SIGSEGV)
    return item * 2


@pytest.mark.parametrize("workers", [1, 3])
def test_a_bad_item_costs_only_itself(workers):
    items = [1, "raise", 2, "crash", "crash", 3, "hang", "refuse", 4]
    pairs = list(map_isolated(work, items, workers, timeout=1))
    crash = Failure(f"crashed the interpreter ({signal.strsignal(signal.SIGSEGV)})")
    assert [item for item, _ in pairs] == items
    assert [result for _, result in pairs] == [
        *(2, Failure("KeyError: 'lost'"), 4, crash, crash, 6),
        *(Failure("timed out after 1 s"), Failure("a clear cause"), 8),
    ]


def test_an_item_is_not_blamed_for_what_an_earlier_one_broke():
    seen = []

    def fragile(item):
        seen.append(item)
        return os._exit(3) if len(seen) > 1 else item

    assert [result for _, result in map_isolated(fragile, "abc")] == list("abc")


def test_a_slow_item_holds_back_an_endless_input_and_closing_ends_the_workers():
    others = set(multiprocessing.active_children())
    source = itertools.count()
    results = map_isolated(lambda item: time.sleep(0 if item else 0.3), source, workers=2)
    assert next(results) == (0, None)
    assert next(source) < 100
    results.close()
    assert set(multiprocessing.active_children()) == others


def test_large_items_and_no_items():
    blobs = [bytes(2**21)] * 4
    assert [len(result) for _, result in map_isolated(work, blobs, 2)] == [2**22] * 4
    assert list(map_isolated(work, [])) == []
