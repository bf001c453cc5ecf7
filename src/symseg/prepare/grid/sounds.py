"""Notes in seconds, with nothing of the file's grid."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Floats, Ints, Piece

CRASHES = (49, 52, 55, 57)  # the cymbals that mark a start
# General MIDI's keys by drum: bass drum, snare or clap, hi-hat, crash, ride, and all the others.
KITS = ((35, 36), (37, 38, 39, 40), (42, 44, 46), CRASHES, (51, 53, 59))
DRUM_KIND = np.array(
    [next((k for k, keys in enumerate(KITS) if key in keys), len(KITS)) for key in range(128)]
)


class Sounds(NamedTuple):
    """In order of onset."""

    onset: Floats
    duration: Floats
    pitch: Ints
    velocity: Ints
    is_drum: NDArray[np.bool_]
    track: Ints

    @classmethod
    def of(cls, piece: Piece) -> "Sounds":
        onset = piece.seconds_at(piece.onset)
        duration = piece.seconds_at(piece.onset + piece.duration) - onset
        return cls(onset, duration, piece.pitch, piece.velocity, piece.is_drum, piece.track)

    def taken(self, notes: Ints) -> "Sounds":
        return Sounds._make(column[notes] for column in self)

    @property
    def force(self) -> Floats:
        """How much louder each note is than the others."""
        return np.asarray((self.velocity - self.velocity.sum() / max(len(self.onset), 1)) / 20)
