"""One piece, from whatever the user gave, made ready for a task's methods."""

import os
import sys
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.formats.documents import Document, find_documents, read_document
from symseg.formats.reading import Reading
from symseg.methods import Task
from symseg.piece import Floats, Piece
from symseg.prepare.melody.extract import Melody, extract_melody

TrackChoice = int | str | None


@dataclass(frozen=True, eq=False)
class Music:
    name: str
    reading: Reading
    played: bool  # from MIDI, so perhaps off the grid
    document: Document | None = None
    melody: Melody | None = None  # for phrases

    @property
    def piece(self) -> Piece:
        return self.reading.piece

    @property
    def subject(self) -> Piece:
        """What the method sees."""
        return self.melody.piece if self.melody else self.piece

    @property
    def onsets(self) -> Floats:
        """The time in the file of each of the subject's notes."""
        return self.piece.onset[self.melody.notes] if self.melody else self.piece.onset

    def with_melody(self, track: TrackChoice = None) -> "Music":
        melody = extract_melody(self.piece, track, self.played)
        return Music(self.name, self.reading, self.played, self.document, melody)

    def for_task(self, task: Task, track: TrackChoice = None) -> "Music":
        if not np.any(self.piece.duration):
            raise SymsegError("it holds no notes that last any time")
        return self.with_melody(track) if task == "phrases" else self


def from_document(document: Document) -> Music:
    return Music(document.name, read_document(document), document.format == "midi", document)


def from_object(score: Any) -> Music:
    """A `Piece`, or a score of music21 or symusic."""
    if isinstance(score, Piece):
        return Music("", Reading(score), played=False)
    if "music21" in sys.modules and isinstance(score, sys.modules["music21"].stream.Stream):
        from symseg.formats.music21_stream import read_stream

        return Music("", read_stream(score), played=False)
    if hasattr(score, "ticks_per_quarter"):
        from symseg.formats.midi.symusic_score import piece_from_symusic

        return Music("", Reading(piece_from_symusic(score)), played=True)
    raise TypeError(f"expected a path, a Piece, or a music21 or symusic score, not {type(score)}")


def only_document(path: str | os.PathLike[str], advice: str) -> Document:
    first, *others = islice(find_documents([path]), 2)
    if others:
        raise SymsegError(f"{path}: it holds several pieces; {advice}")
    return first
