"""Whether a piece's phrases are those of a sung or solo line, or those of its whole texture."""

from enum import Enum

import numpy as np

from symseg.core.choices import STYLES, TEXTURE
from symseg.core.errors import SymsegError
from symseg.formats.lyrics import FEWEST_SYLLABLES
from symseg.piece import Ints, Piece
from symseg.prepare.melody.choice import is_named
from symseg.prepare.melody.skyline import CHORD_SPREAD
from symseg.prepare.view import View

# All of these are by design; benchmarks/styles.py shows how they sort real collections.
_SOLO_SHARE = 0.75  # of all pitched notes
_SOLO_VOICES = 1.4  # that sound at once, on average
_DRUM_STROKES = 0.5  # for each quarter note
_BAND_SHARE = 0.05
_SINGLE_NOTES = 0.95
_SINGERS_RANGE = 19  # semitones, leaving out the highest and lowest notes
_CHORD_SIZE = 1.4  # on average
_VOICES = (52, 53, 54)
# General MIDI's electric pianos and organs, accordions, guitars, basses, saxophones, synthesizers
# and folk instruments. The classical guitar isn't among them.
_BAND = frozenset(np.r_[4:6, 16:19, 21:24, 25:40, 62:68, 80:112].tolist())


class Style(Enum):
    """Asked for in place of a melody's track."""

    JUDGED = "judged"
    TEXTURE = "texture"


def notes_wanted(
    track: int | str | None, style: str | None, hears_textures: bool
) -> int | str | Style | None:
    """From a user's options, for a method that can or can't find the phrases of a texture."""
    if style not in (None, *STYLES):
        raise SymsegError(f"no style '{style}'; choose from {', '.join(STYLES)}")
    if style != TEXTURE:
        return Style.JUDGED if hears_textures and style is None and track is None else track
    if track is not None:
        raise SymsegError("a texture's phrases come from all its tracks, so name no track")
    if not hears_textures:
        raise SymsegError("this method or model finds only the phrases of a line, not a texture's")
    return Style.TEXTURE


def is_texture(view: View, track: int, melody: Ints) -> bool:
    """`melody` has the notes of the likeliest line, and `track` is its own."""
    piece = view.piece
    return not (
        piece.tracks[track].program in _VOICES
        or is_named(piece, track)
        or _is_solo(piece, pitched := piece.pitched_notes, melody)
        or _is_band(piece, pitched)
        or _is_tune_over_chords(piece, track, melody)
        or len(view.lyrics()) >= FEWEST_SYLLABLES
    )


def chord_starts(piece: Piece, notes: Ints, spread: float) -> Ints:
    """The first of the notes that are struck together, which is within `spread` of it."""
    onset, firsts = piece.onset[notes], [0]
    following = np.searchsorted(onset, onset + spread, side="right").tolist()
    while following[firsts[-1]] < len(notes):
        firsts.append(following[firsts[-1]])
    return notes[firsts]


def _is_solo(piece: Piece, pitched: Ints, melody: Ints) -> bool:
    """In broken chords too nearly every note is the top one, but they ring together."""
    if len(melody) <= _SOLO_SHARE * len(pitched):
        return False
    onset, duration = piece.onset[pitched], piece.duration[pitched]
    ends = np.maximum.accumulate(onset + duration)
    silent = np.maximum(onset[1:] - ends[:-1], 0).sum()
    return bool(duration.sum() < _SOLO_VOICES * (ends[-1] - onset[0] - silent))


def _is_band(piece: Piece, pitched: Ints) -> bool:
    if np.count_nonzero(piece.is_drum) > _DRUM_STROKES * (piece.onset[-1] - piece.onset[0]):
        return True
    sizes = np.bincount(piece.track[pitched]).tolist()
    sounds = [
        (track.program, size) for track, size in zip(piece.tracks, sizes, strict=False) if size
    ]
    in_band = sum(size for program, size in sounds if program in _BAND)
    return len(dict(sounds)) > 1 and in_band > _BAND_SHARE * len(pitched)


def _is_tune_over_chords(piece: Piece, track: int, melody: Ints) -> bool:
    """A pianist's hand strikes chords and a violin roams, and a fugue has no chords beneath."""
    low, high = np.percentile(piece.pitch[melody], [3, 97])
    is_single = np.sum(piece.track[melody] == track) >= _SINGLE_NOTES * np.sum(piece.track == track)
    name = piece.tracks[track].name  # which the other staff of the same instrument shares
    others = (
        piece.onset[piece.track == other]
        for other in set(piece.track.tolist()) - {track}
        if not name or piece.tracks[other].name != name
    )
    return bool(is_single and high - low <= _SINGERS_RANGE) and any(
        len(onsets) > _CHORD_SIZE * (1 + np.sum(np.diff(onsets) > CHORD_SPREAD))
        for onsets in others
    )
