"""Between a file's events and single messages, for the code that edits a file."""

import struct
from collections.abc import Iterable
from operator import itemgetter

from symseg.formats.midi.events import META, PROGRAM, SYSEX, Events

Timed = tuple[int, bytes]  # a tick and a message
_END_OF_TRACK = b"\xff\x2f\x00"
_BEND = 0xE0


def messages_of(events: Events, rows: slice = slice(None)) -> list[bytes]:
    """Each with its own status byte."""
    data, messages = events.chunks.data, []
    columns = (events.kind, events.channel, events.number, events.value, events.stop)
    for kind, channel, number, value, stop in zip(
        *(c[rows].tolist() for c in columns), strict=True
    ):
        if kind >= SYSEX:
            head = bytes((kind, number) if kind == META else (kind,))
            messages.append(with_content(head, data[stop - value : stop]))
        elif PROGRAM <= kind < _BEND:
            messages.append(bytes((kind | channel, number)))
        else:
            messages.append(bytes((kind | channel, number, value)))
    return messages


def with_content(head: bytes, content: bytes) -> bytes:
    return head + _number(len(content)) + content


def track_chunk(events: Iterable[Timed], end: int = 0) -> bytes:
    body, now = bytearray(), 0
    for tick, message in sorted(events, key=itemgetter(0)):
        body += _number(tick - now) + message
        now = tick
    body += _number(max(end - now, 0)) + _END_OF_TRACK
    return struct.pack(">4sI", b"MTrk", len(body)) + body


def _number(value: int) -> bytes:
    digits = [value & 0x7F]
    while value := value >> 7:
        digits.append(value & 0x7F | 0x80)
    return bytes(reversed(digits))
