"""Choose what tokenizes: our array code where it covers the settings, and else MidiTok itself."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from symseg.piece import Piece
from symseg.sections.thesis.tokenizer_settings import changed_settings
from symseg.sections.thesis.tokens import (
    DRUM_PROGRAM,
    TOKEN_TYPES,
    Tokens,
    note_stream,
    ticks,
    tokenize,
)

Tokenizer = Callable[[Piece], Tokens]


def build_tokenizer(settings: Mapping[str, Any], engine: str = "fast") -> Tokenizer:
    """`settings` go to MidiTok's `TokenizerConfig`."""
    changed = changed_settings(settings)
    if engine == "fast" and not changed:
        return tokenize
    from miditok import Structured, TokenizerConfig  # imports torch

    return partial(_with_miditok, Structured(TokenizerConfig(use_programs=True, **changed)))


def _with_miditok(structured: Any, piece: Piece) -> Tokens:
    piece = piece.by_program()
    stream = note_stream(piece, structured.time_division)
    # MidiTok drops and reorders notes, so each is found again by its step, program and pitch.
    waiting: dict[tuple[int, ...], deque[int]] = defaultdict(deque)
    columns = stream.notes, stream.step, stream.program, piece.pitch[stream.notes]
    for note, *key in np.column_stack(columns).tolist():
        waiting[tuple(key)].append(note)

    sequence = structured.encode(_score(piece))
    rows, notes, program = [], [], 0
    for event, token in zip(sequence.events, sequence.ids, strict=True):
        kind = event.type_.removesuffix("Drum")
        if kind == "TimeShift":
            rows.append([structured.pad_token_id] * len(TOKEN_TYPES))  # for types that are off
        elif kind == "Program":
            program = DRUM_PROGRAM if event.value < 0 else event.value
        elif kind == "Pitch":
            notes.append(waiting[event.time, program, event.value].popleft())
        rows[-1][TOKEN_TYPES.index(kind)] = token
    return Tokens(np.array(rows, np.int16).reshape(-1, len(TOKEN_TYPES)), np.array(notes, np.int64))


def _score(piece: Piece) -> Any:
    """The notes as we read them, so that MidiTok gets every format, and our repairs."""
    from symusic import Note, Score, Track

    score: Any = Score(piece.ticks_per_quarter)
    time, duration = (ticks(piece, each).astype(np.int32) for each in (piece.onset, piece.duration))
    pitch, velocity = piece.pitch.astype(np.int8), piece.velocity.astype(np.int8)
    for index, part in enumerate(piece.tracks):
        own = piece.track == index
        track: Any = Track(program=part.program, is_drum=part.is_drum)
        track.notes = Note.from_numpy(time[own], duration[own], pitch[own], velocity[own])
        score.tracks.append(track)
    return score
