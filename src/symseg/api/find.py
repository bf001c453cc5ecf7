"""Find the phrases or sections of one piece."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from symseg.api.keywords import with_penalty
from symseg.api.segmenters import ChosenMethod
from symseg.core.choices import DEFAULT_METHOD
from symseg.core.errors import SymsegError
from symseg.core.sources import Paths, StrPath
from symseg.core.steps import Steps, Stepwise
from symseg.formats.documents import find_documents
from symseg.formats.labels.beat_files import BeatFile
from symseg.methods import Method, Segmenter, Task, takes_file_grid
from symseg.prepare.melody.style import notes_wanted
from symseg.prepare.music import Music, from_document, from_object, only_document
from symseg.prepare.tasks import GridChoice, TrackChoice
from symseg.prepare.view import FILE_GRID
from symseg.results.outline import Found
from symseg.results.result import Result, segment_music

if TYPE_CHECKING:
    from symseg.formats.labels.label_file import Labels

BeatSource = BeatFile | str | None
Answer = TypeVar("Answer")


class Finder(Protocol):
    """Finds one level of a piece, or all."""

    @property
    def name(self) -> str: ...  # in the names of its files

    @property
    def is_outside(self) -> bool: ...

    def steps(self, music: Music, /) -> Steps[Found]: ...

    def __call__(self, music: Music, /) -> Found: ...


def find_phrases(
    music: Any,
    *,
    method: Method = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    track: int | str | None = None,
    style: str | None = None,
    unfold: bool = False,
    beats: StrPath | None = None,
    labels: "Labels | None" = None,
) -> Result:
    """The phrases of one piece: a path, a `Piece`, or a music21 or symusic score.

    `track` is the melody's number, from 1, or its name. `style` is "line" for the phrases of a
    melody or "texture" for those of all voices; without it, that is judged from the music.
    A `granularity` above 0 gives more and shorter phrases.
    `unfold` gives the piece as it is played, with its repeats written out.
    `beats` is a file of beats to lay over MIDI, or "file" to trust its own grid.
    If the piece is in the `labels`, it gets its phrases from there.
    Raises `SymsegError` for a piece that can't be read whole.
    """
    segmenter = ChosenMethod("phrases", method, model, granularity)
    wanted = notes_wanted(track, style, segmenter.hears_textures)
    finder = LevelFinder("phrases", segmenter, wanted, unfold, open_beats(beats))
    return cast(Result, find_in(music, with_labels(finder, labels, [music])))


def find_sections(
    music: Any,
    *,
    method: Method = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    fine: bool = False,
    penalty: float | None = None,
    settings: Mapping[str, Any] | None = None,
    unfold: bool = False,
    beats: StrPath | None = None,
    labels: "Labels | None" = None,
) -> Result:
    """The sections of one piece, as in `find_phrases`.

    `fine` gives the level below them instead. `settings` are the method's own, and
    `penalty` is that of `pelt` and `binseg`.
    """
    settings = with_penalty(settings, penalty)
    segmenter = ChosenMethod("sections", method, model, granularity, settings, fine)
    finder = LevelFinder("sections", segmenter, None, unfold, open_beats(beats))
    return cast(Result, find_in(music, with_labels(finder, labels, [music], fine)))


@dataclass(frozen=True)
class LevelFinder(Stepwise[Music, Result]):
    """One task's method with its options, which gives a piece's result."""

    name: Task
    segmenter: ChosenMethod
    track: TrackChoice = None
    unfold: bool = False
    beats: BeatSource = None

    @property
    def is_outside(self) -> bool:
        return self.segmenter.is_outside

    def steps(self, music: Music) -> Steps[Result]:
        music = music.unfolded() if self.unfold else music
        music = music.for_task(self.name, self.track, grid_for(music, self.beats, self.segmenter))
        yield
        return (yield from segment_music(music, self.name, self.segmenter))


def with_labels(
    finder: Finder, labels: "Labels | None", inputs: Sequence[StrPath], fine: bool = False
) -> Finder:
    if labels is None:
        return finder
    if not all(isinstance(one, str | os.PathLike) for one in inputs):
        raise SymsegError("labels name their pieces' files, so give the piece as a path")
    from symseg.api.corrections import Corrected, open_corrections

    files = open_corrections(labels, finder.name, inputs, fine)
    return Corrected(finder.steps, finder.name, finder.is_outside, files)


def open_beats(beats: StrPath | None, paths: Paths = ()) -> BeatSource:
    """Reads the file once for all the pieces in `paths`."""
    if beats is None:
        return None
    if beats == FILE_GRID:
        return FILE_GRID
    file = BeatFile(beats)
    if (
        paths
        and file.names_no_piece
        and len(list(islice(find_documents(paths, quiet=True), 2))) > 1
    ):
        raise SymsegError(f"{beats}: the beats of one piece; for several, give JSONL with sources")
    return file


def grid_for(music: Music, beats: BeatSource, segmenter: Segmenter) -> GridChoice:
    grid = beats.beats_of(music.name) if isinstance(beats, BeatFile) else beats
    return grid or (FILE_GRID if takes_file_grid(segmenter) else None)


def find_in(music: Any, find: Callable[[Music], Answer], for_many: str = "segment_files") -> Answer:
    """`music` is a path or an object in memory. An error names the file."""
    if not isinstance(music, str | os.PathLike):
        return find(from_object(music))
    document = only_document(music, f"use {for_many}, or name one, as in book.abc#2")
    try:
        return find(from_document(document))
    except SymsegError as error:
        raise type(error)(f"{document.name}: {error}") from None
