"""The words of a song, syllable by syllable. They stay in the reading, and never reach a piece."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Syllable(NamedTuple):
    quarter: float
    text: str  # without the spaces and hyphens that join it to its neighbours
    starts_word: bool = True
    track: int | None = None  # None in MIDI, whose lyrics belong to no part
    verse: int = 1
    starts_line: bool = False  # on a karaoke screen


# Only phrases need the words, so a reader leaves them to be worked out when they are asked for.
Lyrics = Callable[[], Sequence[Syllable]]


class Deferred:
    """Works lyrics out at most once. Unlike a cached function, it can go to another process."""

    def __init__(self, work: Lyrics) -> None:
        self._work = work
        self._syllables: Sequence[Syllable] | None = None

    def __call__(self) -> Sequence[Syllable]:
        if self._syllables is None:
            self._syllables, self._work = self._work(), tuple
        return self._syllables
