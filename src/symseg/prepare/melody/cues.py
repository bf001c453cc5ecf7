"""What tells a melody from its accompaniment, as numbers for a whole track or a passage of one.

No cue reads a name, a lyric, a channel or a bar line.
"""

from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.arrays import ahead, steps
from symseg.piece import EPSILON, Floats, Ints, Piece, Singles
from symseg.prepare.melody.counting import (
    count_edges,
    first_alike,
    first_reaching,
    occurrences,
    tally,
)
from symseg.prepare.melody.skyline import CHORD_SPREAD
from symseg.prepare.melody.top_notes import keep_chord_tops

_BREATH = 0.45  # quarter notes of silence that end a run of notes
_SLOTS = 4  # to a quarter note; notes in one slot are struck together
_MOST_COMPARED = 24  # tracks, which bounds the cost of an orchestra's score
_PROGRAMS = 128
# Each note falls into one bin of each kind. A line's cues are the shares of its notes in them.
_EDGES: dict[str, list[float]] = {
    "leap": [1, 2, 3, 5, 6, 8, 12, 13],
    "pace": [0.19, 0.29, 0.42, 0.6, 0.87, 1.25, 1.75, 2.5, 5],
    "seconds": [0.11, 0.16, 0.23, 0.33, 0.5, 0.8],
    "touch": [0.3, 0.6, 0.85, 1.02],
    "rest": [0.2, _BREATH, 1.2, 2.5, 6, 16],
    "run": [2, 4, 7, 12, 20, 48],
    "place": [0.09, 0.29, 0.42, 0.58, 0.71, 0.91],
    "voices": [2, 3, 4],
    "pitch": [41, 48, 55, 60, 65, 70, 76, 84],
    "below": [1, 6, 13, 24],
    "company": [0.01, 0.2, 0.4, 0.7],
    "figure": [2, 3, 5, 9, 20],
    "rhythm": [2, 3, 5, 9, 20, 60],
}
_EDGE_TABLE = np.array([*zip(*zip_longest(*_EDGES.values(), fillvalue=np.inf), strict=True)])
_FIRST_BINS = np.cumsum([0, *(len(edges) + 1 for edges in _EDGES.values())])
_BINS = int(_FIRST_BINS[-1])
_MEASURES, _SPREADS = 15, 4  # the first few measures have a spread beside their mean
_LINE_CUES = _BINS + _MEASURES + _SPREADS + 1
_OWN_CUES = _LINE_CUES + 14
TRACK_CUES = _OWN_CUES + _PROGRAMS // 8 + _PROGRAMS
PASSAGE_CUES = 2 * _LINE_CUES + _OWN_CUES + _PROGRAMS // 8 + 12


class Passages(NamedTuple):
    """What each other track plays in each long rest of the melody."""

    rests: Floats  # the start and the end of each
    notes: Ints  # indices into `Lines`, passage by passage
    edges: Ints  # for each passage, its first index into `notes`, and then their number
    option: Ints
    rest: Ints

    def notes_of(self, passage: int) -> Ints:
        return self.notes[self.edges[passage] : self.edges[passage + 1]]


class _Tops(NamedTuple):
    """The highest note of each chord, track by track and then in order of time."""

    note: Ints  # in the piece
    option: Ints  # index into the tracks that were given
    voices: Ints


def _top_notes(piece: Piece, tracks: list[int]) -> _Tops:
    option = np.full(len(piece.tracks), -1, np.int16)
    option[tracks] = range(len(tracks))
    options = option[piece.track]
    notes = ((options >= 0) & (piece.duration > EPSILON)).nonzero()[0]
    notes = notes[options[notes].argsort(kind="stable")]
    voices = np.empty(len(notes), np.int64)
    count = keep_chord_tops(notes, piece.onset, piece.pitch, piece.track, CHORD_SPREAD, voices)
    return _Tops(notes[:count], options[notes[:count]].astype(np.int64), voices[:count])


class Lines:
    """The top lines of a piece's pitched tracks, described note by note."""

    def __init__(self, piece: Piece, tracks: list[int]) -> None:
        self.piece, self.tracks = piece, tracks
        self.note, self.option, voices = _top_notes(piece, tracks)
        self.onset, self.pitch = piece.onset[self.note], piece.pitch[self.note]
        self.end = self.onset + piece.duration[self.note]
        self.opening, self.close = float(self.onset.min()), float(self.end.max())
        self._length = max(self.close - self.opening, 1.0)
        self._edges = self.option.searchsorted(np.arange(len(tracks) + 1))
        self._first, self._sizes = self._edges[:-1], steps(self._edges)
        self._slot = np.rint(self.onset * _SLOTS).astype(np.int64)
        self._describe_notes(voices)
        self._whole = self._summary(np.arange(len(self.note)), self._edges)
        self.track_cues = self._track_cues()

    def onsets(self) -> list[Floats]:
        """For each track."""
        return [self.onset[first:end] for first, end in pairwise(self._edges.tolist())]

    def _describe_notes(self, voices: Ints) -> None:
        piece, onset, pitch = self.piece, self.onset, self.pitch
        duration, last = self.end - onset, self._first + self._sizes - 1
        pace, move = ahead(onset, 1) - onset, ahead(pitch, 1) - pitch
        pace[last], move[last] = duration[last] + 4, 0
        rest = pace - duration
        run = (ahead(rest, -1) >= _BREATH).cumsum()
        beat = np.rint(np.minimum(pace * _SLOTS, 15)).astype(np.int64)
        self._figure = _pattern(_between(move, -15, 15) + 16, length=4, bits=5)
        rhythm, own = _pattern(beat, length=5, bits=4), self.option << 20
        self._others = self._struck_with()
        first, final = piece.seconds_at(np.array([0.0, piece.end]))
        values = {
            "leap": np.abs(move),
            "pace": pace,
            "seconds": pace * (final - first) / max(piece.end, EPSILON),
            "touch": duration / pace,
            "rest": rest,
            "run": np.bincount(run)[run],
            "place": onset - np.floor(onset),
            "voices": voices,
            "pitch": pitch,
            "below": self._others.max(axis=0) - pitch,
            "company": (self._others >= 0).view(np.uint8).sum(axis=0, dtype=np.uint8)
            / len(self._others),
            "figure": occurrences(self._figure + own),
            "rhythm": occurrences(rhythm + own),
        }
        self._bins = np.empty((len(_EDGES), len(onset)), np.uint8)
        self._bins[:] = _FIRST_BINS[:-1, None]
        count_edges(np.array([values[name] for name in _EDGES], float), _EDGE_TABLE, self._bins)
        velocity = piece.velocity[self.note]
        place = self._slot + self.option * (self._slot.max() + 1 + 8 * _SLOTS)
        later = {lag: first_reaching(place, lag) for lag in (4 * _SLOTS, 8 * _SLOTS)}
        recurs = {lag: place[note] == place + lag for lag, note in later.items()}
        measures = [
            (pitch - pitch.sum() / len(pitch)) / 12,
            (velocity - velocity.sum() / len(velocity)) / 16,
            np.log(_between(pace, 0.1, 4)),
            np.log(_between(duration, 0.05, 8)),
            np.abs(onset * 12 - np.rint(onset * 12)) * 4,
            velocity == ahead(velocity, 1),
            beat == ahead(beat, 1),
            pitch == ahead(pitch, 2),
            pitch == ahead(pitch, 4),
            move * ahead(move, 1) > 0,
            (rest >= _BREATH) & (duration > 1.4 * ahead(duration, -1)),
            *recurs.values(),
            *(recurs[lag] & (pitch[note] == pitch) for lag, note in later.items()),
        ]
        squares = [measure * measure for measure in measures[:_SPREADS]]
        self._measures = np.array(measures + squares, np.float32)

    def _struck_with(self) -> NDArray[np.int8]:
        """For each of the busiest tracks, the pitch that it strikes with each note, or -1."""
        self._compared = np.sort(np.argsort(-self._sizes, kind="stable")[:_MOST_COMPARED])
        row = np.full(len(self.tracks), len(self._compared))
        row[self._compared] = range(len(self._compared))
        slot, own = first_alike(self._slot), row[self.option]  # a long silence costs no memory
        struck = np.full((len(self._compared) + 1, len(slot)), -1, np.int8)
        struck.ravel()[own * len(slot) + slot] = self.pitch
        others = struck.take(slot, axis=1)
        others.ravel()[own * len(slot) + np.arange(len(slot))] = -1
        return others[:-1]

    def _summary(self, notes: Ints, edges: Ints) -> Floats:
        """A row for each run of `notes` between two `edges`."""
        sizes = steps(edges)[:, None]
        totals = np.zeros((len(sizes), _LINE_CUES - 1))
        tally(notes, edges, self._bins, self._measures, totals)
        totals /= sizes
        shares, means, squares = (
            totals[:, :_BINS],
            totals[:, _BINS:-_SPREADS],
            totals[:, -_SPREADS:],
        )
        spreads = np.sqrt(np.maximum(squares - means[:, :_SPREADS] ** 2, 0) + 1e-4)
        return np.concatenate([np.sqrt(shares), means, spreads, np.log(sizes)], axis=1)

    def _track_cues(self) -> Singles:
        first, sizes, options = self._first, self._sizes, np.arange(len(self.tracks))
        opening, length, last = self.opening, self._length, first + sizes - 1
        bar = self._slot // (4 * _SLOTS) + (self.option << 32)
        active = np.maximum(np.add.reduceat(bar != ahead(bar, -1), first, dtype=np.int64), 1)
        # For each track, the other that doubles it best.
        gap = np.abs(self.pitch.astype(np.int8) - np.maximum(self._others, 0))
        sounds = self._others >= 0
        doubles = sounds & (gap // 12 * 12 == gap)
        together, doubled = (
            np.add.reduceat(hits, first, axis=1, dtype=np.int32) for hits in (sounds, doubles)
        )
        their_sizes = self._sizes[self._compared, None]
        likeness = 2 * together / (sizes + their_sizes)
        twin = likeness.argmax(axis=0)
        closest, rival = likeness[twin, options], self._compared[twin]
        weight = closest**4
        height, loudness = self._whole[:, _BINS : _BINS + 2].T
        own = [
            (self.onset[first] - opening) / length,
            np.log1p(self.onset[first] - opening),
            np.log1p(np.maximum(opening + length - self.end[last], 0)),
            np.log(active / active.max()),
            np.log(sizes / active),
            height - height.max(),
            loudness - loudness.max(),
            closest,
            (doubled / sizes).max(axis=0),
            (doubled / their_sizes).max(axis=0),
            weight * np.sign(rival - options),  # a double is written after the line that it doubles
            weight * np.tanh(4 * (height - height[rival])),
            weight * np.tanh(2 * (loudness - loudness[rival])),
            weight * np.tanh(20 * np.log(sizes / sizes[rival])),
        ]
        program = np.array([self.piece.tracks[track].program for track in self.tracks]) % _PROGRAMS
        sound = [program[:, None] // 8 == np.arange(_PROGRAMS // 8)]
        sound.append(program[:, None] == np.arange(_PROGRAMS))
        return np.concatenate([self._whole, np.array(own).T, *sound], axis=1, dtype=np.float32)

    def passage_cues(self, passages: Passages, main: int, scores: Floats) -> Singles:
        """`main` is the option that rests, and `scores` say how like a melody each option is."""
        notes, first, option = passages.notes, passages.edges[:-1], passages.option
        start, end = passages.rests[passages.rest].T
        sizes, summary = steps(passages.edges), self._summary(notes, passages.edges)
        filled = np.add.reduceat((self.end - self.onset)[notes], first)
        figure, is_known = first_alike(self._figure), np.zeros(len(self.note), bool)
        is_known[figure[self._edges[main] : self._edges[main + 1]]] = True
        own = [
            np.log(end - start),
            np.log(sizes / (end - start)),
            np.minimum(filled / (end - start), 1),
            np.log1p(np.maximum(self.onset[notes[first]] - start, 0)),
            np.log1p(np.maximum(end - self.end[notes[first + sizes - 1]], 0)),
            start <= self.opening,
            end >= self.opening + self._length - EPSILON,
            np.add.reduceat(is_known[figure[notes]], first, dtype=np.int64) / sizes,
            np.bincount(option, sizes)[option] / self._sizes[option],
            np.full(len(first), steps(passages.rests).sum() / self._length),
            np.maximum(scores[option] - scores[main], -20),
            self.track_cues[option, _OWN_CUES:] @ self.track_cues[main, _OWN_CUES:],
        ]
        of_track = self.track_cues[option, : _OWN_CUES + _PROGRAMS // 8]
        unlike = np.abs(summary - self._whole[main])
        return np.concatenate(
            [summary, unlike, of_track, np.array(own).T], axis=1, dtype=np.float32
        )


def _between(values: NDArray[Any], low: float, high: float) -> NDArray[Any]:
    """As np.clip, without its slow checks."""
    return np.asarray(np.minimum(np.maximum(values, low), high))


def _pattern(values: Ints, length: int, bits: int) -> Ints:
    """Each value and those after it, as one number."""
    pattern = values.copy()
    for later in range(1, length):
        pattern += ahead(values, later) << bits * later
    return pattern
