"""Find the beats and bars of one piece or of many files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, StrPath, path_list
from symseg.core.workers import Failure, map_isolated
from symseg.formats.documents import Document, find_documents
from symseg.prepare.music import Music, from_document, from_object, only_document
from symseg.prepare.tasks import regrid
from symseg.results.beats import Beats, describe_beats, gridded_midi
from symseg.results.folder import OutputFolder
from symseg.results.names import Stems


def find_beats(music: Any) -> Beats:
    """The beats of one piece: a path, a `Piece`, or a music21 or symusic score.

    They are the file's own where those fit its notes, and are otherwise tracked.
    """
    if not isinstance(music, str | os.PathLike):
        return describe_beats(_barred(from_object(music)))
    document = only_document(music, "use track_files, or name one, as in book.abc#2")
    try:
        return describe_beats(_barred(from_document(document)))
    except SymsegError as error:
        raise type(error)(f"{document.name}: {error}") from None


def track_files(
    paths: Paths, *, output: StrPath | None = None, overwrite: bool = False, jobs: int = 1
) -> Iterator[Beats | Skipped]:
    """One answer for each piece in the files, folders and archives, in order, as it is ready.

    Given the folder `output`, each piece is written there as MIDI with its grid on the music.
    """
    inputs, stems = path_list(paths), Stems()
    folder = None if output is None else OutputFolder(output, inputs, overwrite)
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
