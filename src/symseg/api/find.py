"""Find the phrases or sections of one piece, or of many files. The commands call these."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from symseg.core.choices import COPY_FORMATS, DEFAULT_METHOD, FILE_FORMATS, TASKS
from symseg.core.errors import SymsegError
from symseg.core.sources import Paths, StrPath, path_list
from symseg.core.workers import Failure, map_isolated
from symseg.formats.documents import Document, find_documents
from symseg.methods import Options, Segmenter, Task, build_segmenter
from symseg.prepare.music import TrackChoice, from_document, from_object, only_document
from symseg.results.outline import Outline, Result, Skipped, segment_music
from symseg.results.output import Guard, Stems

_WIDEST_GRANULARITY = 100


def find_phrases(
    music: Any,
    *,
    method: str = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    track: TrackChoice = None,
) -> Result:
    """The phrases of one piece: a path, a `Piece`, or a music21 or symusic score.

    `track` is the melody's number, from 1, or its name. A `granularity` above 0 gives more and
    shorter phrases. Raises `SymsegError` for a piece that can't be read whole.
    """
    return _find("phrases", music, make_segmenter("phrases", method, model, granularity), track)


def find_sections(
    music: Any,
    *,
    method: str = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    settings: Mapping[str, Any] | None = None,
) -> Result:
    """The sections of one piece, as in `find_phrases`. `settings` are the method's own."""
    segmenter = make_segmenter("sections", method, model, granularity, settings)
    return _find("sections", music, segmenter, None)


def segment_files(
    task: Task,
    paths: Paths,
    *,
    method: str = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    settings: Mapping[str, Any] | None = None,
    track: TrackChoice = None,
    formats: Sequence[str] = (),
    output: StrPath = ".",
    split: bool = False,
    overwrite: bool = False,
    jobs: int = 1,
) -> Iterator[Outline | Skipped]:
    """One answer for each piece in the files, folders and archives, in order, as it is ready.

    Each of the `formats` is written for each piece into the folder `output`; with `split`, the
    music formats give one file for each segment. A bad piece costs only itself.
    """
    inputs = path_list(paths)
    if unknown := [name for name in formats if name not in FILE_FORMATS]:
        raise SymsegError(f"no format '{unknown[0]}'; choose from {', '.join(FILE_FORMATS)}")
    writes_music = not set(formats).isdisjoint(COPY_FORMATS)
    if split and not writes_music:
        raise SymsegError(f"splitting needs one of the formats {', '.join(COPY_FORMATS)}")
    if formats and os.path.lexists(output) and not os.path.isdir(output):
        raise SymsegError(f"{output}: not a folder")
    segmenter = make_segmenter(task, method, model, granularity, settings)
    guard = Guard(inputs, overwrite, copies=output if writes_music else None)
    stems = Stems()

    def work(job: tuple[Document, str]) -> Outline:
        document, stem = job
        result = segment_document(document, task, segmenter, track)
        if not formats:
            return result.outline()
        from symseg.results.files import render_files

        files = {
            Path(output, stem + ending): data
            for name in formats
            for ending, data in render_files(result, name, split)
        }
        guard.write(files)
        return replace(result.outline(), files=tuple(map(str, files)))

    documents = (d for d in find_documents(inputs) if not guard.is_earlier_copy(d.source.name))
    named = ((document, stems.assign(document) if formats else "") for document in documents)
    return (
        Skipped(document.name, answer.reason) if isinstance(answer, Failure) else answer
        for (document, _), answer in map_isolated(work, named, jobs)
    )


def make_segmenter(
    task: Task,
    method: str,
    model: StrPath | None = None,
    granularity: float = 0.0,
    settings: Mapping[str, Any] | None = None,
) -> Segmenter:
    check_task(task)
    if not abs(granularity) <= _WIDEST_GRANULARITY:
        raise SymsegError(
            f"the granularity must be a number within ±{_WIDEST_GRANULARITY}, not {granularity}"
        )
    options = Options(None if model is None else Path(model), granularity, settings or {})
    return build_segmenter(task, method, options)


def check_task(task: str) -> None:
    if task not in TASKS:
        raise SymsegError(f"no task '{task}'; choose from {', '.join(TASKS)}")


def segment_document(
    document: Document, task: Task, segmenter: Segmenter, track: TrackChoice
) -> Result:
    return segment_music(from_document(document).for_task(task, track), task, segmenter)


def _find(task: Task, music: Any, segmenter: Segmenter, track: TrackChoice) -> Result:
    if not isinstance(music, str | os.PathLike):
        return segment_music(from_object(music).for_task(task, track), task, segmenter)
    document = only_document(music, "use segment_files")
    try:
        return segment_document(document, task, segmenter, track)
    except SymsegError as error:
        raise type(error)(f"{document.name}: {error}") from None
