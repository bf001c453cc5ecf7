"""A piece together with what its file says beside the notes, and the builder that makes one."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from heapq import merge
from operator import itemgetter
from typing import Any

import numpy as np

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_BARS, MAX_NOTES, MAX_PARTS, MAX_TEXT_BYTES, check_limit
from symseg.core.text import decode
from symseg.formats.form import WrittenForm
from symseg.formats.lyrics import Deferred, Lyrics, Syllable, from_hyphenated
from symseg.formats.repeats import order_by_signs
from symseg.formats.signs import Passage, Sign
from symseg.formats.ties import tied_notes
from symseg.piece import (
    DECIMALS,
    DEFAULT_VELOCITY,
    EPSILON,
    Floats,
    Ints,
    Key,
    Meter,
    Piece,
    Tempo,
    Track,
)

PITCH_CLASSES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
DEFAULT_DRUM = 38  # the snare drum, for a stroke whose instrument isn't given
_METER_TERM = r"\(?(\d+(?:\+\d+)*)\)?/(\d+)"
_METER = re.compile(rf"{_METER_TERM}(?:\+{_METER_TERM}){{0,8}}")
_LARGEST_METER = 1024  # above or below the line
_LONGEST_BAR = 64  # quarter notes; it turns the limit on bars into one on unbarred music

# Where something is written in its file. Only a format's reader and writer know the form.
Place = Any
_Note = tuple[float, float, int, int, Place, Place]  # onset, duration, pitch, track and places
_Rest = tuple[int, float, Place]  # the notes that are written before it, its time and its place


@dataclass(frozen=True, eq=False)
class Reading:
    piece: Piece
    id: str = ""  # the collection's own id
    # For each track that marks phrases, the times at which they open.
    phrase_marks: Mapping[int, Sequence[float]] = field(default_factory=dict)
    section_marks: Mapping[float, str] = field(default_factory=dict)
    # For each note, where it is struck and where its last tie ends.
    places: Sequence[tuple[Place, Place]] = ()
    find_anchors: Callable[[], dict[float, Place]] = dict  # only an edit of the file needs them
    mark_places: Sequence[Place] = ()  # of kern's braces
    # Each written note that a tie leads to, with the index of the note that it lengthens.
    continuations: Sequence[tuple[Place, int]] = ()
    has_durations: bool = True  # False for kern that is timed only by its lines
    signs: tuple[Sign, ...] = ()  # in order of time
    playing_order: tuple[Passage, ...] = ()  # empty if the piece is played straight through
    lyrics: Lyrics = tuple

    @cached_property
    def anchors(self) -> Mapping[float, Place]:
        """The first note or rest that is written at each time."""
        return self.find_anchors()

    def without_part_order(self) -> "Reading":
        """For scoring against the file's section labels, at which an order of parts would jump."""
        return replace(self, playing_order=order_by_signs(self.signs, self.piece))

    @property
    def reference(self) -> Floats | None:
        """A one-voice tune's inner phrase starts, or None if it marks no phrases.

        A phrase starts at the next note that is struck, past any rest or tie.
        """
        if not self.phrase_marks:
            return None
        notes = np.unique(self.piece.note_at(np.concatenate(list(self.phrase_marks.values()))))
        return self.piece.onset[notes[(notes > 0) & (notes < len(self.piece))]]


def parse_meter(time: float, text: str) -> Meter:
    """A meter such as 3/4, 2+3/8 or 3/8+2/4. Any other text means free meter."""
    match = _METER.match(text)
    return Meter(time, *_fraction(match[0])) if match else Meter(time)


@lru_cache(maxsize=256)
def _fraction(meter: str) -> tuple[int, int]:
    terms = [
        (sum(map(float, beats.split("+"))), float(unit))
        for beats, unit in re.findall(_METER_TERM, meter)
    ]
    if not all(0 < number <= _LARGEST_METER for term in terms for number in term):
        raise UnreadableError(f"impossible meter {meter[:40]}")
    denominator = math.lcm(*(int(unit) for _, unit in terms))
    numerator = sum(int(beats) * denominator // int(unit) for beats, unit in terms)
    if denominator > _LARGEST_METER:
        raise UnreadableError(f"impossible meter {meter[:40]}")
    return numerator, denominator


def score_source(data: bytes) -> str:
    check_limit(len(data), MAX_TEXT_BYTES, "bytes of kern or ABC for one piece")
    return decode(data)


def _anchors_of(notes: list[_Note], rests: list[_Rest]) -> dict[float, Place]:
    anchors: dict[float, Place] = {}
    struck = ((index, note[0], note[4]) for index, note in enumerate(notes) if note[4] is not None)
    for _, time, place in merge(rests, struck, key=itemgetter(0)):
        anchors.setdefault(time, place)
    return anchors


class ReadingBuilder:
    """Takes a score's events, each track's in the order in which they are written."""

    def __init__(self) -> None:
        self.title = ""
        self.id = ""
        self.key: Key | None = None
        self.sharps: int | None = None  # of the first key signature, for a file that names no key
        self.tracks: list[Track] = []
        self.bar_lines: list[float] = []
        self.phrase_marks: dict[int, list[float]] = {}
        self.section_marks: dict[float, str] = {}
        self.mark_places: list[Place] = []
        self.syllables: list[Syllable] = []  # with their hyphens
        self.form = WrittenForm()
        self.notes: list[_Note] = []  # a reader that adds its own calls `check_size`
        self._rests: list[_Rest] = []
        self._end_of_rests = 0.0
        self._meters: dict[float, Meter] = {}
        self._tempos: dict[float, float] = {}
        self._tie_starts: set[int] = set()
        self._tie_ends: set[int] = set()

    @property
    def end(self) -> float:
        return max([self._end_of_rests, *[note[0] + note[1] for note in self.notes]])

    def check_size(self) -> None:
        check_limit(len(self.notes), MAX_NOTES, "notes")
        check_limit(len(self.notes) + len(self._rests), 2 * MAX_NOTES, "notes and rests")

    def check_pitch(self, pitch: int) -> None:
        """Of the next note."""
        if not 0 <= pitch <= 127:
            raise UnreadableError(f"note {len(self.notes) + 1} lies outside the MIDI range")

    def add_track(self, track: Track) -> int:
        self.tracks.append(track)
        check_limit(len(self.tracks), MAX_PARTS, "parts")
        return len(self.tracks) - 1

    def note(
        self,
        track: int,
        time: float,
        duration: float,
        pitch: int,
        place: Place,
        ends_tie: bool = False,
    ) -> int:
        """Add a written note. Returns its index, for `tie`."""
        index = len(self.notes)
        if index >= MAX_NOTES or not 0 <= pitch <= 127:  # spares two calls for each note
            self.check_pitch(pitch)
            check_limit(index + 1, MAX_NOTES, "notes")
        self.notes.append((time, duration, pitch, track, place, place))
        if ends_tie:
            self._tie_ends.add(index)
        return index

    def tie(self, index: int) -> tuple[int, float]:
        """Let the same pitch continue this note, if it follows at once. Returns which and when."""
        self._tie_starts.add(index)
        time, duration, pitch, *_ = self.notes[index]
        return pitch, time + duration

    def strikes_since(self, count: int) -> list[tuple[float, int]]:
        """The time and track of each note or chord after the first `count` notes."""
        return list(dict.fromkeys((note[0], note[3]) for note in self.notes[count:]))

    def rest(self, time: float, duration: float, place: Place = None) -> None:
        if place is not None:
            self._rests.append((len(self.notes), time, place))
            self.check_size()
        self._end_of_rests = max(self._end_of_rests, time + duration)

    def bar_line(self, time: float) -> None:
        if not self.bar_lines or time > self.bar_lines[-1] + EPSILON:
            self.bar_lines.append(time)
            if len(self.bar_lines) > MAX_BARS:
                check_limit(len(self.bar_lines) - 1, MAX_BARS, "bars")

    def start_phrase(self, track: int, time: float) -> None:
        self.phrase_marks.setdefault(track, []).append(time)

    def tempo(self, time: float, quarters_per_minute: float) -> None:
        if 0 < quarters_per_minute < np.inf:
            self._tempos[round(time, DECIMALS)] = quarters_per_minute

    def meter(self, time: float, text: str) -> Meter | None:
        meter = parse_meter(round(time, DECIMALS), text)
        self._meters[meter.quarter] = meter
        return None if meter.is_free else meter

    def finish(self, has_durations: bool = True) -> Reading:
        if not self.notes:
            raise UnreadableError("it holds no notes")
        end, find_anchors = self.end, partial(_anchors_of, self.notes, self._rests)
        check_limit(end / _LONGEST_BAR, MAX_BARS, "bars")
        continuations = self._join_ties() if self._tie_starts else []
        times, lengths, pitches, tracks, firsts, lasts = zip(*self.notes, strict=True)
        count, places = len(times), list(zip(firsts, lasts, strict=True))
        onset = np.fromiter(times, float, count).round(DECIMALS)
        duration = np.fromiter(lengths, float, count).round(DECIMALS)
        pitch, track = np.fromiter(pitches, np.int64, count), np.fromiter(tracks, np.int64, count)
        if np.count_nonzero(onset[1:] < onset[:-1]):
            order = onset.argsort(kind="stable")
            onset, duration, pitch, track = (own[order] for own in (onset, duration, pitch, track))
            places, ranks = [places[index] for index in order.tolist()], order.argsort().tolist()
            continuations = [(place, ranks[index]) for place, index in continuations]
        piece = Piece(
            onset=onset,
            duration=duration,
            pitch=pitch,
            velocity=np.full(count, DEFAULT_VELOCITY),
            track=track,
            end=round(end, DECIMALS),
            bar_starts=self._bar_starts(end),
            meters=self._meter_changes(),
            key=self.key or self._key_from_signature(onset, pitch),
            tempos=tuple(Tempo(*item) for item in sorted(self._tempos.items())),
            tracks=tuple(self.tracks),
            title=self.title,
        )
        piece, signs, order_played = self.form.finish(piece)
        return Reading(
            piece,
            self.id,
            self.phrase_marks,
            self.section_marks,
            places,
            find_anchors,
            self.mark_places,
            continuations,
            has_durations,
            signs,
            order_played,
            Deferred(partial(from_hyphenated, self.syllables)) if self.syllables else tuple,
        )

    def _join_ties(self) -> list[tuple[Place, int]]:
        """Returns the place of each held note, with the new index of the note that it lengthens."""
        notes, held = self.notes, {}
        for struck, index in tied_notes(notes, self._tie_starts, self._tie_ends):
            (onset, _, pitch, track, place, _), last = notes[struck], notes[index]
            notes[struck] = onset, last[0] + last[1] - onset, pitch, track, place, last[5]
            held[index] = struck
        gone = sorted(held)
        self.notes = [note for index, note in enumerate(notes) if index not in held]
        return [
            (notes[index][4], struck - bisect_left(gone, struck)) for index, struck in held.items()
        ]

    def _bar_starts(self, end: float) -> Floats:
        inner = self.bar_lines[: bisect_left(self.bar_lines, end - EPSILON)]
        lines = np.array([0.0, *inner] if inner else []).round(DECIMALS)
        return lines[1:] if inner and not lines[1] else lines

    def _meter_changes(self) -> tuple[Meter, ...]:
        changes = [Meter(0.0)]
        for meter in sorted(self._meters.values()):
            if meter[1:] != changes[-1][1:]:
                changes.append(meter)
        return tuple(changes[1:])

    def _key_from_signature(self, onset: Floats, pitch: Ints) -> Key | None:
        """Major, unless the lowest closing note is the tonic of the relative minor."""
        if self.sharps is None:
            return None
        major = 7 * self.sharps % 12
        final = int(pitch[onset == onset[-1]].min()) % 12
        return Key(final, True) if final == (major + 9) % 12 else Key(major, False)
