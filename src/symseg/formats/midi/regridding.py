"""A MIDI file on another grid, which sounds the same and keeps all its other events."""

import struct
from collections.abc import Callable

import numpy as np

from symseg.core.limits import check_limit
from symseg.formats.midi.events import META, TEMPO, TIME_SIGNATURE, read_events
from symseg.formats.midi.messages import Timed, messages_of, track_chunk, with_content
from symseg.formats.midi.timeline import signatures
from symseg.piece import DEFAULT_TEMPO, Floats, Piece

_FINE_RESOLUTION = 960  # a tick is then about a millisecond at most
_SLOWEST = 2**24 - 1  # microseconds to a quarter note
_CLOCKS_PER_QUARTER, _THIRTY_SECONDS_PER_QUARTER = 24, 8


def regrid_midi(data: bytes, barred: Piece, move: Callable[[Floats], Floats]) -> bytes:
    """With the tempos and bars of `barred`, to whose quarter notes `move` leads from the file's."""
    events = read_events(data)
    old = events.chunks.resolution
    resolution = old * -(-_FINE_RESOLUTION // old) if events.chunks.fixed_tempo is None else 1920

    def moved(ticks: np.ndarray) -> list[int]:
        return list(np.rint(resolution * move(ticks / old)).astype(np.int64).tolist())

    count = int(events.track.max()) + 1
    tracks: list[list[Timed]] = [_conductor(barred, resolution), *([] for _ in range(count - 1))]
    is_grid = (events.kind == META) & np.isin(events.number, (TEMPO, TIME_SIGNATURE))
    columns = (events.track.tolist(), moved(events.tick), messages_of(events), is_grid.tolist())
    for track, tick, message, is_replaced in zip(*columns, strict=True):
        if not is_replaced:
            tracks[track].append((tick, message))
    ends = moved(np.array(events.chunk_ticks[-1 if events.chunks.in_turn else 1 :]))
    header = struct.pack(">4sIHHH", b"MThd", 6, int(count > 1), count, resolution)
    return header + b"".join(map(track_chunk, tracks, ends))


def _conductor(piece: Piece, resolution: int) -> list[Timed]:
    events = []
    for quarter, beats, unit in signatures(piece):
        click = max(round(_CLOCKS_PER_QUARTER * piece.meter_at(quarter).beat_length), 1)
        content = bytes((beats, unit.bit_length() - 1, click, _THIRTY_SECONDS_PER_QUARTER))
        events.append((quarter, with_content(bytes((META, TIME_SIGNATURE)), content)))
    for quarter, speed in piece.tempos or [(0.0, DEFAULT_TEMPO)]:
        microseconds = max(round(60e6 / speed), 1)
        check_limit(microseconds, _SLOWEST, "microseconds to a quarter note in a MIDI file")
        events.append((quarter, with_content(bytes((META, TEMPO)), microseconds.to_bytes(3))))
    return [(round(quarter * resolution), message) for quarter, message in events]
