"""The size and shape of a network, which its model file records."""

from itertools import pairwise
from typing import NamedTuple

# Far beyond our own designs. They bound the memory that a model file can ask for.
_MOST_UNITS, _MOST_STEPS = 2048, 40
_MOST_GROUPS = 32


class Stack(NamedTuple):
    """A row of residual blocks."""

    width: int
    hidden: int
    message: int  # what is sent along each relation; with 0, a block hears only its neighbours
    reaches: tuple[int, ...]  # how far each block's neighbours are


class Design(NamedTuple):
    """A network hears a row of units, which are a melody's notes or a texture's beats.

    A small scout hears every unit, and finds the few on which a phrase could start. These cut the
    units into groups, which a larger judge hears. Without a scout, each unit is a group.
    """

    scout: Stack | None
    judge: Stack
    # Lengths in units. Others blend their neighbours' scores, so that rare ones get smooth scores.
    knots: tuple[int, ...]
    heard_whole: int = 512  # more units than this are heard in windows
    window_steps: int = 8  # of about 48 units, which one window decides
    usual_phrase: int = 0  # the units by which granularity measures length; 0 is the piece's mean

    @property
    def longest(self) -> int:
        """The most units in a phrase."""
        return self.knots[-1]

    @property
    def most_groups(self) -> int:
        """In a phrase."""
        return _MOST_GROUPS if self.scout else self.longest

    @property
    def is_sound(self) -> bool:
        counts = [self.heard_whole, self.window_steps, *self.knots, self.usual_phrase + 1]
        for stack in filter(None, (self.scout, self.judge)):
            counts += [stack.width, stack.hidden, stack.message + 1]
            counts += [len(stack.reaches), *stack.reaches]
        return (
            all(isinstance(count, int) and 0 < count <= _MOST_UNITS for count in counts)
            and not (self.scout and self.scout.message)
            and self.window_steps <= _MOST_STEPS
            and len(self.knots) > 1
            and all(short < long for short, long in pairwise(self.knots))
        )


_NOTE_KNOTS = (1, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 48)
_BEAT_KNOTS = (1, 2, 4, 6, 8, 12, 16, 20, 24, 32, 48, 64, 96, 160)

FORMAT_1 = Design(None, Stack(48, 96, 12, (1, 2, 4, 8, 1, 3, 1)), _NOTE_KNOTS, 256, 1, 8)
# For the few steps of a run that trains on one corpus.
SMALL = Design(Stack(32, 48, 0, (1, 2)), Stack(48, 96, 12, (1, 2, 3, 1)), (*_NOTE_KNOTS, 80, 160))
LINE = Design(Stack(48, 64, 0, (1, 2, 1)), Stack(64, 128, 12, (1, 2, 4, 3, 1)), SMALL.knots)
# A scout cost it a point on validation.
TEXTURE = Design(None, Stack(64, 128, 16, (1, 2, 4, 8, 16, 3, 6, 1)), _BEAT_KNOTS)
