"""The segments that hold each of a MidiTok tokenizer's tokens.

A tokenizer moves notes onto its grid, merges tracks and drops some notes. So each token of a note
is traced back to that note in the file, and the other tokens go by their time.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.errors import SymsegError
from symseg.formats.table import load_format
from symseg.prepare.music import Music
from symseg.results.columns import HOLDER_TYPES, holder_columns, note_holders
from symseg.results.copies import original_bytes
from symseg.results.membership import NONE, segments_at
from symseg.results.outline import Layered
from symseg.results.shapes import Columns, as_dataframe, as_text

if TYPE_CHECKING:
    import pandas as pd

_STRIKES = ("Pitch", "PitchDrum", "NoteOn", "DrumOn")
_INTERVALS = ("PitchIntervalTime", "PitchIntervalChord")
_RELEASES = ("NoteOff", "DrumOff")
_AFTER_STRIKE = ("Velocity", "Duration", "MicroTiming")
_DRUMS = -1  # their program, for MidiTok
_FURTHEST = 1.0  # quarter notes by which a tokenizer may move a note
_LEAST_FOUND = 0.5
_TYPES = {
    "source": "string",
    **dict.fromkeys(("stream", "position"), "int32"),
    "token": "string",
    "id_position": "int32",
    "quarter": "double",
    "note": "int32",
    **HOLDER_TYPES,
}


class _Step(NamedTuple):
    """One token, or one group of them that the tokenizer pools."""

    kind: str
    quarter: float
    pitch: int = 0
    program: int | None = None


def token_table(analysis: Layered, tokenizer: Any, score: Any = None) -> "pd.DataFrame":
    holders = note_holders(analysis)
    score = _own_score(analysis.music) if score is None else score
    prepared = tokenizer.preprocess_score(score.to("tick").copy())
    encoded = tokenizer.encode(prepared, no_preprocess_score=True)
    tracks = prepared.tracks if isinstance(encoded, list) else [None]
    finder = _NoteFinder(analysis, holders.is_melody)
    columns: Columns = {name: [] for name in _TYPES}
    for stream, track in enumerate(tracks):
        sequence = encoded[stream] if track else encoded
        if len(sequence.events) != len(sequence.tokens):
            raise SymsegError(f"{type(tokenizer).__name__} doesn't give the times of its tokens")
        program = track and (_DRUMS if track.is_drum else track.program)
        steps = list(_steps(sequence.events, prepared.ticks_per_quarter, program))
        columns["stream"] += [stream] * len(steps)
        columns["position"] += range(len(steps))
        columns["token"] += [t if isinstance(t, str) else " ".join(t) for t in sequence.tokens]
        columns["id_position"] += _id_positions(tokenizer, sequence)
        columns["quarter"] += [step.quarter for step in steps]
        columns["note"] += finder.notes_of(steps)
    if finder.found < _LEAST_FOUND * finder.sought:
        raise SymsegError("the tokens don't hold the notes in which the segments were found")
    notes = np.array(columns["note"], np.int64)
    columns["source"] = [as_text(analysis.source)] * len(notes)
    found = {
        level: np.where(notes == NONE, by_time, holders.segments[level][notes])
        for level, by_time in segments_at(analysis.levels, np.array(columns["quarter"])).items()
    }
    columns["note"] = [None if note == NONE else note for note in columns["note"]]
    return as_dataframe(columns | holder_columns(analysis, found, len(notes)), _TYPES)


def _own_score(music: Music) -> Any:
    """A MIDI file as MidiTok would load it. Any other, or a damaged one, as symseg has read it."""
    from symusic import Score

    if original := original_bytes(music, "midi"):
        with suppress(RuntimeError):
            return Score.from_midi(original)
    return Score.from_midi(load_format("midi").write(music.piece))


def _steps(events: list[Any], resolution: int, program: int | None) -> Iterator[_Step]:
    latest: dict[tuple[int | None, str], int] = {}  # the pitches from which intervals count
    opened: dict[int | None, float] = {}  # when each program last struck a note
    quarter = 0.0
    for event in events:
        group = event if isinstance(event, list) else [event]
        program = next((int(own.value) for own in group if own.type_ == "Program"), program)
        main = next((own for own in group if own.type_ in _STRIKES), group[0])
        kind, pitch = main.type_, 0
        quarter = main.time / resolution if main.time >= 0 else quarter
        if kind in (*_STRIKES, *_INTERVALS, *_RELEASES):
            pitch = int(main.value) + latest.get((program, kind), 0)
        if kind in (*_STRIKES, *_INTERVALS):
            if opened.get(program) != quarter:
                latest[program, "PitchIntervalTime"], opened[program] = pitch, quarter
            elif kind in _STRIKES:
                latest[program, "PitchIntervalTime"] = pitch
            latest[program, "PitchIntervalChord"], kind = pitch, "Pitch"
        yield _Step(kind, quarter, pitch, program)


class _NoteFinder:
    def __init__(self, analysis: Layered, is_melody: NDArray[np.bool_]) -> None:
        piece = analysis.music.piece.by_program()
        programs = np.array([_DRUMS if own.is_drum else own.program for own in piece.tracks])
        self._onset, self._program = piece.onset, programs[piece.track]
        self._is_melody = is_melody
        self._is_taken = np.zeros(len(piece), bool)
        self._by_pitch = {p: np.flatnonzero(piece.pitch == p) for p in set(piece.pitch.tolist())}
        self._onsets = {pitch: piece.onset[notes] for pitch, notes in self._by_pitch.items()}
        self.sought = self.found = 0

    def notes_of(self, steps: list[_Step]) -> list[int]:
        if any(step.kind == "Pattern" for step in steps):  # BEAT's tokens stand for whole beats
            return [NONE] * len(steps)
        notes: list[int] = []
        sounding: dict[tuple[int, int | None], list[int]] = defaultdict(list)
        for place, step in enumerate(steps):
            note, held = NONE, sounding[step.pitch, step.program]
            if step.kind == "Pitch":
                held.append(note := self._struck(step))
            elif step.kind in _RELEASES and held:
                note = held.pop(0)
            elif step.kind in _AFTER_STRIKE and notes:
                note = notes[-1]
            if place and steps[place - 1].kind == "Program":
                notes[-1] = note
            notes.append(note)
        return notes

    def _struck(self, step: _Step) -> int:
        """The nearest note of that pitch and sound. Of two in unison, the melody's comes first."""
        self.sought += 1
        if step.pitch not in self._onsets:
            return NONE
        window = step.quarter - _FURTHEST, step.quarter + _FURTHEST
        near = self._by_pitch[step.pitch][slice(*self._onsets[step.pitch].searchsorted(window))]

        def unlikeness(note: int) -> tuple[Any, ...]:
            own, distance = self._program[note], abs(self._onset[note] - step.quarter)
            is_other_kind = (own == _DRUMS) != (step.program == _DRUMS)
            rank = distance + self._is_taken[note] / 16, not self._is_melody[note]
            return is_other_kind, own != step.program, *rank

        note: int = min(near.tolist(), key=unlikeness, default=NONE)
        if note != NONE:
            self._is_taken[note] = True
            self.found += 1
        return note


def _id_positions(tokenizer: Any, sequence: Any) -> list[int]:
    """For each token, its place among the ids, of which a trained tokenizer has fewer."""
    if not sequence.are_ids_encoded:
        return list(range(len(sequence.tokens)))
    from miditok import TokSequence

    sizes = {}
    for merged in set(sequence.ids):
        tokenizer.decode_token_ids(parts := TokSequence(ids=[merged], are_ids_encoded=True))
        sizes[merged] = len(parts.ids)
    places = [place for place, merged in enumerate(sequence.ids) for _ in range(sizes[merged])]
    if len(places) != len(sequence.tokens):
        raise SymsegError("the tokenizer's ids don't decode to its tokens")
    return places
