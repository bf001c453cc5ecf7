"""From a result's notes to the same notes in a score that symusic has loaded.

symusic cuts a part at each change of program, and keeps no channels, so its tracks can't be told
by their numbers. Each note is found by its time and pitch, in the track most like its own part.
"""

from collections import defaultdict
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import Floats, Ints, Piece

_LEAST_FOUND = 0.5


def counterparts(piece: Piece, notes: Ints, score: Any) -> list[Any]:
    """For each of the piece's `notes`, symusic's own note, or None if it has dropped that."""
    in_ticks = score.to("tick")
    resolution, sounds = in_ticks.ticks_per_quarter, piece.by_program()
    theirs = [track.notes.numpy() for track in in_ticks.tracks]
    ticks = (np.round(times * resolution) for times in (piece.onset, piece.duration))
    own = dict(zip(("time", "duration"), ticks, strict=True))
    own |= {"pitch": piece.pitch, "velocity": piece.velocity}
    strikes, touches, their_touches = _strikes(own), _touches(own), list(map(_touches, theirs))
    candidates = defaultdict(list)
    for number, columns in enumerate(theirs):
        keys = _strikes(columns)
        for index in np.flatnonzero(np.isin(keys, strikes[notes])).tolist():
            candidates[keys[index]].append((number, index))
    likeness = {}
    for part in np.unique(sounds.track[notes]).tolist():
        played, sound = touches[sounds.track == part], sounds.tracks[part]
        likeness[part] = [
            (
                track.is_drum == sound.is_drum,
                np.isin(other, played).sum() / max(len(other), len(played)),
                track.program == sound.program,
                track.name == sound.name,
                -abs(number - part),
            )
            for number, (track, other) in enumerate(
                zip(in_ticks.tracks, their_touches, strict=True)
            )
        ]
    found = []
    for note in notes.tolist():
        alike = likeness[sounds.track[note]]
        ranked = [
            (alike[number], their_touches[number][index] == touches[note], number, index)
            for number, index in candidates[strikes[note]]
        ]
        best = max(ranked, default=None)
        found.append(best and score.tracks[best[2]].notes[best[3]])
    if sum(note is not None for note in found) < _LEAST_FOUND * len(found):
        raise SymsegError("the score doesn't hold the notes in which the segments were found")
    return found


def _strikes(notes: dict[str, Any]) -> Floats:
    return np.asarray(notes["time"] * 128.0 + notes["pitch"])


def _touches(notes: dict[str, Any]) -> Floats:
    """As strikes, but these also tell apart the tracks that play in unison."""
    return np.asarray((_strikes(notes) * 128 + notes["velocity"]) * 1024 + notes["duration"] % 1024)
