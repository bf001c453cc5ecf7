"""What a user gets for one piece."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, cast

import numpy as np

from symseg.core.choices import TEXTURE
from symseg.core.steps import Steps
from symseg.methods import Segmenter, Task, segment_in_steps
from symseg.piece import Ints
from symseg.prepare.boundaries import Boundary, locate_starts
from symseg.prepare.hearing import Hearing
from symseg.prepare.music import Music
from symseg.prepare.view import View
from symseg.prepare.words import SungText
from symseg.results.outline import Found, Outline, Segment, Segmented
from symseg.results.table import writer_of
from symseg.segmentation import Segmentation


class Showable:
    """What can be done with any result that has its music."""

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write a picture, page, annotation or marked copy; the suffix says which."""
        from symseg.results.files import save_result

        save_result(cast(Found, self), path, overwrite)

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows."""
        return str(writer_of("svg")(self).decode())


@dataclass(frozen=True)
class Result(Segmented, Showable):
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
            style=self.style,
            is_fine=self.is_fine,
        )

    def symusic_notes(self, score: Any) -> list[list[Any]]:
        """For each segment, its notes in a symusic score of the same music, in order of time.

        They are the score's own objects, so a change to one changes the score.
        """
        from symseg.results.symusic_notes import counterparts

        view = self.music.view
        found = counterparts(view.file, view.members, score)
        spans = pairwise(_among_members(_edges(self.boundaries, view), view).tolist())
        return [[note for note in found[first:end] if note is not None] for first, end in spans]


def segment_music(music: Music, task: Task, segmenter: Segmenter) -> Steps[Result]:
    hearing = music.hearing(task)
    yield
    heard = yield from segment_in_steps(segmenter, hearing.heard.piece)
    yield
    folded = hearing.fold(heard)
    yield
    text = SungText(music.view)
    found = text.between_words(folded)
    return with_form(describe(music, task, found, text), hearing, heard, found)


def with_form(result: Result, hearing: Hearing, heard: Segmentation, found: Segmentation) -> Result:
    """`found` is what was `heard`, at its written places."""
    if not found.labels:
        return result
    played = hearing.form(heard, found)
    return result.but(form=(" " * (max(map(len, played)) > 1)).join(played))


def describe(
    music: Music,
    task: Task,
    found: Segmentation,
    text: SungText | None = None,
    is_fine: bool = False,
) -> Result:
    """Turn boundaries in the subject's time into segments in the file's."""
    view = music.view
    starts = locate_starts(view, found)
    kind = ("subsection" if is_fine else task[:-1]).capitalize()
    names = [
        f"{kind} {number} ({start.label})" if start.label else f"{kind} {number}"
        for number, start in enumerate(starts, 1)
    ]
    closing = view.end
    ends = [*[start.quarter for start in starts[1:]], round(closing, 6)]
    seconds = [start.seconds for start in starts[1:]]
    seconds.append(round(float(view.file.seconds_at(np.array([closing]))[0]), 6))
    more = _phrase_columns(starts, ends, view, text or SungText(view)) if view.is_melody else ()
    segments = tuple(map(Segment, names, starts, ends, seconds, *more))
    return Result(
        music.name,
        music.piece.title,
        task,
        view.choice,
        segments,
        music,
        grid=view.grid,
        style=view.style,
        is_fine=is_fine,
    )


def _phrase_columns(
    starts: list[Boundary], next_starts: list[float], view: View, text: SungText
) -> tuple[Sequence[Any], ...]:
    """Their last notes and their words. A note that is held into the next phrase is cut."""
    edges = _edges(starts[1:], view)
    lasts, released = edges[1:] - 1, (view.file.onset + view.file.duration)[view.members]
    if view.style == TEXTURE:
        released = np.maximum.reduceat(released, _among_members(edges, view)[:-1])
    else:
        released = released[lasts]
    ends = np.minimum(released, next_starts)
    return (
        lasts.tolist(),
        ends.round(6).tolist(),
        view.file.seconds_at(ends).round(6).tolist(),
        text.texts(np.array([start.quarter for start in starts])),
    )


def _edges(boundaries: list[Boundary], view: View) -> Ints:
    """The first note of each segment, and then the number of notes."""
    return np.array([0, *[start.note for start in boundaries], len(view.piece)])


def _among_members(edges: Ints, view: View) -> Ints:
    if view.style != TEXTURE:
        return edges
    return np.append(view.members.searchsorted(view.notes), len(view.members))[edges]
