"""Map a function over many items, so that a bad item costs only itself.

Workers are forked, so they start in milliseconds and inherit the function, which may be a
closure over a loaded model. Only items and results are pickled.
"""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from symseg.core.errors import SymsegError

DEFAULT_TIMEOUT = 120.0
# How far the others may run ahead of a slow item, for each worker. This bounds the memory.
_LOOKAHEAD = 32

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    reason: str


def map_isolated(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int = 1,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Iterator[tuple[Item, Result | Failure]]:
    """Yield each item with its result, in order and as soon as it is known.

    An item that raises, crashes the interpreter or takes more than `timeout` seconds yields a
    `Failure`. `items` is read lazily.
    """
    if workers < 1:
        raise SymsegError(f"the number of workers must be at least 1, not {workers}")
    pool = _Pool(function, workers, timeout)
    upcoming = enumerate(items)
    started: dict[int, Item] = {}
    finished: dict[int, Any] = {}
    try:
        ahead = next(upcoming, None)
        while ahead or started:
            while ahead and pool.has_room() and len(started) < _LOOKAHEAD * workers:
                pool.submit(*ahead)
                started[ahead[0]] = ahead[1]
                ahead = next(upcoming, None)
            while started and (oldest := next(iter(started))) in finished:
                yield started.pop(oldest), finished.pop(oldest)
            finished.update(pool.collect())
    finally:
        pool.close()


class _Worker:
    def __init__(
        self, function: Callable[[Any], Any], timeout: float | None, others: Sequence["_Worker"]
    ) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, far_end = context.Pipe()
        inherited = [worker.pipe for worker in (self, *others)]
        self.process = context.Process(
            target=_serve, args=(function, timeout, far_end, inherited), daemon=True
        )
        self.process.start()
        far_end.close()
        self.is_fresh = True

    def stop(self) -> int:
        """End the process and return its exit code."""
        self.process.kill()
        self.process.join()
        self.pipe.close()
        return self.process.exitcode or 0


class _Pool:
    def __init__(self, function: Callable[[Any], Any], size: int, timeout: float | None) -> None:
        self._function = function
        self._size = size
        self._timeout = timeout
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, tuple[int, Any]] = {}

    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def submit(self, index: int, item: Any, fresh: bool = False) -> None:
        if self._idle and not fresh:
            worker = self._idle.pop()
        else:
            worker = _Worker(self._function, self._timeout, [*self._idle, *self._busy])
        self._busy[worker] = (index, item)
        with suppress(ConnectionError):  # `collect` finds that the worker has died
            worker.pipe.send(item)

    def collect(self) -> Iterator[tuple[int, Any]]:
        """Wait until a busy worker answers or dies."""
        ready = wait([worker.pipe for worker in self._busy]) if self._busy else []
        for worker in [worker for worker in self._busy if worker.pipe in ready]:
            index, item = self._busy.pop(worker)
            try:
                result = worker.pipe.recv()
            except (EOFError, OSError):
                worker.process.join(1)
                code = worker.stop()
                if code == -signal.SIGALRM:
                    yield index, Failure(f"timed out after {self._timeout:g} s")
                elif worker.is_fresh:
                    cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
                    yield index, Failure(f"crashed the interpreter ({cause})")
                else:  # an earlier item may have corrupted the process
                    self.submit(index, item, fresh=True)
            else:
                worker.is_fresh = False
                self._idle.append(worker)
                yield index, result

    def close(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()


def _serve(
    function: Callable[[Any], Any],
    timeout: float | None,
    pipe: Connection,
    inherited: Iterable[Connection],
) -> None:
    # With the parent's ends closed here, a worker sees its parent die, and ends too.
    for connection in inherited:
        connection.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The default action ends the process even inside compiled code, where no handler would run.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    with suppress(EOFError, ConnectionError):
        while True:
            item = pipe.recv()
            signal.setitimer(signal.ITIMER_REAL, timeout or 0)
            result = _attempt(function, item)
            signal.setitimer(signal.ITIMER_REAL, 0)
            pipe.send(result)


def _attempt(function: Callable[[Any], Any], item: Any) -> Any:
    try:
        return function(item)
    except SymsegError as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}")
