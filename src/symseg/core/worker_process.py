"""One process that applies a function to the items that it is sent.

It is not started by `multiprocessing`, which refuses inside a pool or a DataLoader, and which
would run the user's own script again on Windows and macOS.
"""

import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import IO, Any, NamedTuple, NoReturn

from symseg.core import time_limit
from symseg.core.errors import SymsegError
from symseg.core.short_lived import claim_process, spare_from_collection
from symseg.core.steps import Steps

# The work is spread over processes, and library threads would only compete with them.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Quick items travel together, as many as take this long, since each trip costs a tenth of a tune.
BATCH_SECONDS = 0.2
_FIRST_STEPS_SECONDS = 0.1  # of the items that take their steps together
_START = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
from {__name__} import main
main()
"""


@dataclass(frozen=True)
class Failure:
    reason: str


class Assignment(NamedTuple):
    """What holds for all the items of one call."""

    pickled_function: bytes
    timeout: float | None
    folder: str
    import_path: list[str]


class WorkerLost(Exception):
    """The process ended without an answer."""


class _Fork:
    """A copy of this process, with the members of `Popen` that a worker needs."""

    def __init__(self) -> None:
        (requests, self.stdin), (self.stdout, replies) = _pipe(), _pipe()
        self.returncode: int | None = None
        spare_from_collection()  # or the copy would duplicate each page that it looks through
        self.pid = os.fork()
        if not self.pid:
            try:
                # With the parent's ends closed here, the worker sees its parent die.
                self.stdin.close()
                self.stdout.close()
                _serve(requests, replies)
            finally:
                os._exit(1)
        requests.close()
        replies.close()

    def kill(self) -> None:
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def may_fork() -> bool:
    """A fork saves a worker's imports, but other threads and CUDA don't survive it."""
    multiprocessing = sys.modules.get("multiprocessing")  # if it isn't loaded, nothing was chosen
    return (
        sys.platform == "linux"
        and hasattr(os, "fork")
        and (not multiprocessing or multiprocessing.get_start_method(True) in (None, "fork"))
        and "torch" not in sys.modules
        and os.path.isdir("/proc/self/task")
        and len(os.listdir("/proc/self/task")) == 1
    )


class Worker:
    def __init__(self, forked: bool = False) -> None:
        self.is_forked = forked
        self.is_fresh = True
        self._assignment: Assignment | None = None
        self._process: Any = _Fork() if forked else _new_interpreter()

    def ask(self, assignment: Assignment, items: list[Any]) -> list[Any]:
        """Each item's result or `Failure`. Raises `WorkerLost` if the process dies."""
        request = pickle.dumps((None if assignment is self._assignment else assignment, items))
        self._assignment, began = assignment, time.monotonic()
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            replies = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            code, limit = self._process.wait(), assignment.timeout
            if limit and code == time_limit.EXIT_STATUS and time.monotonic() - began >= limit:
                self.is_fresh = True  # a second try would only wait as long again
                raise WorkerLost(f"timed out after {limit:g} s") from None
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise WorkerLost(f"crashed the interpreter ({cause})") from None
        self.is_fresh = False
        return list(map(pickle.loads, replies))

    def kill(self) -> None:
        """Makes an `ask` in another thread give up."""
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()
        with suppress(OSError):  # it flushes what the process never read
            self._process.stdin.close()


def _new_interpreter() -> Any:
    import subprocess

    return subprocess.Popen(
        [sys.executable, "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD,
    )


def main() -> NoReturn:
    claim_process()
    _serve(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))


def _serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a method prints must not get among the replies or the results.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # the parent is gone
        while True:
            new_assignment, items = pickle.load(requests)
            if new_assignment:
                job = _Job(new_assignment)
            answers = job.replies(items)
            time_limit.allow(None)
            os.chdir(os.sep)  # Windows can't remove a folder that a waiting worker is in
            pickle.dump(answers, replies)
            replies.flush()
    os._exit(0)


class _Job:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._function: Callable[[Any], Any] | None = None

    def replies(self, items: list[Any]) -> list[bytes]:
        try:
            os.chdir(self._assignment.folder)
            if self._function is None:  # loading is not the items' time
                sys.path[:] = self._assignment.import_path
                self._function = pickle.loads(self._assignment.pickled_function)
        except Exception as error:
            return [_failure(error)] * len(items)
        replies = [b""] * len(items)
        waiting = deque(_work(self._function, item, replies, n) for n, item in enumerate(items))
        while waiting:
            # If a group overruns the limit, the process ends, and each item is sent again alone.
            time_limit.allow(self._assignment.timeout)
            for _ in zip_longest(*_begun(waiting)):  # each round takes one step of each
                pass
        return replies


def _begun(waiting: deque[Steps[None]]) -> list[Steps[None]]:
    """A group that has taken its first steps. A slow step closes it, which bounds the memory."""
    group: list[Steps[None]] = []
    closing = time.monotonic() + _FIRST_STEPS_SECONDS
    while waiting and time.monotonic() < closing:
        group.append(waiting.popleft())
        next(group[-1], None)
    return group


def _work(
    function: Callable[[Any], Any], item: Any, replies: list[bytes], place: int
) -> Steps[None]:
    try:
        answer = function(item)
        if isinstance(answer, Generator):
            answer = yield from answer
        replies[place] = pickle.dumps(answer)
    except Exception as error:
        replies[place] = _failure(error)


def _failure(error: Exception) -> bytes:
    is_foreseen = isinstance(error, SymsegError)
    return pickle.dumps(Failure(str(error) if is_foreseen else f"{type(error).__name__}: {error}"))
