"""A piece as bars of notes, rests and ties, ready to be written in any notation."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.formats.lyrics import Syllable
from symseg.formats.underlay import Sung, underlay
from symseg.piece import EPSILON, Floats, Ints, Key, Piece

_FIFTHS = "FCGDAEB"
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


class _Chord(NamedTuple):
    start: int
    end: int
    pitches: list[int]  # none for a rest


class Staff(NamedTuple):
    name: str
    is_low: bool  # for the bass clef
    bars: list[list[list[Event]]]  # each with its voices, of which the first is never missing
    lyrics: Mapping[int, list[Sung]]  # by the tick at which their note is struck


class NotatedScore(NamedTuple):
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
    return Spelling(_FIFTHS[step], alteration, (pitch - alteration) // 12 - 1)


def accidentals(bar: list[list[Event]], sharps: int) -> set[tuple[int, Spelling]]:
    """The time and name of each note that the signature and its bar so far don't account for."""
    events = bar[0] if len(bar) == 1 else sorted(chain(*bar))
    altered: dict[tuple[str, int], int] = {}
    needed = set()
    for event in events:
        for name in () if event.tied_from else event.pitches:
            in_key = (sharps + 6 - _FIFTHS.index(name.letter)) // 7
            if altered.get((name.letter, name.octave), in_key) != name.alteration:
                altered[name.letter, name.octave] = name.alteration
                needed.add((event.time, name))
    return needed


def notated_tracks(piece: Piece) -> list[Ints]:
    """The notes of each staff: those of a pitched track that last any time."""
    notes = piece.pitched_notes
    notes = notes[np.argsort(piece.track[notes], kind="stable")]
    return np.split(notes, np.flatnonzero(np.diff(piece.track[notes])) + 1) if len(notes) else []


def notate(piece: Piece, lyrics: Sequence[Syllable] = ()) -> NotatedScore:
    """One staff for each pitched track, with as many voices as its notes need to be whole."""
    if not (tracks := notated_tracks(piece)):
        raise SymsegError("it holds no pitched notes to put into notation")
    lines = [0.0, *piece.bar_starts[1:].tolist(), piece.end]
    resolution, ticks = _in_ticks(
        np.concatenate([lines, piece.onset, piece.onset + piece.duration])
    )
    edges = [ticks[line] for line in lines]
    staves = [_staff(piece, notes, lyrics, edges, ticks, resolution) for notes in tracks]
    return NotatedScore(staves, resolution)


def _in_ticks(times: Floats) -> tuple[int, dict[float, int]]:
    """A resolution at which every time is a whole number, and those numbers."""
    distinct = np.unique(times)
    wholes, parts = np.divmod(distinct, 1)
    fractions = {part: exact(part) for part in set(parts.tolist())}
    resolution = math.lcm(*(fraction.denominator for fraction in fractions.values()))
    within = {part: int(fraction * resolution) for part, fraction in fractions.items()}
    rows = zip(distinct.tolist(), wholes.tolist(), parts.tolist(), strict=True)
    return resolution, {time: int(whole) * resolution + within[part] for time, whole, part in rows}


def _chords(piece: Piece, notes: Ints, ticks: Mapping[float, int]) -> list[_Chord]:
    """Notes that start and end together are a chord."""
    pitches: dict[tuple[int, int], list[int]] = {}
    onsets, ends = (
        piece.onset[notes].tolist(),
        (piece.onset[notes] + piece.duration[notes]).tolist(),
    )
    for onset, end, pitch in zip(onsets, ends, piece.pitch[notes].tolist(), strict=True):
        if ticks[end] <= ticks[onset]:
            raise SymsegError("a note is too short to put into notation")
        pitches.setdefault((ticks[onset], ticks[end]), []).append(pitch)
    return [_Chord(*span, own) for span, own in pitches.items()]


def _passages(chords: list[_Chord]) -> Iterator[list[list[_Chord]]]:
    """The voices of each run of overlapping chords. A chord joins the first voice that is free."""
    voices: list[list[_Chord]] = []
    reached = 0
    for chord in chords:
        if voices and chord.start >= reached:
            yield voices
            voices = []
        free = next((voice for voice in voices if voice[-1].end <= chord.start), None)
        if free is None:
            voices.append([chord])
        else:
            free.append(chord)
        reached = max(reached, chord.end)
    yield voices


def _voices(chords: list[_Chord]) -> list[list[_Chord]]:
    if all(earlier.end <= later.start for earlier, later in pairwise(chords)):
        return [chords]
    voices: dict[int, list[_Chord]] = {}
    for passage in _passages(chords):
        if len(passage) > 1:
            heads = [(c.start, pitch) for voice in passage for c in voice for pitch in c.pitches]
            # The highest goes first, for its stems. But order decides a unison's melody note.
            if len(set(heads)) == len(heads):
                passage.sort(key=lambda voice: -fmean(max(chord.pitches) for chord in voice))
        for number, voice in enumerate(passage):
            voices.setdefault(number, []).extend(voice)
    return list(voices.values())


def _staff(
    piece: Piece,
    notes: Ints,
    lyrics: Sequence[Syllable],
    edges: list[int],
    ticks: Mapping[float, int],
    resolution: int,
) -> Staff:
    bars: list[list[list[Event]]] = [[] for _ in edges[1:]]
    for number, chords in enumerate(_voices(_chords(piece, notes, ticks))):
        own: dict[int, list[Event]] = {} if number else {bar: [] for bar in range(len(bars))}
        reached = 0
        for chord in chords:
            for bar in range(bisect_right(edges, chord.start) - 1, bisect_left(edges, chord.end)):
                start, end = max(chord.start, edges[bar]), min(chord.end, edges[bar + 1])
                events = own.setdefault(bar, [])
                if (reached := max(reached, edges[bar])) < start:
                    events += rests_of(start - reached, resolution, reached)
                events += _events(start, end, chord, piece.key, resolution)
                reached = end
        for bar, events in own.items():
            reached = events[-1].time + events[-1].length if events else edges[bar]
            if reached < edges[bar + 1]:
                events += rests_of(edges[bar + 1] - reached, resolution, reached)
            bars[bar].append(events)
    track, onsets = int(piece.track[notes[0]]), piece.onset[notes]
    sung = underlay((syllable for syllable in lyrics if syllable.track == track), onsets)
    by_tick = {ticks[float(onsets[note])]: verses for note, verses in sung.items()}
    return Staff(piece.tracks[track].name, bool(np.median(piece.pitch[notes]) < 57), bars, by_tick)


def _events(
    time: int, end: int, chord: _Chord, key: Key | None, resolution: int
) -> Iterator[Event]:
    """A chord's share of one bar."""
    pitches = tuple([spell(pitch, key) for pitch in chord.pitches])
    for length, value, dots, tuplet in _values(end - time, resolution):
        ties = bool(pitches) and time > chord.start, bool(pitches) and time + length < chord.end
        yield Event(time, length, value, dots, tuplet, pitches, *ties)
        time += length


def exact(quarters: float) -> Fraction:
    return Fraction(quarters).limit_denominator(_FINEST)


def rests_of(ticks: int, resolution: int, time: int = 0) -> list[Event]:
    """Printable rests that fill a time."""
    return list(_events(time, time + ticks, _Chord(time, time + ticks, []), None, resolution))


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
