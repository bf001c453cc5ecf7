"""What a method sees of a piece, with the map to and from the file's notes and times."""

from dataclasses import dataclass

import numpy as np

from symseg.piece import Floats, Ints, Piece

_HAND_TIMING = 0.06  # quarter notes by which a played note may come before its mark
_ROUNDING = 1e-3


@dataclass(frozen=True, eq=False)
class View:
    """Methods, labels and writers all cross between the two pieces through this map."""

    piece: Piece  # what the method sees
    file: Piece  # what the reader gave
    notes: Ints  # for each note of `piece`, its index in `file`
    played: bool = False  # the file's notes may be off the grid
    start: float = 0.0  # the time in the file that is 0 here
    track: int | None = None  # of a melody, whose boundaries stand on its notes
    choice: str | None = None  # in words, which notes were taken; None if there were no others

    @classmethod
    def whole(cls, piece: Piece, played: bool = False) -> "View":
        return cls(piece, piece, np.arange(len(piece)), played)

    @property
    def is_melody(self) -> bool:
        return self.track is not None

    @property
    def struck(self) -> Floats:
        """The time in the file at which each note is struck."""
        return self.file.onset[self.notes]

    @property
    def end(self) -> float:
        """In the file."""
        last = self.notes[-1]
        melody_end = float(self.file.onset[last] + self.file.duration[last])
        return melody_end if self.is_melody else self.file.end

    def written(self, quarters: Floats) -> Floats:
        """The same times in the file, but on its grid: these give a played note its bar."""
        return quarters + self.start

    def to_file(self, quarters: Floats) -> Floats:
        """A melody's boundary lies where its next note is struck."""
        if not self.is_melody:
            return self.written(quarters)
        return np.append(self.struck, self.end)[self.piece.note_at(quarters)]

    def from_file(self, quarters: Floats) -> Floats:
        if not self.is_melody:
            return quarters - self.start
        return np.append(self.piece.onset, self.piece.end)[self.notes_from(quarters)]

    def notes_from(self, quarters: Floats) -> Ints:
        """The first note at or after each time in the file. If played, it may be a little early."""
        struck = self.struck
        notes = np.searchsorted(struck, quarters - _ROUNDING)
        early_by = np.where(notes > 0, quarters - struck[notes - 1], np.inf)
        late_by = np.where(notes < len(struck), struck[notes % len(struck)] - quarters, np.inf)
        is_early = early_by < np.minimum(late_by, _HAND_TIMING)
        return np.asarray(notes - (self.played & is_early))
