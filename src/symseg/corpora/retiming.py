"""A piece on other bar lines than its file's."""

from dataclasses import replace

import numpy as np

from symseg.corpora.entry import Entry
from symseg.piece import DEFAULT_TEMPO, EPSILON, Floats, Meter, Piece, Tempo
from symseg.prepare.grid.pulse import Pulse
from symseg.prepare.grid.retiming import along, retimed

FLAT_QUARTERS_PER_SECOND = DEFAULT_TEMPO / 60
_FLAT_METER = Meter(0.0, 4, 4)


def on_flat_grid(piece: Piece) -> Piece:
    """It sounds the same, but at 120 in 4/4 throughout, so its grid tells nothing of its beats."""

    def flat(quarters: Floats) -> Floats:
        return FLAT_QUARTERS_PER_SECOND * piece.seconds_at(quarters)

    return _barred(retimed(piece, flat), _FLAT_METER, (Tempo(0.0, DEFAULT_TEMPO),))


def on_beats(piece: Piece, seconds: Floats, quarters: Floats, meter: Meter) -> Piece:
    """The beats at these seconds move to these quarter notes, and the piece sounds the same."""

    def move(times: Floats) -> Floats:
        ticks = piece.ticks_per_quarter * along(piece.seconds_at(times), seconds, quarters)
        return np.maximum(ticks.round(), 0) / piece.ticks_per_quarter

    moved = retimed(piece, move)
    speeds = (60 * np.diff(quarters) / np.diff(seconds)).round(2)
    changes = np.flatnonzero(np.diff(speeds, prepend=0))
    starts = np.append(0.0, np.maximum(quarters[changes[1:]], 0))
    speed_at = dict(zip(starts.tolist(), speeds[changes].tolist(), strict=True))
    return _barred(moved, meter, tuple(map(Tempo._make, speed_at.items())))


def annotated_pulse(entry: Entry) -> Pulse:
    """The reference of a corpus of beats."""
    assert entry.reference is not None
    assert entry.reference_labels is not None
    numbers = np.array(entry.reference_labels[1:], np.int64)
    return Pulse(entry.piece.seconds_at(entry.reference), numbers)


def _barred(piece: Piece, meter: Meter, tempos: tuple[Tempo, ...]) -> Piece:
    bar_starts = np.arange(0.0, piece.end - EPSILON, meter.bar_length)
    return replace(piece, bar_starts=bar_starts, meters=(meter,), tempos=tempos)
