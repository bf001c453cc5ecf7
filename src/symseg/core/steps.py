"""Work that pauses between its steps, so that a worker can take each step for many items in a row.

A step's code and data then stay in the processor's caches, which saves a seventh of a tune's time.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from functools import update_wrapper
from typing import Generic, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

Steps = Generator[None, None, Answer]  # a bare `yield` ends a step, and `return` gives the answer


def finished(steps: Steps[Answer]) -> Answer:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        answer: Answer = end.value
        return answer


class Stepwise(ABC, Generic[Item, Answer]):
    """A function that can also be taken step by step."""

    @abstractmethod
    def steps(self, item: Item, /) -> Steps[Answer]: ...

    def __call__(self, item: Item, /) -> Answer:
        return finished(self.steps(item))


class _Decorated(Stepwise[Item, Answer]):
    def __init__(self, steps: Callable[[Item], Steps[Answer]]) -> None:
        self._steps = steps
        update_wrapper(self, steps)

    def steps(self, item: Item, /) -> Steps[Answer]:
        return self._steps(item)

    def __reduce__(self) -> str:
        """It is pickled by its name, as a function is."""
        return self._steps.__qualname__


def in_steps(steps: Callable[[Item], Steps[Answer]]) -> Stepwise[Item, Answer]:
    """Makes a plain function of one that pauses, which stays at hand as its `steps`."""
    return _Decorated(steps)


def steps_of(function: Callable[[Item], Answer], item: Item) -> Steps[Answer]:
    """A plain function takes one step."""
    if isinstance(function, Stepwise):
        answer: Answer = yield from function.steps(item)
        return answer
    return function(item)
