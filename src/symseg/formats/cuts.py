"""Which segment a written note belongs to, for the cutters of every notation."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from symseg.formats.reading import Place, Reading
from symseg.piece import EPSILON

_GRID = 5040 * 128  # steps in a quarter note, on which the two ends of a tie meet


@dataclass(eq=False)
class WrittenNote:
    """One note head or rest."""

    time: float
    end: float
    owner: int  # the segment in which its sound starts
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
        self.has_notes = [False] * len(starts)
        self._open_ties: dict[Hashable, list[tuple[Hashable, WrittenNote]]] = defaultdict(list)
        self._held_into: list[list[int]] = []

    def at(self, time: float) -> int:
        return bisect_right(self.starts, time + EPSILON) - 1

    def before(self, time: float) -> int:
        return max(self.at(time - 2 * EPSILON), 0)

    def tie(self, note: WrittenNote, pitch: Hashable, voice: Hashable) -> None:
        self._open_ties[pitch, round(note.end * _GRID)].append((voice, note))

    def continue_tie(self, note: WrittenNote, pitch: Hashable, voice: Hashable) -> None:
        """Give the note to the segment of one that is tied to it, in its own voice if possible."""
        if ties := self._open_ties.get((pitch, round(note.time * _GRID))):
            index = next((i for i, (other, _) in enumerate(ties) if other == voice), 0)
            _, earlier = ties.pop(index)
            note.owner, note.tied_from, earlier.tied_on = earlier.owner, True, True

    def hold(self, note: WrittenNote) -> None:
        """Let a segment last as long as its note. All notes are held before `during` is asked."""
        self.ends[note.owner] = max(self.ends[note.owner], note.end)
        self.has_notes[note.owner] |= note.end > note.time

    def during(self, start: float, end: float) -> Iterator[tuple[int, float, float]]:
        """Each segment that is under way in a span or at a moment, and its share of the span."""
        first = self.at(start)
        while (known := len(self._held_into)) <= first:
            earlier = [*self._held_into[-1], known - 1] if known else []
            self._held_into.append([s for s in earlier if self.ends[s] > self.starts[known]])
        for segment in (*self._held_into[first], *range(first, max(self.before(end), first) + 1)):
            if segment >= first or self.ends[segment] > start + EPSILON:
                yield segment, max(start, self.starts[segment]), min(end, self.ends[segment])
