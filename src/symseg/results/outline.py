"""A piece's segments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from symseg.methods import Task
from symseg.piece import Record
from symseg.prepare.boundaries import Boundary
from symseg.prepare.music import Music
from symseg.prepare.view import FILE_GRID
from symseg.results.shapes import TableShape, as_columns, as_text

if TYPE_CHECKING:
    import pandas as pd

_SEGMENT_TYPES = {
    **dict.fromkeys(("source", "title", "melody"), "string"),
    "segment": "int32",
    "label": "string",
    "note": "int32",
    "quarter": "double",
    "bar": "int32",
    **dict.fromkeys(("seconds", "confidence", "end_quarter", "end_seconds"), "double"),
    "measure": "int32",
    "beat": "double",
    "grid": "string",
    "name": "string",
    "name_confidence": "double",
    "last_note": "int32",
    **dict.fromkeys(("last_note_end_quarter", "last_note_end_seconds"), "double"),
    **dict.fromkeys(("words", "style"), "string"),
}


class Segment(NamedTuple):
    name: str  # such as "Phrase 2" or "Section 3 (B)"
    start: Boundary
    end_quarter: float  # where the next segment starts, after any interlude
    end_seconds: float
    # The next four are for phrases alone.
    last_note: int | None = None  # counted as `start.note` is
    last_note_end_quarter: float | None = None  # where the phrase ends
    last_note_end_seconds: float | None = None
    words: str | None = None
    parent: int | None = None  # in an analysis, the number of its section, from 1

    def fields(self, names: tuple[str, ...] = ()) -> dict[str, Any]:
        """Two or more that are named, or else all, under their names in the tables."""
        names = names or tuple(_FIELD_PLACES)
        fields = dict(zip(names, _picker(names)(self + self.start), strict=True))
        for name in ("label", "name", "words"):
            if fields.get(name) is not None:
                fields[name] = as_text(fields[name])
        return fields

    def under(self, parent: int) -> "Segment":
        return Segment(*self[:-1], parent)  # in half the time of `_replace`


# Both have a `name`, and the start's is the one that stays.
_FIELD_PLACES = {name: place for place, name in enumerate(Segment._fields + Boundary._fields)}


@cache
def _picker(names: tuple[str, ...]) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    return itemgetter(*(_FIELD_PLACES[name] for name in names))


@dataclass(frozen=True)
class Outline(Record):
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
    is_fine: bool = field(default=False, kw_only=True)  # these are an analysis's subsections

    @property
    def level(self) -> str:
        return "subsections" if self.is_fine else self.task

    @property
    def boundaries(self) -> list[Boundary]:
        """The start of each segment but the first."""
        return [segment.start for segment in self.segments[1:]]

    def rows(self) -> list[dict[str, Any]]:
        facts = ("source", "title", "melody", "grid", "style", "level")
        shared = {name: as_text(getattr(self, name)) for name in facts}
        return [shared | {"segment": n} | own.fields() for n, own in enumerate(self.segments, 1)]

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each segment, with the columns of the CSV table."""
        return SEGMENTS.dataframe(self)


SEGMENTS = TableShape(
    "segments", "2", _SEGMENT_TYPES, lambda outline: as_columns(outline.rows(), _SEGMENT_TYPES)
)


@dataclass(frozen=True)
class Segmented(Outline):
    """A piece's segments together with its music, as the writers take them."""

    music: Music = field(repr=False, compare=False)
    # For some sections' starts, the earlier time at which their first phrase enters.
    upbeats: Mapping[float, float] = field(
        default_factory=dict, kw_only=True, repr=False, compare=False
    )


@dataclass(frozen=True)
class Layered:
    """All levels of a piece together with its music, as the writers take them."""

    source: str
    title: str
    form: str | None  # the sections' letters as played, such as "AABB"
    # "sections", "subsections" and "phrases", in that order, without any that couldn't be found.
    levels: Mapping[str, Segmented]
    music: Music = field(repr=False, compare=False)  # all its notes, under its true bars
    missing: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # why, for each level
    files: tuple[str, ...] = field(default=(), kw_only=True)  # that were written for it


Found = Segmented | Layered


def levels_of(found: Found) -> Mapping[str, Segmented]:
    return found.levels if isinstance(found, Layered) else {found.level: found}
