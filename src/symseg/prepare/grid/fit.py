"""Quick measures of how well a file's own grid fits its notes. They need no network."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.grid.sounds import KITS

LOOSE_CLICK = 0.06  # quarter notes by which a player may be ahead of the click, or behind it
_STEPS = 48  # to a quarter note
_DIVISIONS = np.array([2, 3, 4, 6])[:, None]
_WAVES = np.cos(2 * np.pi * _DIVISIONS * np.arange(_STEPS) / _STEPS)
_BASS_DRUMS = KITS[0]
_LONGEST_BAR = 255  # sixteenth notes


class EvenBars(NamedTuple):
    contrast: float
    length: float
    first_line: float


def on_grid(piece: Piece) -> float:
    """1 if every note starts on one division of the quarter note, and near 0 without a click."""
    steps = _steps(_since_line(piece.onset, piece.bar_starts, EPSILON))
    return float((_WAVES @ np.bincount(steps, minlength=_STEPS)).max() / len(piece))


def division_waves(beats: Floats) -> Floats:
    """A row for each way to divide a beat: 1 for a time that is on it, and -1 half way between."""
    return np.asarray(_WAVES[:, _steps(beats)])


def line_contrast(piece: Piece, lines: Floats) -> float:
    """The weight of the long and low notes on these bar lines, over that at any other place."""
    place = np.rint(4 * _since_line(piece.onset, lines, 1 / 8)).clip(0, _LONGEST_BAR)
    totals = np.bincount(place.astype(np.int64), _weights(piece), minlength=2)
    return float(totals[0] / (totals[1:].max() + EPSILON))


def is_on_time(piece: Piece) -> bool:
    """Whether the notes near the bar lines are, on the whole, neither early nor late."""
    late = _since_line(piece.onset, piece.bar_starts, 1 / 8 + EPSILON)
    near = late[late < 1 / 8]
    return len(near) > 0 and bool(abs(np.median(near)) <= LOOSE_CLICK)


def clearest_bars(piece: Piece, lengths: Iterable[float]) -> EvenBars:
    """Of all even bars with one of these lengths, those whose lines have the most contrast."""
    sixteenth, weights = np.rint(4 * piece.onset).astype(np.int64), _weights(piece)

    def best(length: float) -> EvenBars:
        totals = np.bincount(sixteenth % max(round(4 * length), 1), weights, minlength=2)
        second, first = np.sort(totals)[-2:]
        return EvenBars(float(first / (second + EPSILON)), length, int(totals.argmax()) / 4)

    return max(map(best, lengths))


def _since_line(onset: Floats, lines: Floats, early: float) -> Floats:
    """A note that is less than `early` before a line belongs to it."""
    edges = np.searchsorted(onset, lines - early, side="right")
    edges[0] = 0
    return onset - np.repeat(lines, np.append(edges[1:], len(onset)) - edges)


def _steps(beats: Floats) -> Ints:
    steps = np.rint(beats * _STEPS).astype(np.int64)
    return np.asarray(steps - steps // _STEPS * _STEPS)  # which is far quicker than `%`


def _weights(piece: Piece) -> Floats:
    is_drum, pitch = piece.is_drum, piece.pitch
    middle = int(pitch @ ~is_drum) / max(len(piece) - int(np.count_nonzero(is_drum)), 1)
    weights = np.minimum(piece.duration, 4) * (1 + (middle - pitch) / 24).clip(0.5, 2)
    is_bass_drum = (pitch == _BASS_DRUMS[0]) | (pitch == _BASS_DRUMS[1])
    return np.asarray(weights * ~is_drum + 0.5 * (is_drum & is_bass_drum))
