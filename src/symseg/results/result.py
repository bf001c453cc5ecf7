"""What a user gets for one piece."""

import os
from dataclasses import dataclass, replace

import numpy as np

from symseg.methods import Segmenter, Task
from symseg.prepare.boundaries import labelled, locate
from symseg.prepare.music import Music
from symseg.results.outline import Outline, Segment, Segmented
from symseg.segmentation import Segmentation


@dataclass(frozen=True)
class Result(Segmented):
    """A piece's segments and its music, which can be saved."""

    def outline(self) -> Outline:
        return Outline(
            self.source,
            self.title,
            self.task,
            self.melody,
            self.segments,
            grid=self.grid,
            form=self.form,
        )

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write a picture, page, annotation or marked copy; the suffix says which."""
        from symseg.results.files import save_result

        save_result(self, path, overwrite)


def segment_music(music: Music, task: Task, segmenter: Segmenter) -> Result:
    hearing = music.hearing(task)
    heard = segmenter([hearing.heard.piece])[0]
    found = hearing.fold(heard)
    result = describe(music, task, found)
    if not found.labels:
        return result
    played = hearing.form(heard, found)
    return replace(result, form=(" " * (max(map(len, played)) > 1)).join(played))


def describe(music: Music, task: Task, found: Segmentation) -> Result:
    """Turn boundaries in the subject's time into segments in the file's."""
    view, starts = music.view, np.append(0.0, found.quarters)
    confidence = None if found.confidence is None else np.append(1.0, found.confidence)
    located = locate(view, Segmentation(starts, confidence))
    located[0] = located[0]._replace(confidence=None)
    closing = round(view.end, 6), round(float(view.file.seconds_at(np.array([view.end]))[0]), 6)
    ends = [*((start.quarter, start.seconds) for start in located[1:]), closing]
    located = [labelled(start, found, index) for index, start in enumerate(located)]
    segments = tuple(
        Segment(_name(task, number, start.label), start, *end)
        for number, (start, end) in enumerate(zip(located, ends, strict=True), 1)
    )
    return Result(music.name, music.piece.title, task, view.choice, segments, music, grid=view.grid)


def _name(task: Task, number: int, label: str | None) -> str:
    return f"{task[:-1].capitalize()} {number}" + (f" ({label})" if label else "")
