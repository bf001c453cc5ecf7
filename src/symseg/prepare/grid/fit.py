"""Quick measures of how well a file's own grid fits its notes. They need no network."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from symseg.piece import EPSILON, Floats, Piece

LOOSE_CLICK = 0.06  # quarter notes by which a player may be ahead of the click, or behind it
_STEPS = 48  # to a quarter note
_DIVISIONS = np.array([2, 3, 4, 6])[:, None]
_WAVES = np.cos(2 * np.pi * _DIVISIONS * np.arange(_STEPS) / _STEPS)
_BASS_DRUMS = (35, 36)
_LONGEST_BAR = 255  # sixteenth notes


class EvenBars(NamedTuple):
    contrast: float
    length: float
    first_line: float


def on_grid(piece: Piece) -> float:
    """1 if every note starts on one division of the quarter note, and near 0 without a click."""
    since_line = piece.onset - piece.bar_starts[piece.bar_at(piece.onset)]
    counts = np.bincount(np.rint(since_line * _STEPS).astype(np.int64) % _STEPS, minlength=_STEPS)
    return float((_WAVES @ counts).max() / len(piece))


def line_contrast(piece: Piece, lines: Floats) -> float:
    """The weight of the long and low notes on these bar lines, over that at any other place."""
    bar = np.maximum(np.searchsorted(lines, piece.onset + 1 / 8) - 1, 0)
    place = np.clip(np.rint(4 * (piece.onset - lines[bar])), 0, _LONGEST_BAR).astype(np.int64)
    on_lines, *elsewhere = np.bincount(place, _weights(piece), minlength=2)
    return float(on_lines / (max(elsewhere) + EPSILON))


def is_on_time(piece: Piece) -> bool:
    """Whether the notes near the bar lines are, on the whole, neither early nor late."""
    late = piece.onset - piece.bar_starts[piece.bar_at(piece.onset + 1 / 8)]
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


def _weights(piece: Piece) -> Floats:
    is_drum = piece.is_drum
    middle = piece.pitch[~is_drum].sum() / max(np.count_nonzero(~is_drum), 1)
    weights = np.minimum(piece.duration, 4) * np.clip(1 + (middle - piece.pitch) / 24, 0.5, 2)
    return np.where(is_drum, 0.5 * np.isin(piece.pitch, _BASS_DRUMS), weights)
