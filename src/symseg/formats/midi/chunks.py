"""Check a MIDI file's structure, and rewrite it in the plain form that symusic reads whole.

Left alone, symusic takes a file with missing tracks for a whole one, plays the patterns of
format 2 all at once, and drops notes that continue a running status after a SysEx message.
"""

import re
import struct
from collections.abc import Iterator

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_NOTES, check_limit

END_OF_TRACK = b"\xff\x2f\x00"
_EMPTY_TEXT = b"\xff\x01\x00"
_META, _SYSEX, _ESCAPE = 0xFF, 0xF0, 0xF7
_MAX_EVENTS = 4 * MAX_NOTES
_AT_MOST_127 = bytes(min(value, 127) for value in range(256))
_SYSTEM_DATA_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}
# The end of a SysEx message, a delta time and a data byte. Other bytes can look the same,
# so this only picks the tracks that are worth the slow walk through their events.
_DATA_AFTER_SYSEX = re.compile(rb"\xf7[\x80-\xff]{0,3}[\x00-\x7f]{2}")


def plain_midi(data: bytes, check_events: bool = False) -> bytes:
    """The same music in format 1. `check_events` walks every track, to repair it or say why not."""
    data = unwrap_riff(data)
    if not data.startswith(b"MThd"):
        raise UnreadableError("not a MIDI file: no MThd header" if data else "the file is empty")
    if len(data) < 14:
        raise UnreadableError("truncated: the MIDI header is incomplete")
    header_size, file_format, declared, division = struct.unpack_from(">IHHH", data, 4)
    if len(data) == 14 and not declared:
        raise UnreadableError("it holds no notes")
    if division == 0:
        raise UnreadableError("damaged: the MIDI header gives 0 ticks per quarter note")
    if division & 0x8000:
        raise UnreadableError("timed in SMPTE frames, so it has no beats or bars")
    tracks = list(track_chunks(data, 8 + header_size))
    if len(tracks) < declared:
        raise UnreadableError(f"truncated or damaged: {len(tracks)} of its {declared} tracks found")
    tracks = [
        _checked_track(track, number) if check_events or _is_suspect(track) else track
        for number, track in enumerate(tracks, 1)
    ]
    if file_format == 2 and tracks:
        patterns = [track.removesuffix(END_OF_TRACK) for track in tracks]
        tracks = [_EMPTY_TEXT.join(patterns) + END_OF_TRACK]
    header = struct.pack(">4sIHHH", b"MThd", 6, 1, min(len(tracks), 0xFFFF), division)
    return header + b"".join(struct.pack(">4sI", b"MTrk", len(track)) + track for track in tracks)


def unwrap_riff(data: bytes) -> bytes:
    if data[:4] != b"RIFF" or data[8:12] != b"RMID":
        return data
    position = 12
    while position + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, position)
        if kind == b"data":
            return data[position + 8 : position + 8 + size]
        position += 8 + size + size % 2
    raise UnreadableError("truncated or damaged: no MIDI data in its RIFF container")


def track_chunks(data: bytes, position: int) -> Iterator[bytes]:
    """Chunks of other kinds are skipped, and so is the padding that often ends a file."""
    while position + 8 <= len(data):
        kind, size = struct.unpack_from(">4sI", data, position)
        start, position = position + 8, position + 8 + size
        if kind == b"MTrk":
            if position > len(data):
                raise UnreadableError(f"truncated: a track lacks {position - len(data):,} bytes")
            yield data[start:position]


def _is_suspect(track: bytes) -> bool:
    return not track.endswith(END_OF_TRACK) or bool(_DATA_AFTER_SYSEX.search(track))


def _checked_track(track: bytes, number: int) -> bytes:
    events: list[bytes] = []
    try:
        for event in explicit_events(track):
            check_limit(len(events), _MAX_EVENTS, "events in a track")
            events.append(event)
            if event.endswith(END_OF_TRACK) and len(event) == read_number(event, 0)[1] + 3:
                return b"".join(events)
    except IndexError:
        raise UnreadableError(
            f"truncated or damaged: track {number} ends inside an event"
        ) from None
    except ValueError as error:
        raise UnreadableError(f"damaged: track {number} has {error}") from None
    return b"".join(events) + b"\0" + END_OF_TRACK


def explicit_events(track: bytes) -> Iterator[bytes]:
    """Each event with its delta time and its own status byte. Oversized values become 127."""
    position = running = 0
    while position < len(track):
        start = position
        _, position = read_number(track, position)
        delta, status = track[start:position], track[position]
        if status in (_META, _SYSEX, _ESCAPE):
            size, position = read_number(track, position + 1 + (status == _META))
            position += size
            event = track[start:position]
        elif status > _SYSEX:  # messages for a live cable, which some recorders keep
            if status in (0xF4, 0xF5, 0xF9, 0xFD):
                raise ValueError(f"the undefined status byte {status:#x}")
            position += 1 + _SYSTEM_DATA_BYTES.get(status, 0)
            event = delta + _EMPTY_TEXT
        else:
            if status & 0x80:
                running, position = status, position + 1
            elif not running:
                raise ValueError("data before any status byte")
            size = 1 if 0xC0 <= running < 0xE0 else 2
            values = track[position : position + size]
            if running < 0xA0 and values[0] > 127:
                raise ValueError(f"a note of pitch {values[0]}")
            position += size
            event = delta + bytes([running]) + values.translate(_AT_MOST_127)
        if position > len(track):
            raise IndexError
        yield event


def read_number(data: bytes, start: int) -> tuple[int, int]:
    """A variable-length number, and the position after it."""
    value = 0
    for position in range(start, start + 4):
        value = value << 7 | data[position] & 0x7F
        if data[position] < 0x80:
            return value, position + 1
    raise ValueError("a time or length of more than four bytes")
