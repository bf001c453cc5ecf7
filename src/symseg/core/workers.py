"""Map a function over many items in other processes, so that a bad item costs only itself."""

import atexit
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

import cloudpickle

from symseg.core.errors import SymsegError
from symseg.core.worker_process import Assignment, Failure, Worker, WorkerLost, may_fork

__all__ = ["DEFAULT_TIMEOUT", "Failure", "close_spare", "map_isolated"]

DEFAULT_TIMEOUT = 120.0
# How far the others may run ahead of a slow item, for each worker. This bounds the memory.
_LOOKAHEAD = 32

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# A new interpreter takes half a second to start, so one waits here for the next call. The key is
# the process id, since a copy of this process must not share its worker.
_spare: dict[int, Worker] = {}


def map_isolated(
    function: Callable[[Item], Answer],
    items: Iterable[Item],
    workers: int = 1,
    timeout: float | None = DEFAULT_TIMEOUT,
    reuse: bool = True,
) -> Generator[tuple[Item, Answer | Failure], None, None]:
    """Yield each item with its answer, in order and as soon as it is known.

    An item that raises, crashes the interpreter or takes more than `timeout` seconds yields a
    `Failure`. `items` is read lazily. The function may be a closure, and is copied to the workers.
    Without `reuse`, no worker serves another call, where it would keep the modules that it loaded.
    """
    if workers < 1:
        raise SymsegError(f"the number of workers must be at least 1, not {workers}")
    upcoming = iter(items)
    first = list(islice(upcoming, workers))
    if not first:
        return
    pool = _Pool(Assignment(cloudpickle.dumps(function), timeout, os.getcwd(), [*sys.path]))
    started: deque[tuple[Item, Future[Answer | Failure]]] = deque()
    threads = ThreadPoolExecutor(len(first))  # each only waits for one process
    try:
        pool.start(len(first), reuse)
        for item in chain(first, upcoming):
            started.append((item, threads.submit(pool.answer, item)))
            while started and (started[0][1].done() or len(started) >= _LOOKAHEAD * workers):
                yield started[0][0], started.popleft()[1].result()
        while started:
            yield started[0][0], started.popleft()[1].result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.interrupt()
        threads.shutdown()
        pool.close(reuse)


class _Pool:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._is_open = True
        self._lock = threading.Lock()

    def start(self, size: int, reuse: bool) -> None:
        forked = may_fork()
        if reuse and (spare := _spare.pop(os.getpid(), None)):
            self._idle.append(spare)
        while len(self._idle) < size:
            self._idle.insert(0, Worker(forked))

    def answer(self, item: Any, fresh: bool = False) -> Any:
        with self._lock:
            if not self._is_open:
                return None
            worker = self._idle.pop() if self._idle and not fresh else Worker()
            self._busy.add(worker)
        try:
            answer = worker.ask(self._assignment, item)
        except WorkerLost as lost:
            with self._lock:
                self._busy.remove(worker)
            worker.close()
            # An earlier item may have corrupted the process.
            return Failure(str(lost)) if worker.is_fresh else self.answer(item, fresh=True)
        with self._lock:
            if self._is_open:
                self._busy.remove(worker)
                self._idle.append(worker)
        return answer

    def interrupt(self) -> None:
        with self._lock:
            self._is_open = False
            for worker in self._busy:
                worker.kill()

    def close(self, reuse: bool) -> None:
        for worker in self._busy:
            worker.close()
        for worker in self._idle:
            may_stay = reuse and not worker.is_forked
            if not may_stay or _spare.setdefault(os.getpid(), worker) is not worker:
                worker.close()


@atexit.register
def close_spare() -> None:
    if spare := _spare.pop(os.getpid(), None):
        spare.close()
