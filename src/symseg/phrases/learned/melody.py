"""A melody as the learned methods hear it: free of key, leading silence and resolution."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from symseg.piece import EPSILON, Floats, Ints, Piece

TICKS_PER_QUARTER = 96
SAME_TIME = 0.03  # bars
_SHORTEST_REST = 0.2 * TICKS_PER_QUARTER
_BAR_MULTIPLES = np.array([2, 3, 4, 6, 8, 12, 16])


@dataclass(frozen=True, eq=False)
class HeardMelody:
    pitch: Ints  # semitones above the last note
    gap: Ints  # ticks to the next onset; for the last note, its duration
    rest: Ints  # the part of that gap that is silent
    bars: Floats  # each onset and then the end, in bars; whole numbers are bar lines
    beats: int  # the numerator of the meter, or 0
    has_bar_lines: bool  # if not, `bars` is estimated from the rhythm

    def __len__(self) -> int:
        return len(self.pitch)

    @cached_property
    def log_gap(self) -> Floats:
        """Gaps in octaves of duration above the song's average."""
        logs = np.log2(self.gap)
        return np.asarray(logs - logs.sum() / len(logs))

    @cached_property
    def elapsed(self) -> Floats:
        """Bars since the first note. The end fills the last bar up to the opening's upbeat."""
        elapsed = self.bars - self.bars[0]
        elapsed[-1] = max(math.ceil(elapsed[-2] + 0.05), math.floor(elapsed[-1] + 0.5))
        return np.asarray(elapsed)

    @cached_property
    def views(self) -> Ints:
        """The respects in which a passage may return: pitch, interval and rhythm."""
        views = np.empty((3, len(self)), np.int64)
        views[:2] = self.pitch
        views[1, 1:] -= self.pitch[:-1]
        views[1, 0] = 1000  # the first note has no interval to match
        views[2] = np.rint(3 * np.log2(self.gap))
        return views


def pauses_before(piece: Piece) -> Ints:
    """For each note, the time since the last one, in which silence counts twice."""
    return np.diff(_ticks(piece.onset - piece.onset[:1]), prepend=0) + _ticks(piece.rest_before)


def hear(piece: Piece, notes: slice = slice(None)) -> HeardMelody:
    onset, duration = piece.onset[notes], piece.duration[notes]
    times = np.concatenate([onset, onset[-1:] + duration[-1:]])
    start, end = float(times[0]), float(times[-1])
    ticks = _ticks(times - start)
    gap = np.maximum(ticks[1:] - ticks[:-1], 1)
    pitch = piece.pitch[notes] - piece.pitch[notes][-1]
    meter = next((meter for meter in piece.meters[::-1] if meter.quarter <= start + EPSILON), None)
    lines = _bar_lines(piece, start, end)
    if len(lines):
        bars = np.interp(ticks, _ticks(lines - start), np.arange(len(lines)))
    else:
        bars = _estimate_bars(ticks, gap, meter.bar_length if meter else None)
    rest = _rests(gap, _ticks(duration))
    return HeardMelody(pitch, gap, rest, bars, meter.numerator if meter else 0, len(lines) > 0)


def without_bars(piece: Piece) -> Piece:
    return replace(piece, bar_starts=piece.bar_starts[:0], meters=())


def _ticks(quarters: Floats) -> Ints:
    return np.floor(quarters * TICKS_PER_QUARTER + (0.5 + EPSILON)).astype(np.int64)


def _rests(gap: Ints, duration: Ints) -> Ints:
    """Silences, less those of MIDI files that release every note early."""
    silence = np.maximum(gap - duration, 0)
    if not silence.any():
        return np.asarray(silence)
    share = silence / gap
    usual = np.sort(share)[len(share) // 2]
    return np.where((silence > _SHORTEST_REST) & (share > usual + 0.1), silence, 0)


def _bar_lines(piece: Piece, start: float, end: float) -> Floats:
    """Bar lines from `start` or before to beyond `end`, with outer and split bars made whole."""
    first, last = piece.bar_starts.searchsorted((start + EPSILON, end - EPSILON)).tolist()
    lines = piece.bar_starts[max(first - 1, 0) : last].copy()
    if len(lines) < 3:
        return lines[:0]
    usual = float(np.sort(lines[2:] - lines[1:-1])[len(lines) // 2 - 1])
    lines[0] = min(lines[0], lines[1] - usual)
    is_split = np.zeros(len(lines), bool)
    is_split[1:-1] = np.abs(lines[2:] - lines[:-2] - usual) < EPSILON
    is_split[1:] &= ~is_split[:-1]
    closing = lines[-1] + usual * np.arange(1, min((end - float(lines[-1])) / usual, 1000) + 2)
    return np.concatenate([lines[~is_split], closing])


def _estimate_bars(ticks: Ints, gap: Ints, bar_length: float | None) -> Floats:
    """The period at which long notes recur, with bar lines where most of them fall."""
    onset = ticks[:-1]
    pulse = np.sort(gap)[len(gap) // 2]
    weight = np.minimum(gap / pulse, 4.0)
    if bar_length:
        period = max(round(bar_length * TICKS_PER_QUARTER), 1)
    else:
        # Dotted and triplet pulses subdivide no bar, so the pulse is rounded to a plain value.
        periods = np.ceil(3 * 2 ** np.round(np.log2(pulse / 3)) * _BAR_MULTIPLES)
        targets = onset[:, None, None] + periods[:, None] * np.array([1, 2, 4])
        found = np.minimum(np.searchsorted(onset, targets - pulse / 8), len(onset) - 1)
        matches = np.abs(onset[found] - targets) <= pulse / 8
        products = (weight[:, None, None] * weight[found] * matches).sum(axis=(0, 2))
        recurrence = products / np.maximum((targets <= onset[-1]).sum(axis=(0, 2)), 1)
        notes_per_bar = periods / np.minimum(gap, 4 * pulse).mean()
        period = int(periods[np.argmax(recurrence * np.exp(-(np.log(notes_per_bar / 4) ** 2) / 2))])
    phases, phase_of = np.unique(onset % period, return_inverse=True)
    return np.asarray((ticks - phases[np.argmax(np.bincount(phase_of, weight))]) / period)
