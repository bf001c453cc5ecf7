"""Map a function over many items in other processes, so that a bad item costs only itself."""

import atexit
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

import cloudpickle

from symseg.core.errors import SymsegError
from symseg.core.steps import Steps
from symseg.core.worker_process import (
    BATCH_SECONDS,
    Assignment,
    Failure,
    Worker,
    WorkerLost,
    may_fork,
)

__all__ = ["DEFAULT_TIMEOUT", "Failure", "close_spare", "map_isolated"]

DEFAULT_TIMEOUT = 120.0
# How far the others may run ahead of a slow item, for each worker. This bounds the memory.
_LOOKAHEAD = 32
_LARGEST_BATCH = 64

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# A new interpreter takes half a second to start, so one waits here for the next call. The key is
# the process id, since a copy of this process must not share its worker.
_spare: dict[int, Worker] = {}


def map_isolated(
    function: Callable[[Item], Steps[Answer] | Answer],
    items: Iterable[Item],
    workers: int = 1,
    timeout: float | None = DEFAULT_TIMEOUT,
    reuse: bool = True,
) -> Generator[tuple[Item, Answer | Failure], None, None]:
    """Yield each item with its answer, in order and about as soon as it is known.

    An item that raises, crashes the interpreter or takes more than `timeout` seconds yields a
    `Failure`; the quick items that were sent with a fatal one are tried again, and it is too.
    `items` is read lazily. The function may be a closure, and is copied to the workers.
    If it gives `Steps`, the answer is theirs, and quick items take each step together.
    Without `reuse`, no worker serves another call, where it would keep the modules that it loaded.
    """
    if workers < 1:
        raise SymsegError(f"the number of workers must be at least 1, not {workers}")
    upcoming = iter(items)
    first = list(islice(upcoming, workers))
    if not first:
        return
    pool = _Pool(Assignment(cloudpickle.dumps(function), timeout, os.getcwd(), [*sys.path]))
    started: deque[tuple[list[Item], Future[list[Answer | Failure]]]] = deque()
    threads = ThreadPoolExecutor(len(first))  # each only waits for one process
    try:
        pool.start(len(first), reuse)
        upcoming, ahead = chain(first, upcoming), 0
        while batch := list(islice(upcoming, pool.batch_size)):
            started.append((batch, threads.submit(pool.answers, batch)))
            ahead += len(batch)
            most_ahead = max(_LOOKAHEAD, 2 * pool.batch_size) * workers
            while started and (started[0][1].done() or ahead > most_ahead):
                batch, answers = started.popleft()
                ahead -= len(batch)
                yield from zip(batch, answers.result(), strict=True)
        for batch, answers in started:
            yield from zip(batch, answers.result(), strict=True)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.interrupt()
        threads.shutdown()
        pool.close(reuse)


class _Pool:
    def __init__(self, assignment: Assignment) -> None:
        self.batch_size = 1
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

    def answers(self, items: list[Any], fresh: bool = False) -> list[Any]:
        if not (worker := self._take(fresh)):
            return []
        began = time.perf_counter()
        try:
            answers = worker.ask(self._assignment, items)
        except WorkerLost as lost:
            with self._lock:
                self._busy.remove(worker)
            worker.close()
            if len(items) > 1:  # any of them may be to blame
                return [answer for item in items for answer in self.answers([item])]
            # An earlier item may have corrupted the process.
            return [Failure(str(lost))] if worker.is_fresh else self.answers(items, fresh=True)
        self._give_back(worker)
        each = max(time.perf_counter() - began, 1e-6) / len(items)
        self.batch_size = min(max(int(BATCH_SECONDS / each), 1), _LARGEST_BATCH)
        return answers

    def _take(self, fresh: bool) -> Worker | None:
        with self._lock:
            if not self._is_open:
                return None
            worker = self._idle.pop() if self._idle and not fresh else Worker()
            self._busy.add(worker)
            return worker

    def _give_back(self, worker: Worker) -> None:
        with self._lock:
            if self._is_open:
                self._busy.remove(worker)
                self._idle.append(worker)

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
