"""What a method sees of a piece, with the map to and from the file's notes and times."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from symseg.core.choices import LINE, TEXTURE
from symseg.formats.lyrics import Lyrics
from symseg.piece import Floats, Ints, Piece, Record
from symseg.prepare.time_map import TimeMap

FILE_GRID = "file"
_HAND_TIMING = 0.06  # quarter notes by which a played note may come before its mark
_ROUNDING = 1e-3
_SAME_TIME = TimeMap.shift(0.0)


class Turn(NamedTuple):
    """A passage in which another track has the melody, by its first and last note in the file."""

    track: int
    first: int
    last: int


@dataclass(frozen=True, eq=False)
class View(Record):
    """Methods, labels and writers all cross between the two pieces through this map.

    Views stack: each but the whole file is derived from another.
    """

    piece: Piece  # what the method sees
    file: Piece  # what the reader gave
    base_notes: Ints  # for each note of `piece`, its index in the base's
    played: bool = False  # the file's notes may be off the grid
    base: "View | None" = None
    time: TimeMap = _SAME_TIME  # to the base's
    grid: str = FILE_GRID  # in a word, whose bars are reported
    track: int | None = None  # of a melody, whose boundaries stand on its notes
    choice: str | None = None  # in words, which notes were taken; None if there were no others
    turns: tuple[Turn, ...] = ()  # where the melody leaves its `track`
    lyrics: Lyrics = tuple  # in the file's time; they help to find the melody

    @classmethod
    def whole(cls, piece: Piece, played: bool = False, lyrics: Lyrics = tuple) -> "View":
        return cls(piece, piece, np.arange(len(piece)), played, lyrics=lyrics)

    def derive(self, piece: Piece, notes: Ints, time: TimeMap, **changes: Any) -> "View":
        """A view on top of this one. `notes` and `time` lead from `piece` to this view's."""
        return self.but(piece=piece, base_notes=notes, base=self, time=time, **changes)

    def with_grid(self, piece: Piece, time: TimeMap, grid: str) -> "View":
        """The same notes in the same order, under the bars that are reported from now on."""
        return self.derive(piece, np.arange(len(piece)), time, grid=grid)

    @property
    def notes(self) -> Ints:
        """For each note of `piece`, its index in `file`."""
        return self.base_notes if self.base is None else self.base.notes[self.base_notes]

    @property
    def is_melody(self) -> bool:
        return self.track is not None

    @property
    def style(self) -> str | None:
        """Whose phrases are sought. A texture is a melody too, with one note of each chord."""
        if not self.is_melody:
            return None
        return LINE if self.piece.texture is None else TEXTURE

    @property
    def members(self) -> Ints:
        """The file's notes that its segments hold: as `notes`, but all of a texture's."""
        if self.base is None or self.style != TEXTURE:
            return self.notes
        return self.base.notes[self.base.piece.pitched_notes]

    @property
    def barred(self) -> "View":
        """The view whose bars and beats are reported: the file, or a grid laid over it."""
        return self if self.base is None or self.base.grid != self.grid else self.base.barred

    @property
    def struck(self) -> Floats:
        """The time in the file at which each note is struck."""
        return self.file.onset[self.notes]

    @property
    def end(self) -> float:
        """In the file."""
        if not self.is_melody:
            return self.file.end
        if self.piece.texture is None:
            last = self.notes[-1]
            return float(self.file.onset[last] + self.file.duration[last])
        return float((self.file.onset + self.file.duration)[self.members].max())

    def to_barred(self, quarters: Floats) -> Floats:
        """The same times among the reported bars: these give a played note its bar and beat."""
        if self.base is None or self.barred is self:
            return quarters
        return self.base.to_barred(self.time.to_source(quarters))

    def grid_to_file(self, quarters: Floats) -> Floats:
        """By the time maps alone, wherever the notes are struck."""
        if self.base is None:
            return quarters
        return self.base.grid_to_file(self.time.to_source(quarters))

    def grid_from_file(self, quarters: Floats) -> Floats:
        if self.base is None:
            return quarters
        return self.time.from_source(self.base.grid_from_file(quarters))

    def to_file(self, quarters: Floats) -> Floats:
        """A melody's boundary lies where its next note is struck."""
        if not self.is_melody:
            return self.grid_to_file(quarters)
        return np.concatenate((self.struck, [self.end]))[self.piece.note_at(quarters)]

    def from_file(self, quarters: Floats) -> Floats:
        """What is heard more than once maps to its first time."""
        if not self.is_melody:
            return self.grid_from_file(quarters)
        return np.concatenate((self.piece.onset, [self.piece.end]))[self.notes_from(quarters)]

    def notes_from(self, quarters: Floats) -> Ints:
        """The first note at or after each time in the file. If played, it may be a little early."""
        struck = self.struck
        order = struck.argsort(kind="stable")  # of notes at one time, the first that is heard leads
        struck, earliest = struck[order], quarters - _ROUNDING
        if self.played:
            around = np.concatenate(([-np.inf], struck, [np.inf]))
            later = struck.searchsorted(earliest)
            before, after = around[later], around[later + 1]
            is_early = quarters - before < np.minimum(after - quarters, _HAND_TIMING)
            earliest = np.where(is_early, before, earliest)
        return np.concatenate((order, [len(order)]))[struck.searchsorted(earliest)]
