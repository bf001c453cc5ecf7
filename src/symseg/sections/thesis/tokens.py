"""MidiTok's Structured tokens, computed on whole arrays.

The ids are those of `Structured(TokenizerConfig(use_programs=True))`, which the tests compare
them with. Like MidiTok, we drop notes outside its pitch ranges.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Floats, Ints, Piece

TOKEN_TYPES = ("TimeShift", "Program", "Pitch", "Velocity", "Duration")

_STEPS_PER_QUARTER = 8
_PITCHES = range(21, 110)
_DRUM_PITCHES = range(27, 89)
_VELOCITIES = np.arange(3, 128, 4)
_LENGTHS = np.array([*range(1, 32), *range(32, 97, 2)])  # in steps
_DRUM_PROGRAM = 128

# The first id of each type; four special tokens come before them.
_PITCH = 4
_VELOCITY = _PITCH + len(_PITCHES)
_DURATION = _VELOCITY + len(_VELOCITIES)
_TIME_SHIFT = _DURATION + len(_LENGTHS)
_DRUM_PITCH = _TIME_SHIFT + 1 + len(_LENGTHS)
_PROGRAM = _DRUM_PITCH + len(_DRUM_PITCHES)


class Tokens(NamedTuple):
    ids: NDArray[np.int16]  # a row for each note, a column for each of TOKEN_TYPES
    notes: Ints  # each row's note in the piece; time shifts are too coarse to place it


def tokenize(piece: Piece) -> Tokens:
    piece = piece.by_program()
    programs = np.array([_DRUM_PROGRAM if t.is_drum else t.program for t in piece.tracks])
    time = _steps(piece.onset, piece.ticks_per_quarter)
    length = np.maximum(_steps(piece.duration, piece.ticks_per_quarter), 1)
    notes = _stream_order(piece, programs, time, length)

    is_drum = programs[piece.track[notes]] == _DRUM_PROGRAM
    place = piece.pitch[notes] - np.where(is_drum, _DRUM_PITCHES.start, _PITCHES.start)
    kept = (place >= 0) & (place < np.where(is_drum, len(_DRUM_PITCHES), len(_PITCHES)))
    notes, is_drum, place = notes[kept], is_drum[kept], place[kept]

    shift = np.diff(time[notes], prepend=0)
    ids = np.empty((len(notes), len(TOKEN_TYPES)), np.int16)
    ids[:, 0] = _TIME_SHIFT + (shift > 0) + _nearest(_LENGTHS, shift)
    ids[:, 1] = _PROGRAM + programs[piece.track[notes]]
    ids[:, 2] = np.where(is_drum, _DRUM_PITCH, _PITCH) + place
    ids[:, 3] = _VELOCITY + _nearest(_VELOCITIES, piece.velocity[notes])
    ids[:, 4] = _DURATION + _nearest(_LENGTHS, length[notes])
    return Tokens(ids, notes)


def _steps(quarters: Floats, resolution: int) -> Ints:
    """Rounded from ticks with symusic's arithmetic, so that halves fall the same way."""
    ticks = np.rint(quarters * resolution)
    return np.floor(ticks * (_STEPS_PER_QUARTER / resolution) + 0.5).astype(np.int64)


def _stream_order(piece: Piece, programs: Ints, time: Ints, length: Ints) -> Ints:
    """By time, then by track. Tracks that share a program count as the first of them, and their
    notes are sorted by length, pitch and velocity; other tracks keep their own order."""
    _, first, group, size = np.unique(
        programs, return_index=True, return_inverse=True, return_counts=True
    )
    is_merged = (size[group] > 1)[piece.track]
    within = is_merged * ((length * 128 + piece.pitch) * 128 + piece.velocity)
    return np.lexsort((within, time * len(programs) + first[group][piece.track]))


def _nearest(levels: Ints, values: Ints) -> Ints:
    """The index of the nearest level; halfway goes up."""
    table = np.searchsorted((levels[:-1] + levels[1:]) / 2, np.arange(levels[-1] + 1), "right")
    return table[np.clip(values, 0, levels[-1])]
