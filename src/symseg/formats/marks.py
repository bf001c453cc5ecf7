"""Put marks into a score's own text, and leave the rest of it as it was."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symseg.core.markup import printable
from symseg.formats.reading import Place, Reading
from symseg.piece import EPSILON

Edit = tuple[int, int, str]  # the text between two offsets, and what takes its place
_LONGEST_TEXT = 60


class Marks(NamedTuple):
    phrases: Sequence[tuple[int, int]] = ()  # the index of each one's first and last note
    sections: Mapping[float, str] = {}
    subsections: Mapping[float, str] = {}
    markers: Sequence[tuple[float, str]] = ()  # of every segment of any level, at its start
    phrase_times: Sequence[float] = ()  # of their starts, where those may lie before the notes

    @property
    def has_sections(self) -> bool:
        return bool(self.sections or self.subsections)


def mark_text(kind: str, number: int, label: str | None, name: str | None) -> str:
    """Such as `Section 3 (B, chorus)`."""
    words = (" ".join(printable(text).split())[:_LONGEST_TEXT] for text in (label, name) if text)
    about = ", ".join(filter(None, words))
    return f"{kind.capitalize()} {number}" + (about and f" ({about})")


def phrase_places(
    reading: Reading, marks: Marks, rest_at: Callable[[Place, Place], Place] | None = None
) -> list[tuple[Place, Place]]:
    """A phrase that starts before its first note opens on a rest, if `rest_at` finds one.

    That is given something that is written at the phrase's start, and the note.
    """
    times = sorted(reading.anchors) if marks.phrase_times else []

    def opening(note: int) -> Place:
        place, onset = reading.places[note][0], float(reading.piece.onset[note])
        if rest_at and (count := bisect_right(marks.phrase_times, onset + EPSILON)):
            time = times[bisect_left(times, marks.phrase_times[count - 1] - EPSILON)]
            rest = rest_at(reading.anchors[time], place) if time < onset - EPSILON else None
            return place if rest is None else rest
        return place

    return [(opening(first), reading.places[last][1]) for first, last in marks.phrases]


def section_places(reading: Reading, names: Mapping[float, str]) -> Iterator[tuple[Place, str]]:
    times = sorted(reading.anchors)
    for time, name in names.items():
        if (index := bisect_left(times, time - EPSILON)) < len(times):
            yield reading.anchors[times[index]], name


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, reached = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[reached:start], new]
        reached = max(reached, end)
    return "".join(pieces) + text[reached:]
