"""Let the tracker settle a doubtful grid. Whatever of the file's grid is right is kept."""

import numpy as np

from symseg.piece import EPSILON, Floats, Meter, Piece
from symseg.prepare.grid.evidence import count_beats
from symseg.prepare.grid.fit import LOOSE_CLICK, on_grid
from symseg.prepare.grid.laying import BEAT_SIGNATURES, TRACKED_GRID, bars_of, lay_bars, move_bars
from symseg.prepare.grid.pulse import written_beats
from symseg.prepare.grid.retiming import quarters_at
from symseg.prepare.grid.sounds import Sounds
from symseg.prepare.grid.tracker import Tracking
from symseg.prepare.view import View

_NEAR = 0.1  # quarter notes
_STEADY_SHARE = 0.85  # of the tracked beats, which must lie on one even grid
_QUANTIZED = 0.75
_FILE_LINES_HEARD = 0.4  # as a share of the file's lines or of the tracked ones
_PLAUSIBLE, _BETTER, _CLEARLY_BETTER = -1.0, 1.5, 3.0  # in mean log odds of a downbeat


def heard_bars(view: View, has_click: bool, has_signature: bool, is_bare: bool) -> View:
    """`is_bare` says that hardly a note falls on the file's lines, so they earn no trust."""
    piece = view.piece
    sounds = Sounds.of(piece)
    is_trusted = has_click and not is_bare
    if is_trusted and has_signature and _own_lines_odds(piece, sounds) > _PLAUSIBLE:
        return view
    tracking = Tracking(sounds, has_click)
    seconds = tracking.beats()
    beats = quarters_at(piece, seconds)
    if len(beats) < 2:
        return view
    steady = _steady_beats(beats)
    if steady is None:
        downbeats = tracking.downbeats_among(seconds)
        if is_trusted and (
            on_grid(piece) >= _QUANTIZED or _agrees(piece.bar_starts, beats[downbeats])
        ):
            return view
        return lay_bars(view, beats, downbeats, TRACKED_GRID)

    unit, beats = steady
    downbeats = tracking.downbeats_among(piece.seconds_at(beats))
    early = (beats[0] + 1 / 8) % 0.25 - 1 / 8
    if abs(early) > LOOSE_CLICK:
        return lay_bars(view, beats, downbeats, TRACKED_GRID)
    lines, meters = bars_of(round(beats[0] - early, 6), unit, downbeats, piece.end)
    usual = float(np.median(np.diff(lines))) if len(lines) > 1 else 0.0
    own = piece.meter_at(piece.end / 2) if piece.meters else Meter(0.0, 4, 4)
    if piece.meters and not has_signature:
        return move_bars(view, lines, meters)

    def odds(quarters: Floats) -> float:
        return tracking.mean_downbeat_odds(
            piece.seconds_at(quarters[_among_notes(piece, quarters)])
        )

    # The signature stands, but a pickup may hide.
    if has_signature and usual / own.bar_length in (0.5, 1, 2):
        places, counts = np.unique(lines % min(usual, own.bar_length), return_counts=True)
        shifts = np.arange(places[counts.argmax()], own.bar_length, usual)
        lines, meters = max((piece.bar_starts + shift for shift in shifts), key=odds), piece.meters
    is_better = odds(lines) - odds(piece.bar_starts) > (
        _CLEARLY_BETTER if has_signature and not is_bare else _BETTER
    )
    return move_bars(view, lines, meters) if is_better else view


def _own_lines_odds(piece: Piece, sounds: Sounds) -> float:
    """What the counter makes of the file's own beats. It is ten times as quick as the tracker."""
    quarters, numbers = written_beats(piece)
    heard = _among_notes(piece, quarters)
    is_line = numbers[heard] == 1
    if np.count_nonzero(is_line) < 2:
        return -np.inf
    return float(count_beats(sounds, piece.seconds_at(quarters[heard])).odds[is_line].mean())


def _steady_beats(beats: Floats) -> tuple[float, Floats] | None:
    """If the beats keep to the file's tempo, their length and their exact times."""
    period = np.median(np.diff(beats))
    unit = min(BEAT_SIGNATURES, key=lambda unit: abs(unit - period))
    start = np.angle(np.exp(2j * np.pi * beats / unit).mean()) / (2 * np.pi) * unit
    errors = (beats - start + unit / 2) % unit - unit / 2
    if np.mean(np.abs(errors) < _NEAR) < _STEADY_SHARE:
        return None
    start += np.median(errors)
    first, last = np.ceil((beats[0] - start - _NEAR) / unit), (beats[-1] - start + _NEAR) // unit
    return (unit, start + unit * np.arange(first, last + 1)) if last > first else None


def _agrees(own: Floats, tracked: Floats) -> bool:
    first, end = np.searchsorted(own, [tracked - _NEAR, tracked + _NEAR])
    return bool(np.count_nonzero(end > first) >= _FILE_LINES_HEARD * min(len(own), len(tracked)))


def _among_notes(piece: Piece, quarters: Floats) -> slice:
    first, end = np.searchsorted(quarters, [piece.onset[0] - EPSILON, piece.onset[-1] + EPSILON])
    return slice(first, end)
