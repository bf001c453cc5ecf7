"""Beats with their numbers in the bar."""

from typing import NamedTuple

import numpy as np

from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.segmentation import Segmentation

MOST_BEATS = 7  # in a tracked bar
_CHORD_SPREAD = 0.05  # seconds on either side of a beat


class Pulse(NamedTuple):
    seconds: Floats
    numbers: Ints  # 1 on a downbeat

    @property
    def downbeats(self) -> Floats:
        return self.seconds.compress(self.numbers == 1)


def on_chords(beats: Floats, onset: Floats) -> Floats:
    """A beat with notes around it moves to the middle one."""
    room = np.minimum(np.diff(beats, prepend=-np.inf), np.diff(beats, append=np.inf))
    spread = np.minimum(_CHORD_SPREAD, room / 3)
    first, end = np.searchsorted(onset, [beats - spread, beats + spread])
    return np.where(end > first, onset[(first + end - 1) // 2], beats)


def written_beats(piece: Piece, step: float | None = None) -> tuple[Floats, Ints]:
    """The quarter notes and numbers of the beats that a piece's own bars and meters imply.

    `step` is the length of every beat, where that is known.
    """
    lines = piece.bar_starts if len(piece.bar_starts) else np.zeros(1)
    steps = np.array([step or piece.meter_at(line).beat_length for line in lines.tolist()])
    counts = np.ceil((np.diff(lines, append=piece.end) - EPSILON) / steps).astype(np.int64)
    counts = np.maximum(counts, 0)
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    quarters = np.repeat(lines, counts) + within * np.repeat(steps, counts)
    numbers = within + 1
    if piece.pickup:  # it is the end of a bar
        first = np.arange((piece.meters[0].bar_length - EPSILON) // steps[0] + 1) * steps[0]
        first -= piece.meters[0].bar_length - piece.pickup
        kept = np.flatnonzero(first > -EPSILON)
        quarters = np.append(np.maximum(first[kept], 0), quarters[counts[0] :])
        numbers = np.append(kept + 1, numbers[counts[0] :])
    return quarters, numbers


def as_segmentation(quarters: Floats, numbers: Ints) -> Segmentation:
    """A label is a beat's number. The first segment has none unless time 0 is a beat."""
    is_inner = quarters > EPSILON
    opening = [*map(str, numbers[~is_inner].tolist()), ""][0]
    return Segmentation(quarters[is_inner], labels=(opening, *map(str, numbers[is_inner].tolist())))
