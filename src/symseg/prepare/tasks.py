"""The table of tasks: what each one's methods see, and how a user's files are scored."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from symseg.core.choices import TEXTURE
from symseg.core.errors import SymsegError
from symseg.formats.labels.beat_files import GivenBeats
from symseg.formats.lyrics import Lyrics
from symseg.formats.signs import Passage, Sign
from symseg.piece import Piece
from symseg.prepare.grid.choice import with_given_beats, with_true_bars
from symseg.prepare.hearing import Hearing
from symseg.prepare.melody.extract import extract_melody
from symseg.prepare.melody.route import Route
from symseg.prepare.melody.route import TrackChoice as TrackChoice
from symseg.prepare.unfolding import unfold
from symseg.prepare.view import FILE_GRID, View

GridChoice = GivenBeats | str | None  # FILE_GRID trusts the file, and None judges it


class TaskRow(NamedTuple):
    view: Callable[[View, TrackChoice], View]  # on top of the whole piece
    conventions: tuple[str, ...]  # unless the corpus has its own
    batch: int = 1  # pieces that a method is given at once, where that is faster
    needs_bars: bool = True


def regrid(view: View, grid: GridChoice = None) -> View:
    """The whole piece under its true bars. Those of a score are trusted."""
    if isinstance(grid, GivenBeats):
        return with_given_beats(view, grid)
    return with_true_bars(view) if view.played and grid != FILE_GRID else view


def _whole(view: View, _: TrackChoice) -> View:
    return view


TASK_TABLE = {
    "phrases": TaskRow(extract_melody, ("paper", "strict"), batch=64),
    "sections": TaskRow(_whole, ("exact", "one_bar")),
    "beats": TaskRow(_whole, ("beat", "downbeat"), needs_bars=False),
}


def view_for(
    task: str,
    piece: Piece,
    track: TrackChoice = None,
    played: bool = False,
    grid: GridChoice = None,
    lyrics: Lyrics = tuple,
) -> View:
    if not np.count_nonzero(piece.duration):
        raise SymsegError("it holds no notes that last any time")
    row, whole = TASK_TABLE[task], View.whole(piece, played, lyrics)
    return row.view(regrid(whole, grid) if row.needs_bars else whole, track)


def hearing_for(
    task: str,
    written: View,
    order: Sequence[Passage],
    signs: Sequence[Sign],
    unfolded: View | None = None,
) -> Hearing:
    """The task's view again, of the same notes as they are played, perhaps `unfolded` already."""
    if not order or not TASK_TABLE[task].needs_bars:
        return Hearing(written, written)
    unfolded = unfolded or unfold(View.whole(written.file), order, signs)
    heard = unfolded.piece.track[unfolded.piece.duration > 0]
    if not (written.track in heard if written.is_melody else len(heard)):
        return Hearing(written, written)  # the order leaves out all its notes
    is_texture = written.style == TEXTURE
    route = None if written.track is None else Route(written.track, written.turns, is_texture)
    return Hearing(written, TASK_TABLE[task].view(unfolded, route), unfolded)
