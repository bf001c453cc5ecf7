"""What a page plays: the piece with its repeats, and the way that it takes through the score."""

import numpy as np

from symseg.core.choices import LINE
from symseg.piece import EPSILON
from symseg.prepare.unfolding import unfold
from symseg.prepare.view import View
from symseg.results.analysis import Analysis

_MELODY, _DRUM = 1, 2  # any other note is 0


def sound_of(analysis: Analysis) -> dict[str, list[list[float]]]:
    """`notes` have a start and a length in seconds, a pitch, a velocity and a kind.

    The `route` has stretches of one tempo: two times in seconds, and the same as written quarters.
    """
    reading = analysis.music.reading
    played = View.whole(reading.piece)
    if reading.playing_order:
        played = unfold(played, reading.playing_order, reading.signs)
    piece, phrases = played.piece, analysis.levels.get("phrases")
    kind = _DRUM * piece.is_drum
    if phrases and phrases.style == LINE:
        kind[np.isin(played.notes, phrases.music.view.notes)] = _MELODY
    start = piece.seconds_at(piece.onset)
    length = piece.seconds_at(piece.onset + piece.duration) - start
    columns = start.round(3), length.round(3), piece.pitch, piece.velocity, kind
    starts = np.union1d(played.time.starts, [tempo.quarter for tempo in piece.tempos])
    edges = np.append(starts[starts < piece.end - EPSILON], piece.end)
    seconds, written = piece.seconds_at(edges), played.time.to_source(edges[:-1])
    route = np.column_stack([seconds[:-1], seconds[1:], written, written + np.diff(edges)])
    return {
        "notes": list(map(list, zip(*(column.tolist() for column in columns), strict=True))),
        "route": route.round(6).tolist(),
    }
