"""Find the pieces that share their melody with a held-out piece, in any key and any arrangement.

A line is known by its figures: runs of intervals, with repeated notes left out because they
change with the words. Two pieces are duplicates if a line of each has enough figures in common.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from symseg.corpora.entry import Entry
from symseg.piece import Floats, Ints
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.skyline import skyline

_BASS_BELOW = 48  # the C below middle C, for a line's median pitch
_WIDEST_STEP = 2
_LONGEST_LOOP = 4  # notes
_MOST_LINES_PER_FIGURE = 256  # keeps a look-up's cost independent of the number of pieces
_HASH_BASE = 1_000_003


class DuplicateRule(NamedTuple):
    """Chosen by benchmarks/duplicates.py."""

    intervals: int = 5  # in a figure
    by_chance: int = 6  # so many figures in common count for nothing
    least_share: float = 0.2  # that the others make of the two lines' size


class Overlaps(NamedTuple):
    """One line against the held-out lines with which it has anything in common."""

    piece: Ints  # indices into `HeldOutTunes.names`
    figures: Ints  # in common
    size: Floats  # the geometric mean of the two lines' numbers of figures

    def shares(self, rule: DuplicateRule) -> Floats:
        return (self.figures - rule.by_chance) / self.size


class HeldOutTunes:
    """An index of pieces that keeps only their figures, so that they can be streamed."""

    def __init__(
        self, pieces: Iterable[tuple[str, Entry]], rule: DuplicateRule | None = None
    ) -> None:
        self.rule = rule or DuplicateRule()
        self.names: list[str] = []
        self._whole_tunes: dict[bytes, str] = {}
        owners, figures = [], []
        for name, entry in pieces:
            lines = tune_lines(entry)
            for line in lines:
                owners.append(len(self.names))
                figures.append(_figures(line, self.rule.intervals))
            if tune := _whole_tune(lines):
                self._whole_tunes.setdefault(tune, name)
            self.names.append(name)
        self._owner = np.array(owners, np.int64)
        self._size = np.array(list(map(len, figures)), np.int64)
        hashes = np.concatenate([np.empty(0, np.int64), *figures])
        order = np.argsort(hashes, kind="stable")
        self._hashes = hashes[order]
        self._line = np.repeat(np.arange(len(owners)), self._size)[order]

    def match(self, entry: Entry) -> str | None:
        """The name of the held-out piece that this entry is most like, if it duplicates any."""
        lines = tune_lines(entry)
        if (tune := _whole_tune(lines)) in self._whole_tunes:
            return self._whole_tunes[tune]
        best, name = 0.0, None
        for found in self.overlaps(lines):
            shares = found.shares(self.rule)
            if shares.max() >= self.rule.least_share and shares.max() > best:
                best, name = shares.max(), self.names[found.piece[shares.argmax()]]
        return name

    def overlaps(self, lines: Iterable[Ints]) -> Iterator[Overlaps]:
        for line in lines:
            figures = _figures(line, self.rule.intervals)
            first = np.searchsorted(self._hashes, figures)
            counts = np.searchsorted(self._hashes, figures, "right") - first
            counts = np.minimum(counts, _MOST_LINES_PER_FIGURE)
            if total := counts.sum():
                hits = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(total)
                others, shared = np.unique(self._line[hits], return_counts=True)
                size = np.sqrt(len(figures) * self._size[others])
                yield Overlaps(self._owner[others], shared, size)


def same_tunes(entries: Iterable[Entry], held_out: Iterable[Entry]) -> set[str]:
    """The ids of the entries that duplicate a held-out piece."""
    tunes = HeldOutTunes((entry.id, entry) for entry in held_out)
    return {entry.id for entry in entries if tunes.match(entry)}


def tune_lines(entry: Entry) -> list[Ints]:
    """The pitches of each top line that may be the melody."""
    piece = entry.piece
    tracks = pitched_tracks(piece)
    if entry.melody_track is not None:
        tracks = [track for track in tracks if track == entry.melody_track]
    lines = [piece.pitch[skyline(piece, track)] for track in tracks]
    return [line for line in lines if np.mean(line < _BASS_BELOW) <= 0.5] or lines


def _whole_tune(lines: list[Ints]) -> bytes:
    """The intervals of a lone line: a tune may be too short or too plain to have enough figures."""
    return np.diff(lines[0]).tobytes() if len(lines) == 1 else b""


def _figures(line: Ints, length: int) -> Ints:
    """The distinct hashes of a line's figures, less those that any piece may have."""
    moves = np.diff(line)
    moves = moves[moves != 0]
    if len(moves) < length:
        return np.empty(0, np.int64)
    runs = np.ascontiguousarray(sliding_window_view(moves, length).T)
    is_step = np.abs(runs) <= _WIDEST_STEP
    turns = np.count_nonzero(runs[1:] * runs[:-1] < 0, axis=0)
    is_scale = is_step.all(axis=0) & (turns <= 1)
    is_arpeggio = is_step.sum(axis=0) <= 1
    is_stock = is_scale | is_arpeggio
    pitches = np.vstack([np.zeros_like(runs[0]), runs.cumsum(axis=0)])
    for loop in range(2, _LONGEST_LOOP + 1):
        is_stock |= (pitches[loop:] == pitches[:-loop]).all(axis=0)
    return np.unique((_HASH_BASE ** np.arange(length, dtype=np.int64) @ runs)[~is_stock])
