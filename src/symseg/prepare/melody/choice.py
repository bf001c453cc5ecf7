"""Which track carries the melody."""

import re
import unicodedata

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import EPSILON, Floats, Piece

_MELODY_NAME = re.compile(
    r"melod|vocal|\b(?:voice|vox|lead vo\w*|sopran\w*|cantus|canto|gesang|singstimme|chant)\b",
    re.IGNORECASE,
)
_BACKING_NAME = re.compile(r"back|harm|counter|b\.?g|chor|second|2|ooh|synth", re.IGNORECASE)
# A conditional logit over the cues below; benchmarks/melody.py fits and prints it.
_WEIGHTS = np.array([6.1, 2.6, -2.4, 2.5, -1.8, 0.9, 2.1, 3.3, -0.6, 1.5])
_NAME_BONUS = 5.0  # by design, not fitted: a name nearly always decides


def pitched_tracks(piece: Piece) -> list[int]:
    """The tracks to choose from."""
    sounding = np.unique(piece.track[piece.duration > EPSILON]).tolist()
    return [track for track in sounding if not piece.tracks[track].is_drum]


def track_number(piece: Piece, track: int) -> int:
    """Users count from 1, over all tracks that have notes, drums included."""
    return int(np.count_nonzero(np.bincount(piece.track)[: track + 1]))


def describe_track(piece: Piece, track: int) -> str:
    name = " ".join(piece.tracks[track].name.split())
    return f"track {track_number(piece, track)}" + (f" ({name})" if name else "")


def choose_track(piece: Piece, wanted: int | str | None = None) -> int:
    """The track with the given number or name or, without one, the likeliest melody."""
    tracks = pitched_tracks(piece)
    if not tracks:
        raise SymsegError("it holds no pitched notes")
    if wanted is not None:
        return _find_track(piece, tracks, _plain_name(str(wanted)))
    if len(tracks) == 1:
        return tracks[0]
    named = np.array([is_named(piece, track) for track in tracks])
    return tracks[best_option(track_cues(piece, tracks), _NAME_BONUS * named)]


def best_option(cues: Floats, bonus: Floats | float = 0.0) -> int:
    return int((cues @ _WEIGHTS + bonus).argmax())


def is_named(piece: Piece, track: int) -> bool:
    """Whether the track's name says that it is the melody."""
    name = piece.tracks[track].name
    return bool(_MELODY_NAME.search(name)) and not _BACKING_NAME.search(name)


def _find_track(piece: Piece, tracks: list[int], wanted: str) -> int:
    with_notes = np.flatnonzero(np.bincount(piece.track)).tolist()
    if wanted.isdecimal():
        numbered = enumerate(with_notes, 1)
        found = [track for number, track in numbered if str(number) == wanted.lstrip("0")]
    else:
        names = {track: _plain_name(piece.tracks[track].name) for track in with_notes}
        found = [track for track in with_notes if names[track] == wanted]
        found = found or [track for track in with_notes if wanted in names[track]]
    pitched = sorted(set(found).intersection(tracks))
    if len(pitched) == 1:
        return pitched[0]
    if found and not pitched:
        problem = f"{describe_track(piece, found[0])} holds no pitched notes; these do"
    else:
        problem = f"{'several tracks match' if found else 'no track'} '{wanted}'"
    raise SymsegError(f"{problem}: {', '.join(describe_track(piece, track) for track in tracks)}")


def _plain_name(name: str) -> str:
    """Accents may be typed as letters of their own, and spaces are shown singly."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def track_cues(piece: Piece, tracks: list[int]) -> Floats:
    """One row for each track. No cue depends on the key or the resolution."""
    heights, rows = [], []
    for track in tracks:
        members = piece.track == track
        onset, pitch = piece.onset[members], piece.pitch[members]
        first = np.flatnonzero(np.diff(onset, prepend=-1.0) > 0.06)
        top = np.maximum.reduceat(pitch, first)
        leaps = np.abs(np.diff(top, append=top[-1] + 12))
        gaps = np.diff(onset[first], append=onset[-1] + 4)
        rhythms = np.unique(np.round(np.minimum(gaps, 4) * 4), return_counts=True)[1] / len(gaps)
        heights.append(top.mean())
        rows.append(
            [
                len(first) / len(onset),  # single notes rather than chords
                np.mean((leaps >= 1) & (leaps <= 2)),
                np.mean(leaps > 7),
                np.log(len(np.unique(onset // 4))),  # how much of the piece it plays in
                abs(np.log(np.median(gaps) / 0.6)),  # far from a singer's pace
                -rhythms @ np.log(rhythms),
                piece.velocity[members].mean() / 32,
            ]
        )
    octaves = (np.array(heights) - np.median(heights)) / 12
    below, above = np.minimum(octaves, 0), np.maximum(octaves - 0.75, 0)
    return np.column_stack([np.array(rows), below, above, octaves == octaves.max()])
