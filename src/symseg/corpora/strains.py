"""A dance tune as it is played, with its strains. What needs a guess is refused."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from string import ascii_uppercase

import numpy as np

from symseg.core.errors import SymsegError
from symseg.formats.reading import Reading
from symseg.formats.signs import LANDMARKS, Passage, Sign
from symseg.piece import EPSILON, Piece
from symseg.prepare.playing import Playing
from symseg.prepare.unfolding import unfold
from symseg.prepare.view import View
from symseg.segmentation import Segmentation

_FEWEST_BARS = 3  # a strain of four bars may lack its upbeat


class UnclearFormError(SymsegError):
    """The signs leave open how the tune is played."""


def played_tune(reading: Reading) -> tuple[Piece, Segmentation]:
    """The tune in whole bars, and a segment from the first downbeat of each strain played."""
    piece = reading.piece
    if len(piece.meters) != 1 or len(piece.tracks) != 1 or len(piece.tempos) > 1:
        raise UnclearFormError("not one voice in one meter and tempo")
    if jump := next((sign.kind for sign in reading.signs if sign.kind in LANDMARKS), None):
        raise UnclearFormError(f"a jump: {jump}")
    bar = piece.meters[0].bar_length
    written = list(_strain_starts(reading, bar))
    if not 2 <= len(written) <= len(ascii_uppercase):
        raise UnclearFormError("fewer than two strains, or more than there are letters")
    view = unfold(View.whole(piece), reading.playing_order or [Passage(0.0, piece.end)], ())
    played = view.piece
    lines = np.union1d(0.0, np.arange(piece.pickup, played.end - EPSILON, bar))
    playing = Playing(view.time, played.end)
    signed = playing.times([sign.quarter for sign in reading.signs])
    unsigned_lines = np.setdiff1d(played.bar_starts, [*playing.starts, *signed])
    bars = (unsigned_lines - piece.pickup) / bar
    if np.any(np.abs(bars - bars.round()) > EPSILON):
        raise UnclearFormError("its bars don't add up when it is played")
    starts, strains = map(np.array, zip(*playing.passes(written), strict=True))
    downbeats = piece.pickup + bar * np.ceil((starts[1:] - piece.pickup) / bar - EPSILON)
    # Neither the signs nor the printed numbers may give the strains away.
    unsigned = replace(
        played, bar_starts=lines, bar_numbers=played.bar_numbers[:0], strain_starts=lines[:0]
    )
    return unsigned, Segmentation(downbeats, labels=tuple(ascii_uppercase[n] for n in strains))


def _strain_starts(reading: Reading, bar: float) -> Iterator[float]:
    """A strain runs from one repeat sign or double bar to the next, and includes its endings."""
    start, is_open = 0.0, False
    endings: list[float] = []
    signs = (*reading.signs, Sign(reading.piece.end, "double bar"))
    for time, group in groupby(signs, lambda sign: sign.quarter):
        here = {sign.kind: sign for sign in group}
        closes = "repeat end" in here
        if ending := here.get("ending"):
            if (ending.numbers, closes, len(endings)) not in (((1,), False, 0), ((2,), True, 1)):
                raise UnclearFormError("endings other than a first and a second")
            endings.append(time)
            continue
        if time - start > bar - EPSILON or closes or is_open or endings:  # not just an upbeat
            if time - start < _FEWEST_BARS * bar:
                raise UnclearFormError("signs too close together to mark strains")
            if not _is_closed(endings, time, closes, is_open, bar):
                raise UnclearFormError("a repeat or an ending that doesn't close")
            yield start
        start, is_open, endings = time, "repeat start" in here, []


def _is_closed(endings: list[float], end: float, closes: bool, is_open: bool, bar: float) -> bool:
    match endings:
        case []:
            return closes or not is_open
        case [first, second]:
            return not closes and abs(end - 2 * second + first) < bar - EPSILON
    return False
