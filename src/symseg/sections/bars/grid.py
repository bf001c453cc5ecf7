"""A piece's notes on its grid of bars, in stretches short enough to compare every bar with all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symseg.formats.split_bars import split_points, usual_lengths
from symseg.piece import EPSILON, Floats, Ints, Meter, Piece

# A player may be this early, in quarter notes, and still mean the next sixteenth.
_EARLY = 0.125
STEPS = 32  # sixteenths in a bar; longer bars wrap around
_MAX_TRACKS = 64  # further tracks share a column with an earlier one
CRASHES = (49, 52, 55, 57)  # the General MIDI cymbals that mark a downbeat
_WINDOW = 384
_CONTEXT = 64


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
    duration: Floats
    pitch: Ints
    velocity: Ints
    track: Ints
    is_drum: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def pitched(self) -> "Grid":
        return self.with_notes(~self.is_drum)

    @cached_property
    def drums(self) -> "Grid":
        return self.with_notes(self.is_drum)

    @cached_property
    def usual_lengths(self) -> Floats:
        return usual_lengths(self.lengths)

    @cached_property
    def step(self) -> Ints:
        return ((self.offset + _EARLY + EPSILON) * 4).astype(np.int64) % STEPS

    def part_of_bar(self, parts: int) -> Ints:
        """For each note, the one of its bar's equal parts in which it starts."""
        share = (self.offset + _EARLY + EPSILON) / self.lengths[self.bar]
        return np.clip((share * parts).astype(np.int64), 0, parts - 1)

    def with_notes(self, chosen: NDArray[np.bool_] | Ints | slice) -> "Grid":
        # Indices are faster than a mask that is used seven times.
        own = (
            chosen if isinstance(chosen, slice) or chosen.dtype != bool else np.flatnonzero(chosen)
        )
        names = ("bar", "offset", "duration", "pitch", "velocity", "track", "is_drum")
        return replace(self, **{name: getattr(self, name)[own] for name in names})

    def table(self, columns: Ints, width: int, weights: Floats | None = None) -> Floats:
        """The notes counted, or their weights summed, by bar and column."""
        cells = np.bincount(self.bar * width + columns, weights, len(self) * width)
        return cells.reshape(len(self), width).astype(np.float64, copy=False)

    def notes_by_track(self) -> Floats:
        """How many notes each track starts in each bar."""
        return self.table(self.track, int(self.track.max(initial=0)) + 1)

    def windows(self) -> Iterator[tuple["Grid", slice]]:
        """Overlapping stretches, each with the bars that it answers for. Most pieces are one."""
        if len(self) <= _WINDOW + 2 * _CONTEXT:
            yield self, slice(None)
            return
        for first in range(0, len(self), _WINDOW):
            low, high = max(first - _CONTEXT, 0), first + _WINDOW + _CONTEXT
            part = self.with_notes(slice(*np.searchsorted(self.bar, [low, high])))
            names = ("starts", "lengths", "tempos", "was_split", "progress")
            by_bar = {name: getattr(self, name)[low:high] for name in names}
            yield (
                replace(part, bar=part.bar - low, **by_bar),
                slice(first - low, first - low + _WINDOW),
            )


def bar_grid(piece: Piece) -> Grid:
    """Split bars are joined, and a piece without bar lines is in 4/4. It must hold a note."""
    piece = piece.by_program()  # a change of instrument often starts a section
    written = piece.bar_starts if len(piece.bar_starts) else np.arange(0, piece.end + 4, 4.0)
    is_split = split_points(written)
    lines = written[~is_split]
    lengths = np.append(np.diff(lines), _meter_lengths(piece, lines[-1:]))
    bar = np.searchsorted(lines, piece.onset + _EARLY + EPSILON) - 1
    used = slice(bar[0], bar[-1] + 1)
    changes, speeds = np.array([(0.0, 120.0), *piece.tempos]).T
    # Numbered by size, so that neither the order of the tracks nor an empty one matters.
    sizes = np.bincount(piece.track)
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    return Grid(
        starts=lines[used],
        lengths=lengths[used],
        tempos=speeds[np.searchsorted(changes, lines[used] + _EARLY) - 1],
        was_split=np.append(is_split[1:], False)[~is_split][used],
        progress=np.linspace(0, 1, bar[-1] + 1 - bar[0], endpoint=False),
        bar=bar - bar[0],
        offset=np.subtract(piece.onset, lines[bar]).round(6),
        duration=np.round(piece.duration, 6),
        pitch=piece.pitch,
        velocity=piece.velocity,
        track=rank[piece.track] % _MAX_TRACKS,
        is_drum=piece.is_drum,
    )


def shifted(rows: NDArray[Any], bars: int) -> NDArray[Any]:
    """Each bar gets the row of the bar so many before it, or zeros."""
    moved = np.zeros_like(rows)
    if bars > 0:
        moved[bars:] = rows[:-bars]
    else:
        moved[: bars or None] = rows[-bars:]
    return moved


def standard_scores(rows: NDArray[Any]) -> Floats:
    """Each bar's value against the rest of the piece. Differences near 0 stay small."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    return np.asarray(centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + 1e-3))


def _meter_lengths(piece: Piece, quarters: Floats) -> Floats:
    meters = piece.meters or (Meter(0.0, 4, 4),)
    current = np.searchsorted([meter.quarter for meter in meters], quarters + EPSILON) - 1
    lengths = np.array([meter.bar_length for meter in meters])[np.maximum(current, 0)]
    return np.where(lengths > 0, lengths, np.maximum(piece.end - quarters, 1.0))  # free meter
