"""A melody as the learned methods hear it: free of key, leading silence and resolution."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numba.extending import register_jitable

from symseg.core.compiled import compiled
from symseg.piece import EPSILON, Floats, Ints, Piece

TICKS_PER_QUARTER = 96
SAME_TIME = 0.03  # bars
_SHORTEST_REST = 0.2 * TICKS_PER_QUARTER
_NO_INTERVAL = 1000  # for the first note, which matches no other
_MOST_CLOSING_BARS = 1000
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
    def _derived(self) -> tuple[Floats, Floats, Ints]:
        log_gap, elapsed = np.log2(self.gap), self.bars - self.bars[0]
        views = np.empty((4, len(log_gap)), np.int64)
        _derive(self.pitch, log_gap, elapsed, views)
        return log_gap, elapsed, views

    @property
    def log_gap(self) -> Floats:
        """Gaps in octaves of duration above the song's average."""
        return self._derived[0]

    @property
    def elapsed(self) -> Floats:
        """Bars since the first note. The end fills the last bar up to the opening's upbeat."""
        return self._derived[1]

    @property
    def views(self) -> Ints:
        """The respects in which a passage may return: pitch, interval and rhythm."""
        return self._derived[2][:3]

    @property
    def figure_views(self) -> Ints:
        """Those in which a short figure may: pitch, and rhythm with the direction of each step."""
        return self._derived[2][::3].copy()


@compiled
def _derive(pitch: Ints, log_gap: Floats, elapsed: Floats, views: Ints) -> None:
    total = 0.0
    for note in range(len(pitch)):
        step = pitch[note] - pitch[note - 1] if note else _NO_INTERVAL
        views[0, note], views[1, note] = pitch[note], step
        views[2, note] = np.rint(3 * log_gap[note])
        views[3, note] = views[2, note] + 64 * ((step > 0) - (step < 0))
        total += log_gap[note]
    for note in range(len(pitch)):
        log_gap[note] -= total / len(pitch)
    elapsed[-1] = max(np.ceil(elapsed[-2] + 0.05), np.floor(elapsed[-1] + 0.5))


def pauses_before(piece: Piece) -> Floats:
    """For each note, the ticks since the last one, in which silence counts twice."""
    gaps = np.diff(_ticks(piece.onset - piece.onset[:1]), prepend=0)
    return np.asarray(gaps + _ticks(piece.rest_before))


def hear(piece: Piece, notes: slice = slice(None)) -> HeardMelody:
    onset, duration, pitch = piece.onset[notes], piece.duration[notes], piece.pitch[notes]
    times = np.concatenate([onset, [onset[-1] + duration[-1]]])
    start, end, count = float(times[0]), float(times[-1]), len(onset)
    first, last = piece.bar_starts.searchsorted((start + EPSILON, end - EPSILON)).tolist()
    lines = piece.bar_starts[max(first - 1, 0) : last].astype(float)
    has_lines = len(lines) > 2
    usual = np.sort(lines[2:] - lines[1:-1])[len(lines) // 2 - 1] if has_lines else 0.0
    ticks, gap, rest = (np.empty(size, np.int64) for size in (count + 1, count, count))
    bars = np.empty(count + 1)
    if _measure(times, duration.astype(float), lines, usual, ticks, gap, rest, bars):
        rest = _without_releases(gap, rest)
    meter = next((meter for meter in piece.meters[::-1] if meter.quarter <= start + EPSILON), None)
    if not has_lines:
        bars = _estimate_bars(ticks, gap, meter.bar_length if meter else None)
    beats = meter.numerator if meter else 0
    return HeardMelody(pitch - pitch[-1], gap, rest, bars, beats, has_lines)


def without_bars(piece: Piece) -> Piece:
    return replace(piece, bar_starts=piece.bar_starts[:0], meters=())


@register_jitable
def _ticks(quarters: Any) -> Any:
    return np.floor(quarters * TICKS_PER_QUARTER + (0.5 + EPSILON))


@compiled
def _measure(
    times: Floats,
    duration: Floats,
    lines: Floats,
    usual: float,
    ticks: Ints,
    gap: Ints,
    silence: Ints,
    bars: Floats,
) -> bool:
    """Fill in the last four, but `bars` only if a bar is `usual`. True if there is any silence."""
    ticks[0], is_broken = 0, False
    for note in range(len(gap)):
        ticks[note + 1] = _ticks(times[note + 1] - times[0])
        gap[note] = max(ticks[note + 1] - ticks[note], 1)
        silence[note] = max(gap[note] - _ticks(duration[note]), 0)
        is_broken |= silence[note] > 0
    if usual:
        whole, bar = _whole_bars(lines, usual, times[0], times[-1]), 0
        for note, tick in enumerate(ticks):
            while bar < len(whole) - 2 and whole[bar + 1] <= tick:
                bar += 1
            share = 1 / max(whole[bar + 1] - whole[bar], 1) * (tick - whole[bar])
            bars[note] = bar + min(max(share, 0), 1)
    return is_broken


@compiled
def _whole_bars(lines: Floats, usual: float, start: float, end: float) -> Floats:
    """In ticks, from `start` or before to beyond `end`, with outer and split bars made whole."""
    lines[0] = min(lines[0], lines[1] - usual)
    closing = int(np.ceil(min((end - lines[-1]) / usual, _MOST_CLOSING_BARS))) + 1
    whole, count, was_split = np.empty(len(lines) + closing), 0, False
    for index, line in enumerate(lines):
        is_inner = 0 < index < len(lines) - 1
        is_split = is_inner and abs(lines[index + 1] - lines[index - 1] - usual) < EPSILON
        if was_split or not is_split:
            whole[count] = _ticks(line - start)
            count += 1
        was_split = is_split
    for index in range(closing):
        whole[count + index] = _ticks(lines[-1] + usual * (index + 1) - start)
    return whole[: count + closing]


def _without_releases(gap: Ints, silence: Ints) -> Ints:
    """Silences, less those of MIDI files that release every note early."""
    share = silence / gap
    usual = np.sort(share)[len(share) // 2]
    return np.asarray(silence * ((silence > _SHORTEST_REST) & (share > usual + 0.1)))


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
