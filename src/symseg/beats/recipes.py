"""How the two networks are trained."""

from collections.abc import Callable
from typing import NamedTuple

from numpy.random import Generator

from symseg.beats.examples import BeatExample
from symseg.beats.lessons import BeatLesson, counter_lesson, tracker_lesson
from symseg.prepare.grid.counter import COUNTER
from symseg.prepare.grid.frames import TRACKER
from symseg.prepare.grid.network import NetworkShape


class BeatRecipe(NamedTuple):
    shape: NetworkShape
    lesson: Callable[[BeatExample, Generator], BeatLesson]
    loss_weights: tuple[float, ...]  # one for each head
    shares: dict[str, int]  # of each corpus
    by_work: bool  # whether a performance is drawn less often, the more there are of its work
    steps: int
    batch: int
    rate: float = 3e-3
    dropout: float = 0.1


RECIPES = {
    "tracker": BeatRecipe(
        TRACKER,
        tracker_lesson,
        loss_weights=(4.0, 6.0, 0.25, 0.25, 0.25, 0.35),
        shares={"asap": 30, "classical": 28, "slms": 24, "pop909": 13, "essen_kern": 5},
        by_work=False,
        steps=10_000,
        batch=96,
    ),
    "counter": BeatRecipe(
        COUNTER,
        counter_lesson,
        loss_weights=(2.0, 0.25, 0.35),
        shares={"asap": 22, "classical": 30, "slms": 18, "pop909": 26, "essen_kern": 4},
        by_work=True,
        steps=5_000,
        batch=32,
    ),
}
