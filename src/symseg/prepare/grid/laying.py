"""Lay bars over a piece. It sounds the same, and its beats fall on whole quarter notes."""

from dataclasses import replace

import numpy as np

from symseg.core.limits import MAX_BARS, check_limit
from symseg.piece import DECIMALS, EPSILON, Floats, Ints, Meter, Piece, Tempo
from symseg.prepare.grid.pulse import written_beats
from symseg.prepare.grid.retiming import along, retimed
from symseg.prepare.time_map import TimeMap
from symseg.prepare.view import View

MOVED_GRID, TRACKED_GRID, GIVEN_GRID = "moved", "tracked", "given"
_SIXTEENTH = 0.25
_NO_LEAD_IN = 0.06  # of a beat
_USUAL_BEATS = 4
# For each length of a beat in quarter notes, a signature of one such beat.
BEAT_SIGNATURES = {0.5: (1, 8), 1.0: (1, 4), 1.5: (3, 8), 2.0: (1, 2), 3.0: (3, 4)}


def move_bars(view: View, lines: Floats, meters: tuple[Meter, ...]) -> View:
    """Other bar lines over the file's own beats."""
    inner = lines[(lines > EPSILON) & (lines < view.piece.end - EPSILON)].round(DECIMALS)
    piece = replace(view.piece, bar_starts=np.append(0.0, inner), meters=meters)
    return view.with_grid(piece, TimeMap.shift(0.0), MOVED_GRID)


def lay_bars(view: View, beats: Floats, downbeats: Ints, grid: str) -> View:
    """`beats` are two or more rising times in the view's quarter notes, and `downbeats` indices."""
    piece = view.piece
    unit = 1.5 if _in_thirds(piece.onset, beats) else 1.0
    lead = beats[0] / (beats[1] - beats[0])
    steps = np.arange(len(beats), dtype=np.float64) * unit
    if lead < _NO_LEAD_IN:
        own, source = steps, np.append(0.0, beats[1:])
        first = 0.0
    else:  # what comes before the first beat is as long as a signature can say
        first = max(round(lead * unit / _SIXTEENTH), 1) * _SIXTEENTH
        own, source = np.append(0.0, first + steps), np.append(0.0, beats)
    laid = retimed(piece, lambda quarters: along(quarters, source, own).round(DECIMALS))
    lines, meters = bars_of(first, unit, downbeats, laid.end)
    barred = move_bars(View.whole(laid), lines, meters).piece
    time = TimeMap.through(own, source)
    return view.with_grid(replace(barred, tempos=_tempos(piece, time)), time, grid)


def beats_of(view: View) -> tuple[Floats, Ints]:
    """The quarter notes and numbers of its beats."""
    return written_beats(view.piece, laid_beat(view))


def laid_beat(view: View) -> float | None:
    """The length of every tracked or given beat, since a bar of six such isn't two of three."""
    if view.grid not in (TRACKED_GRID, GIVEN_GRID):
        return None
    return 1.5 if view.barred.piece.meters[0].denominator == 8 else 1.0


def bars_of(
    first: float, unit: float, downbeats: Ints, end: float
) -> tuple[Floats, tuple[Meter, ...]]:
    """The bars of evenly spaced beats. The outer ones go on to time 0 and to the end."""
    if len(downbeats) < 2:
        downbeats = downbeats.sum() + np.array([0, _USUAL_BEATS])
    counts, lines = np.diff(downbeats), first + unit * downbeats
    before, after = unit * counts[[0, -1]]
    check_limit(len(lines) + lines[0] / before + (end - lines[-1]) / after, MAX_BARS, "bars")
    starts, (beat, denominator) = np.append(0.0, lines[1:-1]), BEAT_SIGNATURES[unit]
    meter_at = {
        max(float(starts[bar]), 0.0): (beat * int(counts[bar]), denominator)
        for bar in np.flatnonzero(np.diff(counts, prepend=0))
    }
    earlier, later = np.arange(lines[0], 0, -before)[:0:-1], np.arange(lines[-1], end, after)[1:]
    meters = tuple(Meter(start, *signature) for start, signature in meter_at.items())
    return np.concatenate([earlier, lines, later]), meters


def _in_thirds(onset: Floats, beats: Floats) -> bool:
    """Whether the beats divide as in 6/8. Swing has its last third too, but not the middle one."""
    phase = along(onset, beats, np.arange(len(beats), dtype=np.float64)) % 1
    third, half, last_third, *fourths = (
        np.count_nonzero(np.abs(phase - place) < 0.04)
        for place in (1 / 3, 1 / 2, 2 / 3, 0.25, 0.75)
    )
    return bool(third > max(1.5 * max(fourths), 0.7 * half, 0.2 * last_third) and last_third > half)


def _tempos(piece: Piece, time: TimeMap) -> tuple[Tempo, ...]:
    """A tempo for each stretch of the map, and wherever the piece's own changes."""
    changes = time.from_source(np.array([tempo.quarter for tempo in piece.tempos]))
    starts = np.unique(np.append(time.starts, changes).round(6))
    edges = np.append(starts, starts[-1] + 1)
    speeds = (60 * np.diff(edges) / np.diff(piece.seconds_at(time.to_source(edges)))).round(6)
    is_new = np.diff(speeds, prepend=0) != 0
    return tuple(map(Tempo, starts[is_new].tolist(), speeds[is_new].tolist()))
