"""One piece, from whatever the user gave, made ready for a task's methods."""

import os
import sys
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from symseg.core.errors import SymsegError
from symseg.core.steps import Steps, in_steps
from symseg.formats.documents import Document, find_documents, read_document
from symseg.formats.lyrics import Deferred
from symseg.formats.reading import Reading
from symseg.formats.signs import Sign
from symseg.formats.table import FORMAT_TABLE
from symseg.methods import Task
from symseg.piece import Piece, Record
from symseg.prepare.hearing import Hearing
from symseg.prepare.tasks import TASK_TABLE, GridChoice, TrackChoice, hearing_for, view_for
from symseg.prepare.unfolding import unfold
from symseg.prepare.verses import unfolded_lyrics
from symseg.prepare.view import View


@dataclass(frozen=True, eq=False)
class Music(Record):
    name: str
    reading: Reading
    view: View
    document: Document | None = None
    is_unfolded: bool = False  # and so no longer what the document holds

    @property
    def piece(self) -> Piece:
        return self.reading.piece

    @property
    def subject(self) -> Piece:
        """The task's view of the piece, in written order."""
        return self.view.piece

    def for_task(self, task: Task, track: TrackChoice = None, grid: GridChoice = None) -> "Music":
        view = view_for(task, self.piece, track, self.view.played, grid, self.reading.lyrics)
        return self.but(view=view)

    def with_melody(self, track: TrackChoice = None) -> "Music":
        """From the whole piece under its true bars to what the phrase methods see."""
        return self.but(view=TASK_TABLE["phrases"].view(self.view, track))

    def hearing(self, task: Task, unfolded: View | None = None) -> Hearing:
        reading = self.reading
        return hearing_for(task, self.view, reading.playing_order, reading.signs, unfolded)

    def unfolded(self) -> "Music":
        """The piece written out as it is played, with a double bar before each strain."""
        reading = self.reading
        if not reading.playing_order:
            return self
        played = unfold(View.whole(self.piece), reading.playing_order, reading.signs)
        piece, lyrics = played.piece, Deferred(partial(unfolded_lyrics, reading.lyrics, played))
        signs = tuple(Sign(start, "double bar") for start in piece.strain_starts.tolist())
        written_out = Reading(piece, reading.id, signs=signs, lyrics=lyrics)
        return self.but(reading=written_out, view=View.whole(piece), is_unfolded=True)


@in_steps
def from_document(document: Document) -> Steps[Music]:
    reading = yield from read_document.steps(document)
    view = View.whole(reading.piece, FORMAT_TABLE[document.format].played)
    return Music(document.name, reading, view, document)


def from_object(score: Any) -> Music:
    """A `Piece`, or a score of music21 or symusic."""
    if isinstance(score, Piece):
        return Music("", Reading(score), View.whole(score))
    if "music21" in sys.modules and isinstance(score, sys.modules["music21"].stream.Stream):
        from symseg.formats.music21_stream import read_stream

        reading = read_stream(score)
        return Music("", reading, View.whole(reading.piece))
    if hasattr(score, "ticks_per_quarter"):
        from symseg.formats.midi.symusic_score import lyrics_from_symusic, piece_from_symusic

        piece = piece_from_symusic(score)
        reading = Reading(piece, lyrics=Deferred(partial(lyrics_from_symusic, score)))
        return Music("", reading, View.whole(piece, played=True))
    raise TypeError(f"expected a path, a Piece, or a music21 or symusic score, not {type(score)}")


def only_document(path: str | os.PathLike[str], advice: str) -> Document:
    first, *others = islice(find_documents([path]), 2)
    if others:
        raise SymsegError(f"{path}: it holds several pieces; {advice}")
    return first
