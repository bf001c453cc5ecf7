"""Find the beats and bars of one piece or of many files."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from symseg.api.find import find_in
from symseg.api.keywords import Names, listed
from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, StrPath, path_list
from symseg.core.workers import Failure, map_isolated
from symseg.formats.documents import Document, find_documents
from symseg.prepare.music import Music, from_document
from symseg.prepare.tasks import regrid
from symseg.results.beats import Beats, describe_beats, gridded_midi
from symseg.results.folder import OutputFolder
from symseg.results.names import Stems


def find_beats(music: Any) -> Beats:
    """The beats of one piece: a path, a `Piece`, or a music21 or symusic score.

    They are the file's own where those fit its notes, and are otherwise tracked.
    """
    return find_in(music, lambda read: describe_beats(_barred(read)), "track_files")


def track_files(
    paths: Paths,
    *,
    format: Names = (),
    output: StrPath = ".",
    overwrite: bool = False,
    jobs: int = 1,
) -> Iterator[Beats | Skipped]:
    """One answer for each piece in the files, folders and archives, in order, as it is ready.

    With the `format` "midi", each piece is written into the folder `output`, with its grid on
    the music.
    """
    if unknown := [name for name in listed(format) if name != "midi"]:
        raise SymsegError(f"no format '{unknown[0]}' for beats; choose midi")
    inputs, stems = path_list(paths), Stems()
    folder = OutputFolder(output, inputs, overwrite) if format else None
    wants_copy = folder is not None

    def work(document: Document) -> tuple[Beats, bytes]:
        return tracked_document(document, wants_copy)

    def saved(document: Document, answer: tuple[Beats, bytes] | Failure) -> Beats | Skipped:
        stem = stems.assign(document)
        if isinstance(answer, Failure):
            return Skipped(document.name, answer.reason)
        beats, copy = answer
        try:
            return (
                replace(beats, files=folder.save(document.source, stem, {".beats.mid": copy}))
                if folder
                else beats
            )
        except SymsegError as error:
            return Skipped(document.name, str(error))

    documents = (d for d in find_documents(inputs) if not (folder and folder.passes_over(d.source)))
    return (saved(*answer) for answer in map_isolated(work, documents, jobs))


def tracked_document(document: Document, wants_copy: bool) -> tuple[Beats, bytes]:
    music = _barred(from_document(document))
    return describe_beats(music), gridded_midi(music) if wants_copy else b""


def _barred(music: Music) -> Music:
    return replace(music, view=regrid(music.for_task("beats").view))
