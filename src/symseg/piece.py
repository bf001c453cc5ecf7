"""The one form that music takes between the readers and the methods.

Times are quarter notes from the start of the file. A piece holds no phrase marks, markers,
lyrics or other text events, so no method can read the answer from it.
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import chain
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]

# Two times closer than this are the same time; it absorbs the rounding of tuplets.
EPSILON = 1e-6
DECIMALS = 9  # to which times are rounded, which takes the drift out of sums of triplets
DEFAULT_TEMPO = 120.0
DEFAULT_VELOCITY = 80


class Meter(NamedTuple):
    """A time signature or, as `Meter(quarter)`, the start of free meter: no beats to a bar."""

    quarter: float
    numerator: int = 0
    denominator: int = 4

    @property
    def is_free(self) -> bool:
        return not self.numerator

    @property
    def bar_length(self) -> float:
        return 4 * self.numerator / self.denominator

    @property
    def is_compound(self) -> bool:
        return self.numerator > 3 and self.numerator % 3 == 0

    @property
    def beat_length(self) -> float:
        """6/8 has two beats, and in free meter a beat is a quarter note."""
        return 4 / self.denominator * (3 if self.is_compound else 1)


class Key(NamedTuple):
    tonic: int  # pitch class, C = 0
    minor: bool


class Tempo(NamedTuple):
    quarter: float
    quarters_per_minute: float


class ProgramChange(NamedTuple):
    quarter: float
    program: int


class Track(NamedTuple):
    name: str = ""
    program: int = 0  # the one that plays most of its notes
    is_drum: bool = False
    # If there are several: each program with the onset of its first note, in order of time.
    programs: tuple[ProgramChange, ...] = ()


class Record:
    """A frozen dataclass that holds nothing but its fields."""

    def but(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, in a tenth of the time: a tune is copied a dozen times."""
        fields = self.__dict__ | changes
        if len(fields) > len(self.__dict__):
            raise TypeError(f"no field {', '.join(fields.keys() - self.__dict__)}")
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", fields)
        return copy


@dataclass(frozen=True, eq=False)
class Piece(Record):
    """Notes in order of onset, with ties merged and without rests or grace notes."""

    onset: Floats
    duration: Floats
    pitch: Ints
    velocity: Ints
    track: Ints  # index into `tracks`
    end: float  # includes a closing rest
    bar_starts: Floats  # from 0, so a pickup is a short first bar; empty without bar lines
    meters: tuple[Meter, ...] = ()  # the first is never free: before it, meter is free or unknown
    key: Key | None = None
    tempos: tuple[Tempo, ...] = ()
    tracks: tuple[Track, ...] = (Track(),)
    ticks_per_quarter: int = 480
    title: str = ""
    # The printed number of each bar; empty if the file numbers none.
    bar_numbers: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    # Only in a score that was unfolded: where its repeats and jumps begin a stretch of music.
    strain_starts: Floats = field(default_factory=lambda: np.empty(0))
    # Only in a melody that was played: how long each note was held, before that became a duration.
    held: Floats = field(default_factory=lambda: np.empty(0))
    # Only in what phrase methods hear, and in the same time. Beside a melody, the other notes.
    accompaniment: "Piece | None" = None
    # Where the notes above are only one of each chord that is struck, all the pitched notes.
    texture: "Piece | None" = None

    def __len__(self) -> int:
        return len(self.onset)

    @property
    def is_drum(self) -> NDArray[np.bool_]:
        """For each note, whether its track is a drum track."""
        return np.array([track.is_drum for track in self.tracks], bool)[self.track]

    @property
    def pitched_notes(self) -> Ints:
        """Those that last any time, and aren't drums."""
        return (~self.is_drum & (self.duration > EPSILON)).nonzero()[0]

    def only(self, notes: Ints) -> "Piece":
        """With these notes alone."""
        return self.but(
            onset=self.onset[notes],
            duration=self.duration[notes],
            pitch=self.pitch[notes],
            velocity=self.velocity[notes],
            track=self.track[notes],
        )

    def note_at(self, quarters: Floats) -> Ints:
        """The index of the first note that starts at or after each time."""
        return self.onset.searchsorted(quarters - EPSILON)

    def bar_at(self, quarters: Floats) -> Ints:
        """The index of the bar that holds each time; 0 throughout without bar lines."""
        return self.bar_starts[1:].searchsorted(quarters + EPSILON)

    def meter_at(self, quarter: float) -> Meter:
        begun = bisect_right(self.meters, (quarter + EPSILON, inf))
        return self.meters[begun - 1] if begun else Meter(0.0)

    def seconds_at(self, quarters: Floats) -> Floats:
        last = self.tempos[-1] if self.tempos else Tempo(0.0, DEFAULT_TEMPO)
        if not last.quarter:
            return quarters * 60 / last.quarters_per_minute
        numbers = np.fromiter(chain((0.0, DEFAULT_TEMPO), *self.tempos), float)
        starts, speeds = numbers[::2], numbers[1::2]
        elapsed = np.concatenate(([0.0], ((starts[1:] - starts[:-1]) * 60 / speeds[:-1]).cumsum()))
        current = starts.searchsorted(quarters, side="right") - 1
        return np.asarray(elapsed[current] + (quarters - starts[current]) * 60 / speeds[current])

    def by_program(self) -> "Piece":
        """With a track for each program that a part plays, in order of their numbers."""
        if not any(part.programs for part in self.tracks):
            return self
        track = np.empty_like(self.track)
        tracks: list[Track] = []
        for index, part in enumerate(self.tracks):
            starts, programs = np.array(part.programs or [(0, part.program)]).T
            used, sound = np.unique(programs, return_inverse=True)
            own = self.track == index
            track[own] = len(tracks) + sound[np.searchsorted(starts[1:], self.onset[own] + EPSILON)]
            tracks += [Track(part.name, int(program), part.is_drum) for program in used]
        return self.but(track=track, tracks=tuple(tracks))

    @property
    def rest_before(self) -> Floats:
        """For a melody, the silence before each note; 0 for the first."""
        gaps = np.append(0.0, self.onset[1:] - (self.onset + self.duration)[:-1])
        return np.where(gaps > EPSILON, gaps, 0.0)[: len(self)]

    @property
    def pickup(self) -> float:
        """The length of an incomplete first bar, or 0."""
        if not self.meters or len(self.bar_starts) < 2:
            return 0.0
        first_bar = float(self.bar_starts[1])
        return first_bar if first_bar < self.meters[0].bar_length - EPSILON else 0.0
