"""Let the tracker settle a doubtful grid. Whatever of the file's grid is right is kept."""

from typing import NamedTuple

import numpy as np

from symseg.piece import EPSILON, Floats, Piece
from symseg.prepare.grid.counter import COUNTER
from symseg.prepare.grid.evidence import count_beats
from symseg.prepare.grid.fit import LOOSE_CLICK, on_grid
from symseg.prepare.grid.laying import BEAT_SIGNATURES, TRACKED_GRID, bars_of, lay_bars, move_bars
from symseg.prepare.grid.pulse import written_beats
from symseg.prepare.grid.retiming import quarters_at
from symseg.prepare.grid.sounds import Sounds
from symseg.prepare.grid.steadiness import even_beats, even_start
from symseg.prepare.grid.tracker import Tracking, track_quickly, track_throughout
from symseg.prepare.view import View

_NEAR = 0.1  # quarter notes
_QUANTIZED = 0.75
_FILE_LINES_HEARD = 0.4  # as a share of the file's lines or of the tracked ones
_PLAUSIBLE, _BETTER, _CLEARLY_BETTER = -1.0, 2.0, 4.0  # in mean log odds of a downbeat


class Standing(NamedTuple):
    """What the quick measures say of a file's grid."""

    has_click: bool  # the notes fall on divisions of its quarter note
    has_bars: bool  # of more than one beat, if only those of 4/4 by default
    has_signature: bool  # that states them
    is_bare: bool  # hardly a note falls on their lines


def heard_bars(view: View, standing: Standing) -> View:
    piece = view.piece
    is_trusted = standing.has_click and standing.has_bars and not standing.is_bare
    if is_trusted and standing.has_signature and _own_lines_odds(piece) > _PLAUSIBLE:
        return view
    is_sequenced = is_trusted and on_grid(piece) >= _QUANTIZED  # so only even beats can be better
    if (tracking := track_quickly(piece, standing.has_click)) is None:
        if is_sequenced:
            return view
        tracking = track_throughout(Sounds.of(piece), standing.has_click)
    beats = quarters_at(piece, tracking.beats())
    steady = _steady_beats(beats) if len(beats) > 1 else None
    if steady is not None:
        return _with_steady_beats(view, standing, tracking, *steady)
    if is_sequenced or len(beats) < 2:
        return view
    downbeats = tracking.numbering(piece.seconds_at(beats)).downbeats()
    if is_trusted and _agrees(piece.bar_starts, beats[downbeats]):
        return view
    return lay_bars(view, beats, downbeats, TRACKED_GRID)


def _with_steady_beats(
    view: View, standing: Standing, tracking: Tracking, unit: float, beats: Floats
) -> View:
    """The beats keep to the file's tempo, so its grid may need no more than other bar lines."""
    piece = view.piece
    numbering = tracking.numbering(piece.seconds_at(beats))
    early = (beats[0] + 1 / 8) % 0.25 - 1 / 8
    if abs(early) > LOOSE_CLICK:
        return lay_bars(view, beats, numbering.downbeats(), TRACKED_GRID)
    lines, meters = bars_of(round(beats[0] - early, 6), unit, numbering.downbeats(), piece.end)
    if piece.meters and not standing.has_signature:
        return move_bars(view, lines, meters)

    def odds(quarters: Floats) -> float:
        return numbering.mean_odds(piece.seconds_at(quarters[_among_notes(piece, quarters)]))

    usual, own = float(np.median(np.diff(lines))), piece.meter_at(piece.end / 2).bar_length
    if standing.has_signature and own in (usual / 2, usual, 2 * usual):  # but a pickup may hide
        places, counts = np.unique(lines % min(usual, own), return_counts=True)
        shifts = np.arange(places[counts.argmax()], own, usual)
        lines, meters = max((piece.bar_starts + shift for shift in shifts), key=odds), piece.meters
    needed = _CLEARLY_BETTER if standing.has_signature and not standing.is_bare else _BETTER
    is_better = odds(lines) - odds(piece.bar_starts) > needed
    return move_bars(view, lines, meters) if is_better else view


def _own_lines_odds(piece: Piece) -> float:
    """What the counter makes of the file's own beats, in the middle of the piece."""
    quarters, numbers = written_beats(piece)
    among = _among_notes(piece, quarters)
    quarters, numbers = quarters[among], numbers[among]
    first = max((len(quarters) - COUNTER.window) // 2, 0)
    heard = slice(first, first + COUNTER.window)
    quarters, is_line = quarters[heard], numbers[heard] == 1
    if np.count_nonzero(is_line) < 2:
        return -np.inf
    notes = np.arange(*piece.note_at(quarters[[0, -1]] + [-1, 1]))
    count = count_beats(Sounds.of(piece.only(notes)), piece.seconds_at(quarters))
    return float(count.odds[is_line].mean())


def _steady_beats(beats: Floats) -> tuple[float, Floats] | None:
    """If the beats keep to the file's tempo, their length and their exact times."""
    period = np.median(np.diff(beats))
    unit = min(BEAT_SIGNATURES, key=lambda unit: abs(unit - period))
    if (start := even_start(beats, unit, _NEAR)) is None:
        return None
    even = even_beats(start, unit, beats[0] - _NEAR, beats[-1] + _NEAR)
    return (unit, even) if len(even) > 1 else None


def _agrees(own: Floats, tracked: Floats) -> bool:
    first, end = np.searchsorted(own, [tracked - _NEAR, tracked + _NEAR])
    return bool(np.count_nonzero(end > first) >= _FILE_LINES_HEARD * min(len(own), len(tracked)))


def _among_notes(piece: Piece, quarters: Floats) -> slice:
    first, end = np.searchsorted(quarters, [piece.onset[0] - EPSILON, piece.onset[-1] + EPSILON])
    return slice(first, end)
