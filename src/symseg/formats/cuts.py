"""Which segment a written note belongs to, for the cutters of every notation."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symseg.formats.excerpts import signs_by_span
from symseg.formats.reading import Place, Reading
from symseg.formats.signs import JUMPS, LANDMARKS, SignKind
from symseg.piece import EPSILON

NEEDS_JUMP = frozenset(LANDMARKS) - {"coda"}  # which is also a heading
_SIGN_DECIMALS = 5


class WrittenNote(NamedTuple):
    """One note head or rest."""

    time: float
    end: float
    owner: int  # the segment in which its sound starts
    sounds: bool = False  # unlike a rest, a grace note or a cue
    tied_from: bool = False
    tied_on: bool = False


def known_times(reading: Reading) -> dict[Place, float]:
    """The reader's time for each struck note, and for one note or rest at every other time."""
    times = {place: time for time, place in reading.anchors.items()}
    struck = (places[0] for places in reading.places)
    return times | dict(zip(struck, reading.piece.onset.tolist(), strict=True))


class Cuts:
    """A segment runs to the next one's start, or on for as long as one of its notes sounds."""

    def __init__(self, reading: Reading, starts: Sequence[float]) -> None:
        """Each start moves to the next written note or rest, and the first to time 0."""
        written = [*sorted(reading.anchors), reading.piece.end]
        later = (bisect_left(written, start - EPSILON, hi=len(written) - 1) for start in starts[1:])
        self.starts = [0.0, *(written[index] for index in later)]
        self.ends = [*self.starts[1:], reading.piece.end]
        self._signs: dict[tuple[int, float], set[SignKind]] = defaultdict(set)
        self.has_jumps = [False] * len(starts)
        for segment, signs in enumerate(signs_by_span(reading.signs, [0.0, *self.ends])):
            for sign in signs:
                self._signs[segment, round(sign.quarter, _SIGN_DECIMALS)].add(sign.kind)
                self.has_jumps[segment] |= sign.kind in JUMPS
        self.has_notes = [False] * len(starts)
        piece = self._piece = reading.piece
        self._owners = [self.at(onset) for onset in piece.onset.tolist()]
        for owner, end in zip(self._owners, (piece.onset + piece.duration).tolist(), strict=True):
            self.ends[owner], self.has_notes[owner] = max(self.ends[owner], end), True
        self._places = reading.places
        self._notes_at: dict[Place, list[int]] = defaultdict(list)
        for note, (place, _) in enumerate(reading.places):
            self._notes_at[place].append(note)
        for place, note in reading.continuations:
            self._notes_at[place].append(note)
        self._held_into: list[list[int]] = [[]]
        for earlier, start in enumerate(self.starts[1:]):
            candidates = (*self._held_into[-1], earlier)
            self._held_into.append([s for s in candidates if self.ends[s] > start + EPSILON])

    def at(self, time: float) -> int:
        return bisect_right(self.starts, time + EPSILON) - 1

    def before(self, time: float) -> int:
        return max(self.at(time - 2 * EPSILON), 0)

    def signs(self, segment: int, time: float) -> set[SignKind]:
        """Those that a segment keeps at a bar line. A repeat from its very start needs none."""
        kinds = self._signs.get((segment, round(time, _SIGN_DECIMALS)), set())
        return kinds - {"repeat start"} if time < self.starts[segment] + EPSILON else kinds

    def claim(self, place: Place, time: float, end: float, pitch: int | None = None) -> WrittenNote:
        """What the reader made of a note head, each once. `pitch` picks one of several there."""
        notes = self._notes_at.get(place, [])
        own = [note for note in notes if pitch in (None, self._piece.pitch[note])]
        if not own:
            return WrittenNote(time, end, self.at(time))
        notes.remove(note := own[0])
        first, last = self._places[note]
        return WrittenNote(time, end, self._owners[note], True, place != first, place != last)

    def during(self, start: float, end: float) -> Iterator[tuple[int, float, float]]:
        """Each segment that is under way in a span or at a moment, and its share of the span."""
        first = self.at(start)
        for segment in (*self._held_into[first], *range(first, max(self.before(end), first) + 1)):
            if segment >= first or self.ends[segment] > start + EPSILON:
                yield segment, max(start, self.starts[segment]), min(end, self.ends[segment])
