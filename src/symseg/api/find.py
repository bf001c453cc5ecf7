"""Find the phrases or sections of one piece."""

import os
from collections.abc import Mapping
from typing import Any

from symseg.api.segmenters import ChosenMethod
from symseg.core.choices import DEFAULT_METHOD
from symseg.core.errors import SymsegError
from symseg.core.sources import StrPath
from symseg.formats.documents import Document
from symseg.methods import Method, Segmenter, Task
from symseg.prepare.music import Music, from_document, from_object, only_document
from symseg.prepare.tasks import TrackChoice
from symseg.results.result import Result, segment_music


def find_phrases(
    music: Any,
    *,
    method: Method = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    track: TrackChoice = None,
    unfold: bool = False,
) -> Result:
    """The phrases of one piece: a path, a `Piece`, or a music21 or symusic score.

    `track` is the melody's number, from 1, or its name. A `granularity` above 0 gives more and
    shorter phrases. `unfold` gives the piece as it is played, with its repeats written out.
    Raises `SymsegError` for a piece that can't be read whole.
    """
    segmenter = ChosenMethod("phrases", method, model, granularity)
    return _find("phrases", music, segmenter, track, unfold)


def find_sections(
    music: Any,
    *,
    method: Method = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    settings: Mapping[str, Any] | None = None,
    unfold: bool = False,
) -> Result:
    """The sections of one piece, as in `find_phrases`. `settings` are the method's own."""
    segmenter = ChosenMethod("sections", method, model, granularity, settings)
    return _find("sections", music, segmenter, None, unfold)


def segment_document(
    document: Document, task: Task, segmenter: Segmenter, track: TrackChoice, unfold: bool = False
) -> Result:
    return _segment(from_document(document), task, segmenter, track, unfold)


def _segment(
    music: Music, task: Task, segmenter: Segmenter, track: TrackChoice, unfold: bool
) -> Result:
    music = music.unfolded() if unfold else music
    return segment_music(music.for_task(task, track), task, segmenter)


def _find(task: Task, music: Any, segmenter: Segmenter, track: TrackChoice, unfold: bool) -> Result:
    if not isinstance(music, str | os.PathLike):
        return _segment(from_object(music), task, segmenter, track, unfold)
    document = only_document(music, "use segment_files, or name one, as in book.abc#2")
    try:
        return segment_document(document, task, segmenter, track, unfold)
    except SymsegError as error:
        raise type(error)(f"{document.name}: {error}") from None
