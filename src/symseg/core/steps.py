"""Work that pauses between its steps, so that a worker can take each step for many items in a row.

A step's code and data then stay in the processor's caches, which saves a tenth of a tune's time.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator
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
