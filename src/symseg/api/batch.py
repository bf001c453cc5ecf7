"""Find the phrases or sections of many files.

Workers only compute. This process writes every file, so a worker that is killed leaves nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from symseg.api.find import Finder, LevelFinder, open_beats, with_labels
from symseg.api.keywords import Names, formats_to_write, listed, with_penalty
from symseg.api.segmenters import ChosenMethod, check_task
from symseg.core.choices import DEFAULT_METHOD
from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, StrPath, path_list
from symseg.core.steps import Steps
from symseg.core.workers import Failure, map_isolated
from symseg.formats.documents import Book, Document, find_books, find_documents
from symseg.methods import Method, Task
from symseg.prepare.melody.style import notes_wanted
from symseg.prepare.music import from_document
from symseg.results.names import Stems
from symseg.results.outline import Found, Layered, Outline
from symseg.results.result import Result
from symseg.results.table import FILE_FORMATS

if TYPE_CHECKING:
    from symseg.formats.labels.label_file import Labels
    from symseg.results.folder import OutputFolder

Kept = Outline | Layered  # what comes back from a worker


class _Rendered(NamedTuple):
    outline: Kept
    files: dict[str, bytes]  # by the end of their names


_Answers = Iterator[tuple[Document, _Rendered | Failure]]


def segment_files(
    task: Task,
    paths: Paths,
    *,
    method: Method = DEFAULT_METHOD,
    model: StrPath | None = None,
    granularity: float = 0.0,
    fine: bool = False,
    penalty: float | None = None,
    settings: Mapping[str, Any] | None = None,
    track: int | str | None = None,
    style: str | None = None,
    unfold: bool = False,
    beats: StrPath | None = None,
    labels: "Labels | None" = None,
    format: Names = (),
    output: StrPath = ".",
    split: bool = False,
    overwrite: bool = False,
    jobs: int = 1,
    formats: Sequence[str] = (),
) -> Iterator[Outline | Skipped]:
    """One answer for each piece in the files, folders and archives, in order, as it is ready.

    Each `format` is written for each piece into the folder `output`; with `split`, the
    music formats give one file for each segment. A bad piece costs only itself.
    A piece that is in the `labels` gets its segments from there.
    `formats` is release 0.1.0's name for `format`.
    """
    check_task(task)
    inputs = path_list(paths)
    settings = with_penalty(settings, penalty)
    segmenter = ChosenMethod(task, method, model, granularity, settings, fine)
    wanted = notes_wanted(track, style, segmenter.hears_textures)
    finder = LevelFinder(task, segmenter, wanted, unfold, open_beats(beats, inputs))
    corrected = with_labels(finder, labels, inputs, fine)
    return run_batch(corrected, inputs, [*listed(format), *formats], output, split, overwrite, jobs)


def kept(found: Found) -> Kept:
    return found.outline() if isinstance(found, Result) else found


def _find(finder: Finder, keep: Callable[[Found], Any], document: Document) -> Steps[Any]:
    music = yield from from_document.steps(document)
    yield
    found = yield from finder.steps(music)
    yield
    return keep(found)


def find_each(
    finder: Finder, inputs: Sequence[StrPath], keep: Callable[[Found], Any], jobs: int
) -> Iterator[Any]:
    """For each piece a `Skipped`, or what its worker will `keep` of the finder's answer."""
    work = partial(_find, finder, keep)
    answers = map_isolated(work, find_documents(inputs), jobs, reuse=not finder.is_outside)
    for document, answer in answers:
        yield Skipped(document.name, answer.reason) if isinstance(answer, Failure) else answer


def run_batch(
    finder: Finder,
    inputs: Sequence[StrPath],
    formats: Sequence[str],
    output: StrPath,
    split: bool,
    overwrite: bool,
    jobs: int,
) -> Iterator[Any]:
    """For each piece, what is `kept` of the finder's answer, or a `Skipped`."""
    if unknown := [name for name in formats if name not in FILE_FORMATS]:
        raise SymsegError(f"no format '{unknown[0]}'; choose from {', '.join(FILE_FORMATS)}")
    formats = formats_to_write(formats, split)
    if not formats:
        return find_each(finder, inputs, kept, jobs)
    from symseg.results.files import render_files
    from symseg.results.folder import OutputFolder

    def render(result: Found) -> _Rendered:
        files = dict(file for name in formats for file in render_files(result, name, split))
        return _Rendered(kept(result), files)

    work, folder = partial(_find, finder, render), OutputFolder(output, inputs, overwrite)
    saver = _Saver(finder.name, folder)
    documents = saver.documents_of(find_books(inputs))
    saved = saver.save_all(map_isolated(work, documents, jobs, reuse=not finder.is_outside))
    if "html" not in formats:
        return saved
    from symseg.results.pages.index import with_index

    return with_index(saved, Path(output), finder.name, folder)


class _Saver:
    """Writes each piece's files as they come, and a book's marked copy after its last piece."""

    def __init__(self, name: str, folder: "OutputFolder") -> None:
        self._name = name
        self._folder = folder
        self._stems = Stems()
        self._books: list[Book] = []  # those whose pieces are at work, in order

    def documents_of(self, books: Iterable[Book]) -> Iterator[Document]:
        for book in books:
            if not self._folder.passes_over(book.source):
                self._books.append(book)
                yield from book

    def save_all(self, answers: _Answers) -> Iterator[Kept | Skipped]:
        for first in answers:
            book = self._books.pop(0)
            own = (next(answers) if index else first for index in range(len(book)))
            if book.is_whole and len(book) > 1:
                yield from self._save_book(book, own)
            else:
                yield from (self._save(*answer) for answer in own)
        self._folder.copies.report()

    def _save(self, document: Document, answer: _Rendered | Failure) -> Kept | Skipped:
        # A piece that fails keeps its name, so that mending it renames no other.
        stem = self._stems.assign(document)
        if isinstance(answer, Failure):
            return Skipped(document.name, answer.reason)
        try:
            return replace(
                answer.outline, files=self._folder.save(document.source, stem, answer.files)
            )
        except SymsegError as error:
            return Skipped(document.name, str(error))

    def _save_book(self, book: Book, answers: _Answers) -> Iterator[Kept | Skipped]:
        whole = Document(book.source)
        ending = f".{self._name}{whole.suffix}"
        marked: dict[str, bytes] = {}
        held: list[Kept | Skipped] = []
        for document, answer in answers:
            if isinstance(answer, _Rendered) and ending in answer.files:
                marked[document.number] = answer.files.pop(ending)
            held.append(self._save(document, answer))
            if not marked:
                yield held.pop()
        if not marked:
            return
        try:
            files = {ending: book.with_edits(marked)}
            name = self._folder.save(book.source, self._stems.assign(whole), files)
        except SymsegError as error:
            yield from (
                a if isinstance(a, Skipped) else Skipped(a.source, str(error)) for a in held
            )
        else:
            yield from (
                a if isinstance(a, Skipped) else replace(a, files=a.files + name) for a in held
            )
