"""What a user gets for one piece."""

import os
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from symseg.methods import Segmenter, Task
from symseg.prepare.boundaries import Boundary, locate
from symseg.prepare.music import Music
from symseg.segmentation import Segmentation


class Segment(NamedTuple):
    name: str  # such as "Phrase 2" or "Section 3 (B)"
    start: Boundary
    end_quarter: float
    end_seconds: float


@dataclass(frozen=True)
class Outline:
    """A piece's segments, without its notes."""

    source: str
    title: str
    task: Task
    melody: str | None  # which notes the phrases were sought in, if there was a choice
    segments: tuple[Segment, ...]
    files: tuple[str, ...] = field(default=(), kw_only=True)  # that were written for it

    @property
    def boundaries(self) -> list[Boundary]:
        """The start of each segment but the first."""
        return [segment.start for segment in self.segments[1:]]


@dataclass(frozen=True)
class Result(Outline):
    """A piece's segments together with its music."""

    music: Music = field(repr=False, compare=False)

    def outline(self) -> Outline:
        return Outline(self.source, self.title, self.task, self.melody, self.segments)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write a picture, page, annotation or marked copy; the suffix says which."""
        from symseg.results.files import save_result

        save_result(self, path, overwrite)


def segment_music(music: Music, task: Task, segmenter: Segmenter) -> Result:
    return describe(music, task, segmenter([music.subject])[0])


def describe(music: Music, task: Task, found: Segmentation) -> Result:
    """Turn boundaries in the subject's time into segments in the file's."""
    subject, piece = music.subject, music.piece
    starts = np.append(0.0, found.quarters)
    confidence = None if found.confidence is None else np.append(1.0, found.confidence)
    located = locate(subject, replace(found, quarters=starts, confidence=confidence, labels=None))
    end = piece.end
    if music.melody:
        notes = subject.note_at(starts)
        # A bar's number counts the file's bars, by the written time of the note.
        on_grid = locate(piece, Segmentation(subject.onset[notes] + music.melody.start))
        played = locate(piece, Segmentation(music.onsets[notes]))
        located = [
            own._replace(quarter=true.quarter, seconds=true.seconds, bar=written.bar)
            for own, true, written in zip(located, played, on_grid, strict=True)
        ]
        end = float((piece.onset + piece.duration)[music.melody.notes[-1]])
    located[0] = located[0]._replace(confidence=None)
    ends = [*located[1:], *locate(piece, Segmentation(np.array([end])))]
    labels = found.labels or [None] * len(located)
    segments = tuple(
        Segment(_name(task, number, label), start._replace(label=label), end.quarter, end.seconds)
        for number, (start, end, label) in enumerate(zip(located, ends, labels, strict=True), 1)
    )
    melody = music.melody.choice if music.melody else None
    return Result(music.name, piece.title, task, melody, segments, music)


def _name(task: Task, number: int, label: str | None) -> str:
    return f"{task[:-1].capitalize()} {number}" + (f" ({label})" if label else "")
