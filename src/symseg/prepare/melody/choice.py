"""The tracks that may carry the melody, and their names and numbers."""

import re
import unicodedata

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import EPSILON, Piece

_MELODY_NAME = re.compile(
    r"melod|vocal|\b(?:voice|vox|lead vo\w*|sopran\w*|cantus|canto|gesang|singstimme|chant)\b",
    re.IGNORECASE,
)
_BACKING_NAME = re.compile(r"back|harm|counter|b\.?g|chor|second|2|ooh|synth", re.IGNORECASE)


def pitched_tracks(piece: Piece) -> list[int]:
    """The tracks to choose from."""
    sounding = np.bincount(piece.track[piece.duration > EPSILON]).nonzero()[0].tolist()
    return [track for track in sounding if not piece.tracks[track].is_drum]


def track_number(piece: Piece, track: int) -> int:
    """Users count from 1, over all tracks that have notes, drums included."""
    return int(np.count_nonzero(np.bincount(piece.track)[: track + 1]))


def describe_track(piece: Piece, track: int) -> str:
    name = " ".join(piece.tracks[track].name.split())
    return f"track {track_number(piece, track)}" + (f" ({name})" if name else "")


def is_named(piece: Piece, track: int) -> bool:
    """Whether the track's name says that it is the melody."""
    name = piece.tracks[track].name
    return bool(_MELODY_NAME.search(name)) and not _BACKING_NAME.search(name)


def find_track(piece: Piece, tracks: list[int], number_or_name: int | str) -> int:
    """The one of the `tracks` that a user means."""
    wanted = _plain_name(str(number_or_name))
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
