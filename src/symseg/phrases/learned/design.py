"""The size and shape of a network, which its model file records."""

from itertools import pairwise
from typing import NamedTuple

# Far beyond our own designs. They bound the memory that a model file can ask for.
_MOST_UNITS, _MOST_STEPS = 2048, 40


class Design(NamedTuple):
    """A network hears a row of units, which are a melody's notes or a texture's beats."""

    width: int
    hidden: int
    message: int  # what a unit sends along each relation
    reaches: tuple[int, ...]  # how far each block's neighbours are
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
    def is_sound(self) -> bool:
        sizes = (self.width, self.hidden, self.message, self.heard_whole, self.window_steps)
        counts = (*sizes, *self.reaches, *self.knots, self.usual_phrase + 1)
        return (
            all(isinstance(count, int) and 0 < count <= _MOST_UNITS for count in counts)
            and self.window_steps <= _MOST_STEPS
            and len(self.knots) > 1
            and all(short < long for short, long in pairwise(self.knots))
        )


_NOTE_KNOTS = (1, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 48)
_BEAT_KNOTS = (1, 2, 4, 6, 8, 12, 16, 20, 24, 32, 48, 64, 96, 160)

FORMAT_1 = Design(48, 96, 12, (1, 2, 4, 8, 1, 3, 1), _NOTE_KNOTS, 256, 1, 8)
# For the few steps of a run that trains on one corpus.
SMALL = Design(48, 96, 12, FORMAT_1.reaches, (*_NOTE_KNOTS, 80, 160))
LINE = Design(80, 160, 16, (1, 2, 4, 8, 1, 3, 1, 2), SMALL.knots)
TEXTURE = Design(64, 128, 16, (1, 2, 4, 8, 16, 3, 6, 1), _BEAT_KNOTS)
