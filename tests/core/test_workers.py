import itertools
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from symseg.core.errors import SymsegError
from symseg.core.time_limit import not_counted
from symseg.core.workers import Failure, map_isolated


def moody():
    """A closure travels whole, so the workers needn't import this file."""

    def work(item):
        if item == "raise":
            raise KeyError("lost")
        if item == "refuse":
            raise SymsegError("a clear cause")
        if item == "hang":
            time.sleep(600)
        if item == "crash":
            signal.signal(signal.SIGSEGV, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGSEGV)
        print("noise", flush=True)
        return item * 2

    return work


@pytest.fixture(params=[False, True], ids=["spawned", "forked"], autouse=True)
def start_method(request, monkeypatch):
    monkeypatch.setattr("symseg.core.workers.may_fork", lambda: request.param)


@pytest.mark.parametrize("workers", [1, 3])
def test_a_bad_item_costs_only_itself(workers):
    items = [1, "raise", 2, "crash", "crash", 3, "hang", "refuse", 4]
    pairs = list(map_isolated(moody(), items, workers, timeout=1, reuse=False))
    crash = Failure(f"crashed the interpreter ({signal.strsignal(signal.SIGSEGV)})")
    assert [item for item, _ in pairs] == items
    assert [result for _, result in pairs] == [
        *(2, Failure("KeyError: 'lost'"), 4, crash, crash, 6),
        *(Failure("timed out after 1 s"), Failure("a clear cause"), 8),
    ]


def test_a_bad_item_among_quick_ones_costs_only_itself():
    items = [*range(90), "crash", *range(20), "raise", *range(20)]
    answers = [answer for _, answer in map_isolated(moody(), items, reuse=False)]
    failed = [place for place, answer in enumerate(answers) if isinstance(answer, Failure)]
    assert failed == [90, 111] and answers[:90] + answers[91:111] == [
        2 * item for item in items[:90] + items[91:111]
    ]


def test_quick_items_take_each_step_together_and_a_bad_one_costs_only_itself():
    begun, double = [], moody()

    def work(item):
        begun.append(item)
        yield
        value = double(item)
        yield
        return value, begun[-1]

    items = [*range(200), "raise", "hang", *range(200, 240)]
    answers = [answer for _, answer in map_isolated(work, items, timeout=0.5, reuse=False)]
    failures, done = answers[200:202], answers[:200] + answers[202:]
    assert failures == [Failure("KeyError: 'lost'"), Failure("timed out after 0.5 s")]
    assert [value for value, _ in done] == list(range(0, 480, 2))
    assert any(value != 2 * latest for value, latest in done)


def test_the_time_limit_holds_for_all_the_steps_together():
    def work(_):
        for _ in range(3):
            yield time.sleep(0.2)

    assert list(map_isolated(work, [0], timeout=0.3)) == [(0, Failure("timed out after 0.3 s"))]


def test_each_item_has_the_whole_time_and_a_pause_is_not_counted():
    def work(paused):
        with not_counted():
            time.sleep(paused)
        time.sleep(0.2)

    assert [answer for _, answer in map_isolated(work, [0, 0.6, 0], timeout=0.5)] == [None] * 3


def test_an_item_is_not_blamed_for_what_an_earlier_one_broke():
    seen = []

    def fragile(item):
        seen.append(item)
        return os._exit(3) if len(seen) > 1 else item

    assert [result for _, result in map_isolated(fragile, "abc")] == list("abc")


def test_a_slow_item_holds_back_an_endless_input_and_closing_ends_the_workers():
    others = set(psutil.Process().children())
    source = itertools.count()
    results = map_isolated(lambda item: time.sleep(600 if item else 0.3), source, 2, reuse=False)
    assert next(results) == (0, None)
    assert next(source) < 100
    results.close()
    assert set(psutil.Process().children()) == others


def test_the_time_to_load_the_function_is_not_the_items():
    class SlowToLoad:
        def __reduce__(self):
            return (lambda: time.sleep(1.5) or abs), ()

    assert list(map_isolated(SlowToLoad(), [-1], timeout=1)) == [(-1, 1)]


def test_large_items_and_no_items():
    blobs = [bytes(2**21)] * 4
    assert [len(result) for _, result in map_isolated(moody(), blobs, 2)] == [2**22] * 4
    assert list(map_isolated(moody(), [])) == []


def test_a_worker_that_serves_a_later_call_follows_the_current_folder(tmp_path, monkeypatch):
    for folder in (tmp_path.parent, tmp_path):
        monkeypatch.chdir(folder)
        assert list(map_isolated(lambda _: os.getcwd(), [0])) == [(0, str(folder))]


def test_workers_end_when_their_parent_is_killed(request):
    script = (
        "import os, time; from symseg.core import workers;"
        f"workers.may_fork = lambda: {'forked' in request.node.name};"
        "answers = workers.map_isolated(lambda _: os.getpid(), range(999), 2);"
        "print(next(answers)[1], flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, stderr=-1) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The workers share this pipe, so it closes only when they have all gone.
        assert parent.communicate(timeout=60) == (b"", b"")
