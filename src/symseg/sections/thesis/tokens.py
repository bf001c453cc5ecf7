"""MidiTok's Structured tokens, computed on whole arrays.

The ids are those of `Structured(TokenizerConfig(use_programs=True))`, which the tests compare
them with. Like MidiTok, we drop notes outside its pitch ranges.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Floats, Ints, Piece

TOKEN_TYPES = ("TimeShift", "Program", "Pitch", "Velocity", "Duration")
DRUM_PROGRAM = 128

_STEPS_PER_QUARTER = 8
_PITCHES = range(21, 110)
_DRUM_PITCHES = range(27, 89)
_VELOCITIES = np.arange(3, 128, 4)
_LENGTHS = np.array([*range(1, 32), *range(32, 97, 2)])  # in steps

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


class NoteStream(NamedTuple):
    """Every note of a piece, in the order in which MidiTok meets them."""

    notes: Ints
    step: Ints
    length: Ints  # in steps
    program: Ints


def tokenize(piece: Piece) -> Tokens:
    piece = piece.by_program()
    stream = note_stream(piece, _STEPS_PER_QUARTER)
    is_drum = stream.program == DRUM_PROGRAM
    place = piece.pitch[stream.notes] - np.where(is_drum, _DRUM_PITCHES.start, _PITCHES.start)
    kept = (place >= 0) & (place < np.where(is_drum, len(_DRUM_PITCHES), len(_PITCHES)))
    notes, step, length, program = (column[kept] for column in stream)

    shift = np.diff(step, prepend=0)
    ids = np.empty((len(notes), len(TOKEN_TYPES)), np.int16)
    ids[:, 0] = _TIME_SHIFT + (shift > 0) + _nearest(_LENGTHS, shift)
    ids[:, 1] = _PROGRAM + program
    ids[:, 2] = (np.where(is_drum, _DRUM_PITCH, _PITCH) + place)[kept]
    ids[:, 3] = _VELOCITY + _nearest(_VELOCITIES, piece.velocity[notes])
    ids[:, 4] = _DURATION + _nearest(_LENGTHS, length)
    return Tokens(ids, notes)


def note_stream(piece: Piece, steps_per_quarter: int) -> NoteStream:
    """Of a piece with one program to a track."""
    programs = np.array([DRUM_PROGRAM if t.is_drum else t.program for t in piece.tracks])
    # Rounded from ticks with symusic's arithmetic, so that halves fall the same way.
    scale = steps_per_quarter / piece.ticks_per_quarter
    time, length = (
        np.floor(ticks(piece, quarters) * scale + 0.5).astype(np.int64)
        for quarters in (piece.onset, piece.duration)
    )
    if scale != 1:  # only resampling lengthens the shortest notes
        length = np.maximum(length, 1)
    notes = _stream_order(piece, programs, time, length)
    return NoteStream(notes, time[notes], length[notes], programs[piece.track[notes]])


def ticks(piece: Piece, quarters: Floats) -> Floats:
    return np.rint(quarters * piece.ticks_per_quarter)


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
