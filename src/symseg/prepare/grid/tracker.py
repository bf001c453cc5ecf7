"""Beats, downbeats and the meter from the notes alone."""

from dataclasses import dataclass

import numpy as np

from symseg.core.limits import MAX_TRACKED_SECONDS, check_limit
from symseg.piece import Floats, Piece
from symseg.prepare.grid.decoding import COSTS, Costs
from symseg.prepare.grid.evidence import count_beats
from symseg.prepare.grid.numbering import Numbering
from symseg.prepare.grid.passage import HeardPassage
from symseg.prepare.grid.pulse import Pulse, on_chords
from symseg.prepare.grid.retiming import quarters_at
from symseg.prepare.grid.sounds import Sounds
from symseg.prepare.grid.steadiness import carried_on, find_tick

_EXCERPT = 16.0  # seconds
_EXCERPT_PLACES = (0.3, 0.7)  # as shares of the notes
_CLEAR_BARS = 1.0  # the mean log odds of their downbeats
_SHORT_PIECE = 60.0  # seconds, below which excerpts would save little


@dataclass(frozen=True, eq=False)
class Tracking:
    """What the tracker has heard of some notes: all of them, or enough to tell their even beats."""

    sounds: Sounds
    passages: tuple[HeardPassage, ...]
    even_beats: Floats | None = None

    def beats(self, costs: Costs = COSTS) -> Floats:
        """In seconds."""
        return self.passages[0].beats(costs) if self.even_beats is None else self.even_beats

    def numbering(self, beats: Floats) -> Numbering:
        """Where the counter is in doubt of the bars, the tracker hears more than excerpts."""
        counted = count_beats(self.sounds, beats)
        numbering = Numbering(beats, counted, self.passages)
        if self.even_beats is None or numbering.counters_odds() > _CLEAR_BARS:
            return numbering
        return Numbering(beats, counted, (HeardPassage(self.sounds),))

    def pulse(self) -> Pulse:
        beats = self.beats()
        if len(beats) < 2:
            return Pulse(beats, np.ones(len(beats), np.int64))
        return Pulse(beats, self.numbering(beats).numbers())


def track(piece: Piece) -> Tracking:
    return track_quickly(piece) or track_throughout(Sounds.of(piece))


def track_quickly(piece: Piece, has_click: bool = False) -> Tracking | None:
    """Where the tempo never changes, two excerpts tell the beat. None for any other long piece."""
    seconds = _checked_span(piece.seconds_at(piece.onset[[0, -1]]))
    if seconds < _SHORT_PIECE:
        return track_throughout(Sounds.of(piece), has_click)
    if (tick := find_tick(piece.onset, seconds)) is None:
        return None
    sounds = Sounds.of(piece)
    passages = tuple(HeardPassage(_excerpt(sounds, place)) for place in _EXCERPT_PLACES)
    excerpts = [quarters_at(piece, passage.beats(COSTS)) for passage in passages]
    beats = carried_on(excerpts, tick, piece.onset)
    if beats is None:
        return None
    return Tracking(sounds, passages, on_chords(piece.seconds_at(beats), sounds.onset))


def track_throughout(sounds: Sounds, has_click: bool = False) -> Tracking:
    """With a click or drums, one hearing is enough."""
    _checked_span(sounds.onset)
    thoroughly = not (has_click or sounds.is_drum.any())
    return Tracking(sounds, (HeardPassage(sounds, thoroughly),))


def _checked_span(onset: Floats) -> float:
    seconds = float(onset[-1] - onset[0])
    check_limit(seconds, MAX_TRACKED_SECONDS, "seconds to track")
    return seconds


def _excerpt(sounds: Sounds, place: float) -> Sounds:
    middle = sounds.onset[int(place * len(sounds.onset))]
    span = np.searchsorted(sounds.onset, [middle - _EXCERPT / 2, middle + _EXCERPT / 2])
    return sounds.taken(np.arange(*span))
