"""What tells a melody from its accompaniment, as numbers for a whole track or a passage of one.

No cue reads a name, a lyric, a channel or a bar line.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.melody.skyline import CHORD_SPREAD

Singles = NDArray[np.float32]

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
_FIRST_BINS = np.cumsum([0, *(len(edges) + 1 for edges in _EDGES.values())])
_MEASURES = 15
_LINE_CUES = int(_FIRST_BINS[-1]) + _MEASURES + 5
_OWN_CUES = _LINE_CUES + 14
TRACK_CUES = _OWN_CUES + _PROGRAMS // 8 + _PROGRAMS
PASSAGE_CUES = 2 * _LINE_CUES + _OWN_CUES + _PROGRAMS // 8 + 12


class Passages(NamedTuple):
    """What each other track plays in each long rest of the melody."""

    rests: Floats  # the start and the end of each
    notes: Ints  # indices into `Lines`, passage by passage
    first: Ints  # for each passage, its first index into `notes`
    option: Ints
    rest: Ints


class _Tops(NamedTuple):
    """The highest note of each chord, track by track and then in order of time."""

    note: Ints  # in the piece
    option: Ints  # index into the tracks that were given
    voices: Ints


def _top_notes(piece: Piece, tracks: list[int]) -> _Tops:
    option = np.full(len(piece.tracks), -1, np.int16)
    option[tracks] = range(len(tracks))
    notes = np.flatnonzero((option[piece.track] >= 0) & (piece.duration > EPSILON))
    notes = notes[np.argsort(option[piece.track[notes]], kind="stable")]
    options, onset = option[piece.track[notes]], piece.onset[notes]
    is_new = (onset[1:] - onset[:-1] > CHORD_SPREAD) | (options[1:] != options[:-1])
    first = np.flatnonzero(np.append(True, is_new))
    highest = np.maximum.reduceat(piece.pitch[notes] * len(piece) + notes, first) % len(piece)
    return _Tops(highest, options[first].astype(np.int64), np.diff(first, append=len(notes)))


class Lines:
    """The top lines of a piece's pitched tracks, described note by note."""

    def __init__(self, piece: Piece, tracks: list[int]) -> None:
        self.piece, self.tracks = piece, tracks
        self.note, self.option, voices = _top_notes(piece, tracks)
        self.onset, self.pitch = piece.onset[self.note], piece.pitch[self.note]
        self.end = self.onset + piece.duration[self.note]
        self.length = max(float(self.end.max() - self.onset.min()), 1.0)
        self._first = np.searchsorted(self.option, range(len(tracks)))
        self._sizes = np.bincount(self.option)
        self._slot = np.round(self.onset * _SLOTS).astype(np.int64)
        self._describe_notes(voices)
        self._whole = self._summary(np.arange(len(self.note)), self._first)
        self.track_cues = self._track_cues()

    def onsets(self) -> list[Floats]:
        """For each track."""
        return np.split(self.onset, self._first[1:])

    def _describe_notes(self, voices: Ints) -> None:
        piece, onset, pitch = self.piece, self.onset, self.pitch
        duration, last = self.end - onset, self._first + self._sizes - 1
        pace, move = _ahead(onset, 1) - onset, _ahead(pitch, 1) - pitch
        pace[last], move[last] = duration[last] + 4, 0
        rest = pace - duration
        run = np.cumsum(_ahead(rest, -1) >= _BREATH)
        step, beat = move.clip(-15, 15) + 16, np.minimum(pace * _SLOTS, 15).round().astype(np.int64)
        self._figure = np.sum([_ahead(step, ahead) << 5 * ahead for ahead in range(4)], axis=0)
        rhythm = sum(_ahead(beat, ahead) << 4 * ahead for ahead in range(5))
        self._others = self._struck_with()
        first, final = piece.seconds_at(np.array([0.0, piece.end]))
        values = {
            "leap": np.abs(move),
            "pace": pace,
            "seconds": pace * (final - first) / max(piece.end, EPSILON),
            "touch": duration / pace,
            "rest": rest,
            "run": np.bincount(run)[run],
            "place": onset % 1,
            "voices": voices,
            "pitch": pitch,
            "below": self._others.max(axis=0) - pitch,
            "company": (self._others >= 0).sum(axis=0) / len(self._others),
            "figure": _counts(self._figure + (self.option << 20)),
            "rhythm": _counts(rhythm + (self.option << 20)),
        }
        self._bins = np.empty((len(_EDGES), len(onset)), np.uint8)
        for row, (name, edges) in enumerate(_EDGES.items()):
            is_past = values[name] >= np.array(edges)[:, None]
            self._bins[row] = is_past.sum(axis=0, dtype=np.uint8) + _FIRST_BINS[row]
        velocity = piece.velocity[self.note]
        place = self._slot + self.option * (self._slot.max() + 1 + 8 * _SLOTS)
        later = [
            np.searchsorted(place, place + lag * _SLOTS).clip(max=len(place) - 1) for lag in (4, 8)
        ]
        recurs = [
            place[note] == place + lag * _SLOTS for note, lag in zip(later, (4, 8), strict=True)
        ]
        measures = [
            (pitch - pitch.mean()) / 12,
            (velocity - velocity.mean()) / 16,
            np.log(pace.clip(0.1, 4)),
            np.log(duration.clip(0.05, 8)),
            np.abs(onset * 12 - np.round(onset * 12)) * 4,
            velocity == _ahead(velocity, 1),
            beat == _ahead(beat, 1),
            pitch == _ahead(pitch, 2),
            pitch == _ahead(pitch, 4),
            move * _ahead(move, 1) > 0,
            (rest >= _BREATH) & (duration > 1.4 * _ahead(duration, -1)),
            *recurs,
            *(found & (pitch[note] == pitch) for found, note in zip(recurs, later, strict=True)),
        ]
        self._measures = np.array(measures, np.float32)

    def _struck_with(self) -> NDArray[np.int8]:
        """For each of the busiest tracks, the pitch that it strikes with each note, or -1."""
        self._compared = np.sort(np.argsort(-self._sizes, kind="stable")[:_MOST_COMPARED])
        row = np.full(len(self.tracks), len(self._compared))
        row[self._compared] = range(len(self._compared))
        slots, slot = np.unique(self._slot, return_inverse=True)  # a long silence costs no memory
        struck = np.full((len(self._compared) + 1, len(slots)), -1, np.int8)
        struck[row[self.option], slot] = self.pitch
        others = struck.take(slot, axis=1)
        others[row[self.option], np.arange(len(self.note))] = -1
        return others[:-1]

    def _summary(self, notes: Ints, first: Ints) -> Floats:
        """A row for each run of `notes`, which start at the indices `first`."""
        sizes, bins = np.diff(first, append=len(notes)), int(_FIRST_BINS[-1])
        cells = self._bins.take(notes, axis=1) + np.repeat(np.arange(len(first)) * bins, sizes)
        counts = np.bincount(cells.ravel(), minlength=len(first) * bins).reshape(-1, bins)
        measures = self._measures.take(notes, axis=1)
        means = np.add.reduceat(measures, first, axis=1) / sizes
        squares = np.add.reduceat(measures[:4] ** 2, first, axis=1) / sizes
        spreads = np.sqrt(np.maximum(squares - means[:4] ** 2, 0) + 1e-4)
        return np.column_stack([np.sqrt(counts / sizes[:, None]), *means, *spreads, np.log(sizes)])

    def _track_cues(self) -> Singles:
        first, sizes, options = self._first, self._sizes, np.arange(len(self.tracks))
        opening, last = self.onset.min(), first + sizes - 1
        bar = self._slot // (4 * _SLOTS) + (self.option << 32)
        active = np.add.reduceat(bar != _ahead(bar, -1), first, dtype=np.int64).clip(min=1)
        # For each track, the other that doubles it best.
        gap = self.pitch.astype(np.int8) - self._others.clip(min=0)
        sounds = self._others >= 0
        doubles = sounds & (np.abs(gap) // 12 * 12 == np.abs(gap))
        together, doubled = (
            np.add.reduceat(hits, first, axis=1, dtype=np.int32) for hits in (sounds, doubles)
        )
        their_sizes = self._sizes[self._compared, None]
        likeness = 2 * together / (sizes + their_sizes)
        twin = likeness.argmax(axis=0)
        closest, rival = likeness[twin, options], self._compared[twin]
        weight = closest**4
        height, loudness = self._whole[:, _FIRST_BINS[-1] : _FIRST_BINS[-1] + 2].T
        own = [
            (self.onset[first] - opening) / self.length,
            np.log1p(self.onset[first] - opening),
            np.log1p(opening + self.length - self.end[last].clip(max=opening + self.length)),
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
        return np.column_stack([self._whole, *own, *sound]).astype(np.float32)

    def passage_cues(self, passages: Passages, main: int, scores: Floats) -> Singles:
        """`main` is the option that rests, and `scores` say how like a melody each option is."""
        notes, first, option = passages.notes, passages.first, passages.option
        start, end = passages.rests[passages.rest].T
        sizes = np.diff(first, append=len(notes))
        summary, opening = self._summary(notes, first), self.onset.min()
        filled = np.add.reduceat((self.end - self.onset)[notes], first)
        is_known = np.isin(self._figure[notes], self._figure[self.option == main])
        own = [
            np.log(end - start),
            np.log(sizes / (end - start)),
            np.minimum(filled / (end - start), 1),
            np.log1p(np.maximum(self.onset[notes[first]] - start, 0)),
            np.log1p(np.maximum(end - self.end[notes[first + sizes - 1]], 0)),
            start <= opening,
            end >= opening + self.length - EPSILON,
            np.add.reduceat(is_known, first, dtype=np.int64) / sizes,
            np.bincount(option, sizes)[option] / self._sizes[option],
            np.full(len(first), np.diff(passages.rests).sum() / self.length),
            np.maximum(scores[option] - scores[main], -20),
            self.track_cues[option, _OWN_CUES:] @ self.track_cues[main, _OWN_CUES:],
        ]
        of_track = self.track_cues[option, : _OWN_CUES + _PROGRAMS // 8]
        unlike = np.abs(summary - self._whole[main])
        return np.column_stack([summary, unlike, of_track, *own]).astype(np.float32)


def _ahead(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """As np.roll backwards, which is several times slower."""
    steps %= len(values)
    return np.concatenate([values[steps:], values[:steps]])


def _counts(keys: Ints) -> Ints:
    """How often each key occurs."""
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse]
