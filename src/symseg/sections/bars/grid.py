"""A piece's notes on its grid of bars, in stretches short enough to compare every bar with all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.arrays import steps
from symseg.formats.split_bars import split_points, usual_lengths
from symseg.piece import DEFAULT_TEMPO, EPSILON, Floats, Ints, Piece

# A player may be this early, in quarter notes, and still mean the next sixteenth.
_EARLY = 0.125
STEPS = 32  # sixteenths in a bar, and a power of two; longer bars wrap around
_MAX_TRACKS = 64  # further tracks share a column with an earlier one
_LESS_THE_MEAN = (np.eye(12) - 1 / 12).astype(np.float32)
_WINDOW = 384
_CONTEXT = 64
# The fields of `Grid`, in its order.
_BY_BAR = ("starts", "lengths", "tempos", "was_split", "progress")
_BY_NOTE = ("bar", "offset", "step", "fourth", "duration", "pitch", "velocity", "track", "is_drum")
_bar_fields, _note_fields = attrgetter(*_BY_BAR), attrgetter(*_BY_NOTE)


class Strand(NamedTuple):
    """Some of a grid's notes."""

    bar: Ints
    step: Ints
    pitch: Ints


@dataclass(frozen=True, eq=False)
class Grid:
    """The bars from the first note to the last, and the notes that start in them."""

    starts: Floats
    lengths: Floats
    tempos: Floats  # quarter notes a minute, at each bar line
    was_split: NDArray[np.bool_]  # whether the score writes the bar as two
    progress: Floats  # the share of the piece's bars that come before it
    bar: Ints  # this and the following: one value for each note
    offset: Floats  # from its bar line
    step: Ints  # the sixteenth of its bar in which it starts
    fourth: Ints  # likewise, of its bar's four equal parts
    duration: Floats
    pitch: Ints
    velocity: Ints
    track: Ints
    is_drum: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def pitched(self) -> "Grid":
        """Track by track in order of time, and each chord from the bottom up."""
        moment = (self.track * len(self) + self.bar) * STEPS + self.step
        rank = (moment * 128 + self.pitch) * 128 + self.velocity
        # With each index in the low bits, a plain sort does the work of a far slower stable one.
        bits = len(rank).bit_length()
        keys = ((rank << bits) + np.arange(len(rank)))[~self.is_drum]
        keys.sort()
        return self.with_notes(keys & ((1 << bits) - 1))

    @cached_property
    def track_edges(self) -> list[int]:
        """Of notes that come track by track: where each track's start, and then their number."""
        return sorted(set(self.track.searchsorted(np.arange(_MAX_TRACKS + 1)).tolist()))

    @cached_property
    def drums(self) -> "Grid":
        return self.with_notes(self.is_drum.nonzero()[0])

    @cached_property
    def bass(self) -> Strand:
        """The lowest notes of each beat."""
        return self.pitched.outline(4, 127 - self.pitched.pitch)

    @cached_property
    def chroma(self) -> Floats:
        """How long each pitch class sounds in each half of each bar, as (bars, 2, 12)."""
        notes = self.pitched
        columns = (notes.fourth >> 1) * 12 + pitch_class(notes.pitch)
        return self.table(notes.bar, columns, 24, notes.duration.clip(0.1, 2)).reshape(-1, 2, 12)

    @cached_property
    def harmony(self) -> NDArray[np.float32]:
        """Each half bar's pitch classes less their mean, as (bars, 24), a unit vector to a bar."""
        halves = np.sqrt(self.chroma, dtype=np.float32).reshape(-1, 12)
        rows = (halves @ _LESS_THE_MEAN).reshape(-1, 24)
        return np.asarray(rows / np.sqrt(np.vecdot(rows, rows) + 1e-6)[:, None])

    @cached_property
    def usual_lengths(self) -> Floats:
        return usual_lengths(self.lengths)

    def part_of_bar(self, parts: int) -> Ints:
        """For each note, the one of its bar's equal parts in which it starts."""
        return _part_of_bar(self.offset, self.lengths[self.bar], parts)

    def with_notes(self, chosen: Ints | slice) -> "Grid":
        return Grid(*_bar_fields(self), *[values[chosen] for values in _note_fields(self)])

    def outline(self, span: int, height: Ints) -> Strand:
        """The notes of the greatest `height`, which is 0 or more, in every so many steps."""
        slot = (self.bar * STEPS + self.step) // span
        greatest = np.zeros(len(self) * STEPS // span, np.int64)
        np.maximum.at(greatest, slot, height)
        notes = (height == greatest[slot]).nonzero()[0]
        return Strand(self.bar[notes], self.step[notes], self.pitch[notes])

    def table(self, bars: Ints, columns: Ints, width: int, weights: Floats | None = None) -> Floats:
        """Notes counted, or their weights summed, by bar and column."""
        cells = np.bincount(bars * width + columns, weights, len(self) * width)
        return cells.reshape(len(self), width).astype(np.float64, copy=False)

    def windows(self) -> Iterator[tuple["Grid", slice]]:
        """Overlapping stretches, each with the bars that it answers for. Most pieces are one."""
        if len(self) <= _WINDOW + 2 * _CONTEXT:
            yield self, slice(None)
            return
        for first in range(0, len(self), _WINDOW):
            low, high = max(first - _CONTEXT, 0), first + _WINDOW + _CONTEXT
            notes = slice(*self.bar.searchsorted([low, high]))
            by_bar = [values[low:high] for values in _bar_fields(self)]
            part = Grid(*by_bar, *[values[notes] for values in _note_fields(self)])
            yield replace(part, bar=part.bar - low), slice(first - low, first - low + _WINDOW)


def bar_grid(piece: Piece) -> Grid:
    """Split bars are joined, and a piece without bar lines is in 4/4. It must hold a note."""
    piece = piece.by_program()  # a change of instrument often starts a section
    written = piece.bar_starts if len(piece.bar_starts) else np.arange(0, piece.end + 4, 4.0)
    is_split = split_points(written)
    lines = written[~is_split]
    lengths = np.concatenate([steps(lines), [_meter_length(piece, float(lines[-1]))]])
    notes_before = (piece.onset + _EARLY + EPSILON).searchsorted(lines, "right")
    notes = steps(np.concatenate([notes_before, [len(piece)]]))
    sounding = notes.nonzero()[0]
    used = slice(int(sounding[0]), int(sounding[-1]) + 1)
    count = used.stop - used.start
    starts, lengths, notes = lines[used], lengths[used], notes[used]
    offset = (piece.onset - starts.repeat(notes)).round(6)
    changes, speeds = np.fromiter(chain((0, DEFAULT_TEMPO), *piece.tempos), float).reshape(-1, 2).T
    # Numbered by size, so that neither the order of the tracks nor an empty one matters.
    rank = (-np.bincount(piece.track)).argsort(kind="stable").argsort()
    return Grid(
        starts=starts,
        lengths=lengths,
        tempos=speeds[changes.searchsorted(starts + _EARLY) - 1],
        was_split=np.concatenate([is_split[1:], [False]])[~is_split][used],
        progress=np.arange(count) / count,
        bar=np.arange(count).repeat(notes),
        offset=offset,
        step=((offset + _EARLY + EPSILON) * 4).astype(np.int64) & (STEPS - 1),
        fourth=_part_of_bar(offset, lengths.repeat(notes), 4),
        duration=piece.duration.round(6),
        pitch=piece.pitch,
        velocity=piece.velocity.copy(),  # a read-only array would make a kernel compile again
        track=(rank % _MAX_TRACKS)[piece.track],
        is_drum=piece.is_drum,
    )


def _part_of_bar(offset: Floats, lengths: Floats, parts: int) -> Ints:
    return np.minimum((offset + _EARLY + EPSILON) / lengths * parts, parts - 1).astype(np.int64)


def pitch_class(pitch: Ints) -> Ints:
    return pitch - pitch // 12 * 12  # several times as fast as %


def section_edges(lines: Ints, bars: int) -> Ints:
    """The bar at which each section starts, and then the number of bars."""
    return np.array([0, *lines.tolist(), bars])


def shifted(rows: NDArray[Any], bars: int) -> NDArray[Any]:
    """Each bar gets the row of the bar so many before it, which is one or more, or zeros."""
    moved = np.zeros(rows.shape, rows.dtype)
    moved[bars:] = rows[:-bars]
    return moved


def standard_scores(rows: NDArray[Any]) -> NDArray[Any]:
    """Each bar's value against the rest of the piece. Differences near 0 stay small."""
    bars = rows.shape[-1]
    scores: NDArray[Any] = rows - (rows @ np.ones(bars, rows.dtype) / bars)[..., None]
    scores *= 1 / np.sqrt(np.vecdot(scores, scores) / bars + 1e-3)[..., None]
    return scores


def _meter_length(piece: Piece, quarter: float) -> float:
    """Before the first time signature, that one holds. A bar in free meter lasts to the end."""
    if not piece.meters:
        return 4.0
    meter = piece.meter_at(max(quarter, piece.meters[0].quarter))
    return meter.bar_length or max(piece.end - quarter, 1.0)
