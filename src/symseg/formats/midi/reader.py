"""Standard MIDI files of formats 0, 1 and 2, karaoke files and RIFF MIDI.

Markers, lyrics and other text never reach the piece's notes, nor its length.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from symseg.core.errors import UnreadableError
from symseg.formats.lyrics import Deferred
from symseg.formats.midi.events import (
    KEY_SIGNATURE,
    LYRIC,
    PROGRAM,
    TEMPO,
    TIME_SIGNATURE,
    Events,
    read_events,
)
from symseg.formats.midi.lyrics import sung_syllables
from symseg.formats.midi.notes import find_strikes
from symseg.formats.midi.texts import phrase_and_section_marks, track_names, words_among
from symseg.formats.midi.timeline import Conductor, TickNotes, assemble
from symseg.formats.reading import Reading
from symseg.piece import Ints, Piece, Track

# A part is one channel of one track in one of these roles, whatever its programs.
_ROLES = 3
_PITCHED, _DRUMS, _SILENT = range(_ROLES)
_SHORTEST_BEAT = 7  # as a power of two: a 128th note


def read_midi(data: bytes) -> Piece:
    return _piece(read_events(data))


def read_marked_midi(data: bytes) -> Reading:
    """A marker belongs to no track, so it marks the phrases of each."""
    events = read_events(data)
    piece = _piece(events)
    phrases, sections = phrase_and_section_marks(events)
    marked = range(len(piece.tracks) if phrases else 0)
    return Reading(
        piece,
        phrase_marks=dict.fromkeys(marked, sorted(phrases)),
        section_marks=sections,
        lyrics=Deferred(partial(sung_syllables, words_among(events))),
    )


def _piece(events: Events) -> Piece:
    strikes = find_strikes(events)
    if not len(rows := strikes.row):
        raise UnreadableError("it holds no notes")
    channel = events.track[rows] * 16 + events.channel[rows]
    program = _programs_at(events, rows, channel)
    keys = channel * _ROLES + strikes.is_drum
    program_of = np.full(len(events.chunks.tracks) * 16 * _ROLES, -1)
    program_of[keys] = program
    _add_lyric_parts(events, program_of)
    parts, names = np.flatnonzero(program_of >= 0), track_names(events)
    tracks = [
        Track(names.get(key // (16 * _ROLES), ""), int(program_of[key]), key % _ROLES == _DRUMS)
        for key in parts.tolist()
    ]
    part = ((program_of >= 0).cumsum() - 1)[keys]
    notes = TickNotes(
        events.tick[rows], strikes.length, events.number[rows], events.value[rows], part, program
    )
    return assemble(notes, tracks, _conductor(events))


def _add_lyric_parts(events: Events, program_of: Ints) -> None:
    """symusic gives lyrics a silent track on channel 16. MidiTok's order of notes depends on it."""
    rows = events.metas(LYRIC)
    if len(rows := rows[events.value[rows] > 0]):
        channel = events.track[rows] * 16 + 15
        program = _programs_at(events, rows, channel)
        is_new = program != program_of[channel * _ROLES + _PITCHED]
        program_of[channel[is_new] * _ROLES + _SILENT] = program[is_new]


def _programs_at(events: Events, rows: Ints, channel: Ints) -> Ints:
    """The program at each of these events, whose channels are counted on through the tracks."""
    changes, size = (events.kind == PROGRAM).nonzero()[0], len(events.kind)
    own = events.track[changes] * 16 + events.channel[changes]
    order = own.argsort(kind="stable")
    changes, own = np.append(0, changes[order]), np.append(-1, own[order])
    latest = (own * size + changes)[1:].searchsorted(channel * size + rows)
    return np.asarray(events.number[changes][latest] * (own[latest] == channel))


def _conductor(events: Events) -> Conductor:
    def timed(meta_type: int, size: int) -> Iterator[tuple[int, bytes]]:
        rows = events.metas(meta_type)
        rows = rows[events.value[rows] >= size]
        return zip(events.tick[rows].tolist(), events.contents(rows), strict=True)

    conductor = Conductor(
        events.chunks.resolution,
        meters=(
            (tick, sign[0], 2 ** sign[1])
            for tick, sign in timed(TIME_SIGNATURE, 2)
            if sign[1] <= _SHORTEST_BEAT
        ),
        tempos=((tick, int.from_bytes(tempo[:3])) for tick, tempo in timed(TEMPO, 3)),
        keys=((int.from_bytes(key[:1], signed=True), key[1]) for _, key in timed(KEY_SIGNATURE, 2)),
    )
    if fixed := events.chunks.fixed_tempo:  # ticks are no beats, so signatures place no bars
        return conductor._replace(meters=(), tempos=[(0, fixed)])
    return conductor
