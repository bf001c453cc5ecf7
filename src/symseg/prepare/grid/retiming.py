"""From one time axis to another."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from symseg.piece import Floats, Piece


def along(values: Floats, known: Floats, wanted: Floats) -> Floats:
    """Interpolate, and go on beyond either end at its own pace."""
    step = np.clip(np.searchsorted(known, values) - 1, 0, len(known) - 2)
    pace = np.diff(wanted)[step] / np.diff(known)[step]
    return np.asarray(wanted[step] + (values - known[step]) * pace)


def quarters_at(piece: Piece, seconds: Floats) -> Floats:
    """The inverse of `Piece.seconds_at`."""
    changes = np.unique([0.0, *(tempo.quarter for tempo in piece.tempos)])
    changes = np.append(changes, changes[-1] + 1)
    return along(seconds, piece.seconds_at(changes), changes)


def retimed(piece: Piece, move: Callable[[Floats], Floats]) -> Piece:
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
