"""A piece as bars of notes, rests and ties, ready to be written in any notation."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import EPSILON, Floats, Ints, Key, Piece

_FINEST = 5040  # the largest denominator of a time


class Spelling(NamedTuple):
    letter: str
    alteration: int
    octave: int


class Event(NamedTuple):
    """One written note, chord or rest."""

    time: int  # in ticks, like the length
    length: int
    value: float  # the undotted note value that is printed, in quarter notes
    dots: int
    tuplet: tuple[int, int]  # (3, 2) for a triplet, (1, 1) for none
    pitches: tuple[Spelling, ...]
    tied_from: bool
    tied_on: bool


class Staff(NamedTuple):
    name: str
    is_low: bool  # for the bass clef
    bars: list[list[Event]]


class Score(NamedTuple):
    staves: list[Staff]
    resolution: int  # ticks in a quarter note

    def tick(self, quarter: float) -> float:
        """A little early, so that rounding can't move a change past the event that it is at."""
        return (quarter - EPSILON) * self.resolution


def key_sharps(key: Key | None) -> int:
    """The signature: sharps, or flats below 0."""
    return (7 * (key.tonic + 3 * key.minor) + 5) % 12 - 5 if key else 0


@lru_cache(maxsize=1024)
def spell(pitch: int, key: Key | None) -> Spelling:
    """The name that lies nearest to the key on the line of fifths."""
    lowest = key_sharps(key) - (2 if key and key.minor else 3)
    alteration, step = divmod((7 * pitch - lowest) % 12 + lowest + 1, 7)
    return Spelling("FCGDAEB"[step], alteration, (pitch - alteration) // 12 - 1)


def notate(piece: Piece, top_line: Ints | None = None) -> Score:
    """One staff for each voice of the pitched tracks, with `top_line`'s notes on the first."""
    is_drum = np.array([track.is_drum for track in piece.tracks])[piece.track]
    remaining = ~is_drum & (piece.duration > EPSILON)
    voices = []
    if top_line is not None:
        voices.append([[note] for note in top_line.tolist()])
        remaining[top_line] = False
    for track in np.unique(piece.track[remaining]):
        voices += _voices(piece, np.flatnonzero(remaining & (piece.track == track)))
    if not voices:
        raise SymsegError("it holds no pitched notes to put into notation")
    lines = [0.0, *piece.bar_starts[1:].tolist(), piece.end]
    resolution, ticks = _in_ticks(
        np.concatenate([lines, piece.onset, piece.onset + piece.duration])
    )
    edges = [ticks[line] for line in lines]
    return Score([_staff(piece, chords, edges, ticks, resolution) for chords in voices], resolution)


def _in_ticks(times: Floats) -> tuple[int, dict[float, int]]:
    """A resolution at which every time is a whole number, and those numbers."""
    distinct = np.unique(times)
    wholes, parts = np.divmod(distinct, 1)
    exact = {part: Fraction(part).limit_denominator(_FINEST) for part in set(parts.tolist())}
    resolution = math.lcm(*(fraction.denominator for fraction in exact.values()))
    within = {part: int(fraction * resolution) for part, fraction in exact.items()}
    rows = zip(distinct.tolist(), wholes.tolist(), parts.tolist(), strict=True)
    return resolution, {time: int(whole) * resolution + within[part] for time, whole, part in rows}


def _voices(piece: Piece, notes: Ints) -> list[list[list[int]]]:
    """Notes that start and end together are a chord, and each chord joins the first free voice."""
    chords: dict[tuple[float, float], list[int]] = {}
    onsets, durations = piece.onset[notes].tolist(), piece.duration[notes].tolist()
    for note, onset, duration in zip(notes.tolist(), onsets, durations, strict=True):
        chords.setdefault((onset, duration), []).append(note)
    voices: list[list[list[int]]] = []
    ends: list[float] = []
    for (onset, duration), chord in chords.items():
        free = next((voice for voice, end in enumerate(ends) if end < onset + EPSILON), len(ends))
        if free == len(ends):
            voices.append([])
            ends.append(0.0)
        voices[free].append(chord)
        ends[free] = onset + duration
    return voices


def _staff(
    piece: Piece,
    chords: Sequence[list[int]],
    edges: list[int],
    ticks: Mapping[float, int],
    resolution: int,
) -> Staff:
    leaders = [chord[0] for chord in chords]
    starts = [ticks[time] for time in piece.onset[leaders].tolist()]
    ends = [ticks[time] for time in (piece.onset[leaders] + piece.duration[leaders]).tolist()]
    spans: list[tuple[int, int, tuple[Spelling, ...]]] = []
    reached = 0
    for chord, end, (start, following) in zip(
        chords, ends, pairwise([*starts, edges[-1]]), strict=True
    ):
        pitches = tuple(spell(piece.pitch.item(note), piece.key) for note in chord)
        if reached < start:
            spans.append((reached, start, ()))
        reached = min(end, following)
        if reached <= start:
            raise SymsegError("a note is too short to put into notation")
        spans.append((start, reached, pitches))
    bars: list[list[Event]] = [[] for _ in edges[1:]]
    for start, end, pitches in [*spans, (reached, edges[-1], ())]:
        for bar in range(bisect_right(edges, start) - 1, bisect_left(edges, end)):
            time = max(start, edges[bar])
            for length, value, dots, tuplet in _values(min(end, edges[bar + 1]) - time, resolution):
                ties = bool(pitches) and time > start, bool(pitches) and time + length < end
                bars[bar].append(Event(time, length, value, dots, tuplet, pitches, *ties))
                time += length
    name = piece.tracks[piece.track[leaders[0]]].name
    return Staff(name, bool(np.median(piece.pitch[leaders]) < 57), bars)


@lru_cache(maxsize=1024)
def _values(ticks: int, resolution: int) -> tuple[tuple[int, float, int, tuple[int, int]], ...]:
    """The fewest printable values that add up to a length, from the longest down."""
    length = Fraction(ticks, resolution)
    actual = length.denominator // (length.denominator & -length.denominator)  # the odd factor
    normal = 1 << actual.bit_length() - 1
    left = length * actual / normal
    value, values = Fraction(8), []
    while left:
        while value > left:
            value /= 2
        dots = int(left >= value * Fraction(3, 2))
        printed = value * Fraction(2 + dots, 2)
        own_ticks = int(printed * normal / actual * resolution)
        values.append((own_ticks, float(value), dots, (actual, normal)))
        left -= printed
    return tuple(values)
