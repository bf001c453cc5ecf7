"""A piece's segments."""

from dataclasses import dataclass, field
from typing import NamedTuple

from symseg.methods import Task
from symseg.prepare.boundaries import Boundary
from symseg.prepare.music import Music
from symseg.prepare.view import FILE_GRID


class Segment(NamedTuple):
    name: str  # such as "Phrase 2" or "Section 3 (B)"
    start: Boundary
    end_quarter: float  # where the next segment starts, after any interlude
    end_seconds: float
    # The others are for phrases alone.
    last_note: int | None = None  # counted as `start.note` is
    last_note_end_quarter: float | None = None  # where the phrase ends
    last_note_end_seconds: float | None = None
    words: str | None = None


@dataclass(frozen=True)
class Outline:
    """A piece's segments, without its notes."""

    source: str
    title: str
    task: Task
    melody: str | None  # which notes the phrases were sought in, if there was a choice
    segments: tuple[Segment, ...]
    files: tuple[str, ...] = field(default=(), kw_only=True)  # that were written for it
    grid: str = field(default=FILE_GRID, kw_only=True)  # whose bars and beats are reported
    form: str | None = field(default=None, kw_only=True)  # the labels as played, such as "AABB"
    style: str | None = field(default=None, kw_only=True)  # of phrases: "line" or "texture"

    @property
    def boundaries(self) -> list[Boundary]:
        """The start of each segment but the first."""
        return [segment.start for segment in self.segments[1:]]


@dataclass(frozen=True)
class Segmented(Outline):
    """A piece's segments together with its music, as the writers take them."""

    music: Music = field(repr=False, compare=False)
