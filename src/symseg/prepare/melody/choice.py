"""Which track carries the melody."""

import re
import unicodedata

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import EPSILON, Floats, Piece
from symseg.prepare.melody.cues import Lines
from symseg.prepare.melody.network import Network, forward, load_network

_MELODY_NAME = re.compile(
    r"melod|vocal|\b(?:voice|vox|lead vo\w*|sopran\w*|cantus|canto|gesang|singstimme|chant)\b",
    re.IGNORECASE,
)
_BACKING_NAME = re.compile(r"back|harm|counter|b\.?g|chor|second|2|ooh|synth", re.IGNORECASE)
_NAME_BONUS = 8.0  # by design, not fitted: a name nearly always decides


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
    return tracks[track_scores(Lines(piece, tracks), load_network()).argmax()]


def track_scores(lines: Lines, network: Network) -> Floats:
    """The log odds that each is the melody, from its notes and its name."""
    named = np.array([is_named(lines.piece, track) for track in lines.tracks])
    return np.asarray(forward(network, "track", lines.track_cues) + _NAME_BONUS * named)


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
