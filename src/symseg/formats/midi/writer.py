"""A piece written as a MIDI file."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np
import symusic

from symseg.core.limits import check_limit
from symseg.core.markup import printable
from symseg.formats.notation import key_sharps
from symseg.piece import EPSILON, Piece

_RESOLUTION = 3360  # divisible by 3, 5, 7 and 32, so that tuplets stay exact
_LONGEST_WAIT = 2**28 - 1  # ticks between two events


def to_midi(piece: Piece) -> bytes:
    """A piece that didn't come from MIDI. A pickup gets a time signature of its own length."""
    check_limit(piece.end, _LONGEST_WAIT // _RESOLUTION, "quarter notes in a MIDI file")

    def tick(quarter: float) -> int:
        return round(quarter * _RESOLUTION)

    score: Any = symusic.Score(_RESOLUTION)
    for index, (name, program, is_drum, _) in enumerate(piece.tracks):
        track: Any = symusic.Track(printable(name), program, is_drum)
        own = piece.track == index
        start, end = (
            np.rint(t[own] * _RESOLUTION) for t in (piece.onset, piece.onset + piece.duration)
        )
        track.notes = symusic.Note.from_numpy(
            start, end - start, piece.pitch[own], piece.velocity[own]
        )
        score.tracks.append(track)
    for quarter, *signature in _signatures(piece):
        score.time_signatures.append(symusic.TimeSignature(tick(quarter), *signature))
    for quarter, speed in piece.tempos:
        score.tempos.append(symusic.Tempo(tick(quarter), max(speed, 4)))  # MIDI's slowest
    if piece.key:
        score.key_signatures.append(symusic.KeySignature(0, key_sharps(piece.key), piece.key.minor))
    return bytes(score.dumps_midi())


def _signatures(piece: Piece) -> Iterator[tuple[float, int, int]]:
    """MIDI has no bar lines, so each irregular bar needs a signature."""
    if not piece.meters:
        return
    starts = piece.bar_starts.tolist() or [0.0]
    changes = [meter.quarter for meter in piece.meters]
    current = None
    for start, length in zip(starts, [*np.diff(starts).tolist(), None], strict=True):
        meter = piece.meters[max(bisect_right(changes, start + EPSILON) - 1, 0)]
        length = length or meter.bar_length or piece.end - start
        fitting = [
            (round(beats), unit)
            for unit in (1, 2, 4, 8, 16, 32, 64)
            if unit >= meter.denominator
            and abs((beats := length * unit / 4) - round(beats)) < EPSILON
        ]
        if fitting and fitting[0] != current and 0 < fitting[0][0] < 256:
            current = fitting[0]
            yield start, *current
