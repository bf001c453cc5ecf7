"""The table of tasks: what each one's methods see, and how a user's files are scored."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import Piece
from symseg.prepare.melody.extract import extract_melody
from symseg.prepare.view import View

TrackChoice = int | str | None


class TaskRow(NamedTuple):
    view: Callable[[Piece, TrackChoice, bool], View]  # from a piece, a track and `played`
    conventions: tuple[str, ...]  # unless the corpus has its own
    batch: int = 1  # pieces that a method is given at once, where that is faster


def _whole(piece: Piece, _: TrackChoice, played: bool) -> View:
    return View.whole(piece, played)


TASK_TABLE = {
    "phrases": TaskRow(extract_melody, ("paper", "strict"), batch=64),
    "sections": TaskRow(_whole, ("exact", "one_bar")),
    "beats": TaskRow(_whole, ("beat", "downbeat")),
}


def view_for(task: str, piece: Piece, track: TrackChoice = None, played: bool = False) -> View:
    if not np.any(piece.duration):
        raise SymsegError("it holds no notes that last any time")
    return TASK_TABLE[task].view(piece, track, played)
