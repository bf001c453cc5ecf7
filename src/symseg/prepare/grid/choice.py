"""Decide whether a MIDI file's bar lines fit its notes, and find true ones if they don't."""

import numpy as np

from symseg.core.errors import SymsegError
from symseg.formats.labels.beat_files import GivenBeats
from symseg.piece import DECIMALS, EPSILON, Floats, Meter, Piece
from symseg.prepare.grid.fit import clearest_bars, is_on_time, line_contrast, on_grid
from symseg.prepare.grid.laying import GIVEN_GRID, lay_bars, move_bars
from symseg.prepare.grid.retiming import quarters_at
from symseg.prepare.melody.pickup import find_pickup
from symseg.prepare.melody.skyline import skyline
from symseg.prepare.melody.timing import snap_onsets, written_durations
from symseg.prepare.view import View

_FEWEST_ONSETS, _FEWEST_SECONDS = 16, 6.0  # below which the notes can't overrule the file
_FEWEST_LOOSE_BARS = 24
_WITH_CLICK = 0.4
_BARE_LINES, _TIED_LINES, _CLEAR_LINES, _BEYOND_DOUBT = 0.15, 0.8, 1.25, 2.5  # in contrast
_SIGNATURES = {2.5: (5, 8), 3.5: (7, 8), 3.0: (3, 4), 4.0: (4, 4), 5.0: (5, 4), 7.0: (7, 4)}


def with_true_bars(view: View) -> View:
    """The view itself, if the file's grid fits. Only doubtful files are heard by the network."""
    piece = view.piece
    if not len(piece.bar_starts):  # a transcription in free meter
        return view
    has_click, has_bars = on_grid(piece) >= _WITH_CLICK, _has_bars(piece)
    has_signature = bool(piece.meters) and has_bars
    if has_click and has_signature:
        is_lone = _is_lone_melody(piece)
        if is_lone or len(piece.meters) > 1:
            return _with_pickup(view, is_lone)
    contrast = line_contrast(piece, piece.bar_starts) if has_bars else 0.0
    # Loose or swung playing may miss every division, and still keep to the bars.
    is_kept_to = contrast >= _BEYOND_DOUBT and len(piece.bar_starts) >= _FEWEST_LOOSE_BARS
    fits = contrast >= _CLEAR_LINES if has_click else is_kept_to and is_on_time(piece)
    if fits or _is_too_short(piece):
        return view
    if has_click:
        own = piece.meters[0] if has_signature else Meter(0.0, 4, 4)
        # A signature is kept if any pickup makes it fit.
        rivals = [clearest_bars(piece, lengths) for lengths in ([own.bar_length], _SIGNATURES)]
        for clarity, length, first in rivals:
            is_other_level = own.bar_length / length in (0.5, 2)
            if clarity >= _BEYOND_DOUBT and first % 0.5 == 0 and not is_other_level:
                meter = own if length == own.bar_length else Meter(0.0, *_SIGNATURES[length])
                return move_bars(view, np.arange(first, piece.end, length), (meter,))
        if has_signature and contrast >= _TIED_LINES and max(rivals).contrast < _CLEAR_LINES:
            return view
    from symseg.prepare.grid.doubt import Standing, heard_bars

    is_bare = has_bars and contrast < _BARE_LINES
    return heard_bars(view, Standing(has_click, has_bars, has_signature, is_bare))


def with_given_beats(view: View, given: GivenBeats) -> View:
    piece, (seconds, downbeats) = view.piece, given
    if not view.played:
        raise SymsegError("a score has its own bars; beats can be given only for MIDI")
    first, last = piece.seconds_at(piece.onset[[0, -1]])
    if np.count_nonzero((seconds > first - 1) & (seconds < last + 1)) < 2:
        raise SymsegError("the given beats miss its notes; they should be in seconds")
    if not len(downbeats):
        from symseg.prepare.grid.sounds import Sounds
        from symseg.prepare.grid.tracker import track_throughout

        downbeats = track_throughout(Sounds.of(piece)).numbering(seconds).downbeats()
    return lay_bars(view, quarters_at(piece, seconds), downbeats, GIVEN_GRID)


def _is_too_short(piece: Piece) -> bool:
    first, last = piece.seconds_at(piece.onset[[0, -1]])
    return bool(last - first < _FEWEST_SECONDS or len(np.unique(piece.onset)) < _FEWEST_ONSETS)


def _has_bars(piece: Piece) -> bool:
    """Some recorders write 1/4 throughout, which says nothing of the bars."""
    return piece.meter_at(piece.end / 2).numerator != 1 or len(piece.meters) > 2


def _is_lone_melody(piece: Piece) -> bool:
    track = int(piece.track[0])
    if np.any(piece.track != track) or piece.tracks[track].is_drum:
        return False
    return len(skyline(piece, track)) == len(piece)


def _with_pickup(view: View, is_lone: bool) -> View:
    """Many programs export the first note at time 0, even where it is an upbeat."""
    piece = view.piece
    lines, first = piece.bar_starts, piece.meters[0]
    if piece.onset[0] >= 1 / 8:
        return view
    if len(piece.meters) == 1:
        onset = snap_onsets(piece.onset)
        shift = find_pickup(onset, written_durations(onset, piece.duration), piece.pitch, first)
        moved: Floats = lines + shift
    else:  # a change of meter falls on a true bar line, so count back from it
        change = piece.meters[1].quarter
        shift = (change + EPSILON) % first.bar_length - EPSILON
        moved = np.unique((lines + shift * (lines < change - EPSILON)).round(DECIMALS))
    if shift < EPSILON or not (
        is_lone or line_contrast(piece, moved) > line_contrast(piece, lines)
    ):
        return view
    return move_bars(view, moved, piece.meters)
