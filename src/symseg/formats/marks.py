"""Put marks into a score's own text, and leave the rest of it as it was."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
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

    @property
    def has_sections(self) -> bool:
        return bool(self.sections or self.subsections)


def mark_text(kind: str, number: int, label: str | None, name: str | None) -> str:
    """Such as `Section 3 (B, chorus)`."""
    words = (" ".join(printable(text).split())[:_LONGEST_TEXT] for text in (label, name) if text)
    about = ", ".join(filter(None, words))
    return f"{kind.capitalize()} {number}" + (about and f" ({about})")


def phrase_places(reading: Reading, marks: Marks) -> list[tuple[Place, Place]]:
    return [(reading.places[first][0], reading.places[last][1]) for first, last in marks.phrases]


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
