"""A piece on other bar lines than its file's."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from symseg.piece import DEFAULT_TEMPO, EPSILON, Floats, Meter, Piece, Tempo

FLAT_QUARTERS_PER_SECOND = DEFAULT_TEMPO / 60
_FLAT_METER = Meter(0.0, 4, 4)


def on_flat_grid(piece: Piece) -> Piece:
    """It sounds the same, but at 120 in 4/4 throughout, so its grid tells nothing of its beats."""

    def flat(quarters: Floats) -> Floats:
        return FLAT_QUARTERS_PER_SECOND * piece.seconds_at(quarters)

    moved = _moved(piece, flat)
    return replace(
        moved,
        bar_starts=np.arange(0.0, moved.end - EPSILON, _FLAT_METER.bar_length),
        meters=(_FLAT_METER,),
        tempos=(Tempo(0.0, DEFAULT_TEMPO),),
    )


def _moved(piece: Piece, move: Callable[[Floats], Floats]) -> Piece:
    """The notes, the changes of program and the end, each at its new time."""

    def at(quarter: float) -> float:
        return float(move(np.array([quarter]))[0])

    onset = move(piece.onset)
    tracks = tuple(
        track._replace(programs=tuple(c._replace(quarter=at(c.quarter)) for c in track.programs))
        for track in piece.tracks
    )
    duration = move(piece.onset + piece.duration) - onset
    return replace(piece, onset=onset, duration=duration, end=at(piece.end), tracks=tracks)
