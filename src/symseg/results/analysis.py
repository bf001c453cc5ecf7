"""A piece's whole form: its sections, subsections and phrases."""

from dataclasses import dataclass, field

from symseg.prepare.music import Music
from symseg.results.result import Result


@dataclass(frozen=True)
class Analysis:
    source: str
    title: str
    form: str | None  # the sections' letters as played, such as "AABB"
    # "sections", "subsections" and "phrases", in that order, without any that couldn't be found.
    levels: dict[str, Result]
    music: Music = field(repr=False, compare=False)  # all its notes, under its true bars
