"""The outer structure of a MIDI file: its header, and where its tracks lie."""

import struct
from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import NamedTuple

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_FILE_BYTES, check_limit

_MAX_TRACKS = 0xFFFF  # all that a header can declare
_DROP_FRAME_RATE = 30_000 / 1001


class Chunks(NamedTuple):
    data: bytes  # without a RIFF container
    division: int  # as in the header: ticks to a quarter note, or SMPTE frames and their ticks
    in_turn: bool  # format 2, whose tracks are patterns that play one after another
    tracks: list[tuple[int, int]]  # where each track's events start and end in `data`

    @property
    def resolution(self) -> int:
        """Ticks to a quarter note, which under SMPTE timing is taken as about half a second."""
        return self.division if self._ticks_per_second is None else ceil(self._ticks_per_second / 2)

    @property
    def fixed_tempo(self) -> int | None:
        """Microseconds to that quarter note. SMPTE timing heeds no tempo events."""
        speed = self._ticks_per_second
        return None if speed is None else round(1e6 * self.resolution / speed)

    @property
    def _ticks_per_second(self) -> float | None:
        if not self.division & 0x8000:
            return None
        frames = 256 - (self.division >> 8)
        return (_DROP_FRAME_RATE if frames == 29 else frames) * (self.division & 0xFF)


def read_chunks(data: bytes) -> Chunks:
    check_limit(len(data), MAX_FILE_BYTES, "bytes")
    data = _unwrap_riff(data)
    if not data.startswith(b"MThd"):
        raise UnreadableError("not a MIDI file: no MThd header" if data else "the file is empty")
    if len(data) < 14:
        raise UnreadableError("truncated: the MIDI header is incomplete")
    header_size, file_format, declared, division = struct.unpack_from(">IHHH", data, 4)
    if len(data) == 14 and not declared:
        raise UnreadableError("it holds no notes")
    if division == 0:
        raise UnreadableError("damaged: the MIDI header gives 0 ticks per quarter note")
    if division & 0x8000 and not division & 0xFF:
        raise UnreadableError("damaged: the MIDI header gives 0 ticks per SMPTE frame")
    tracks = list(islice(_track_spans(data, 8 + header_size), _MAX_TRACKS + 1))
    check_limit(len(tracks), _MAX_TRACKS, "tracks")
    if len(tracks) < declared:
        raise UnreadableError(f"truncated or damaged: {len(tracks)} of its {declared} tracks found")
    return Chunks(data, division, file_format == 2, tracks)


def _unwrap_riff(data: bytes) -> bytes:
    if data[:4] != b"RIFF" or data[8:12] != b"RMID":
        return data
    position = 12
    while position + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, position)
        if kind == b"data":
            return data[position + 8 : position + 8 + size]
        position += 8 + size + size % 2
    raise UnreadableError("truncated or damaged: no MIDI data in its RIFF container")


def _track_spans(data: bytes, position: int) -> Iterator[tuple[int, int]]:
    """Chunks of other kinds are skipped, and so is the padding that often ends a file."""
    while position + 8 <= len(data):
        kind, size = struct.unpack_from(">4sI", data, position)
        start, position = position + 8, position + 8 + size
        if kind == b"MTrk":
            if position > len(data):
                raise UnreadableError(f"truncated: a track lacks {position - len(data):,} bytes")
            yield start, position
