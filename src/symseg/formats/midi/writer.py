"""MIDI with markers, and MIDI cut into segments. Both work on the file's own events."""

import re
import struct
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np
import symusic

from symseg.core.errors import UnreadableError
from symseg.core.limits import check_limit
from symseg.core.markup import printable
from symseg.formats.midi.chunks import (
    END_OF_TRACK,
    explicit_events,
    plain_midi,
    read_number,
    track_chunks,
    unwrap_riff,
)
from symseg.formats.notation import key_sharps
from symseg.piece import EPSILON, Piece

Event = tuple[int, bytes]  # a tick and a message
_MARKER = b"\xff\x06"
_RESOLUTION = 3360  # divisible by 3, 5, 7 and 32, so that tuplets stay exact
_LONGEST_WAIT = 2**28 - 1  # ticks between two events
_TIMED_TEXTS = (b"\xff\x01", b"\xff\x05", _MARKER, b"\xff\x07")
# Bank selects and parameter numbers mean something only in sequence with other messages.
_SEQUENCED_CONTROLS = {0, 32, 6, 38, 96, 97, 98, 99, 100, 101}


def to_midi(piece: Piece) -> bytes:
    """A piece that didn't come from MIDI. A pickup gets a time signature of its own length."""
    check_limit(piece.end, _LONGEST_WAIT // _RESOLUTION, "quarter notes in a MIDI file")

    def tick(quarter: float) -> int:
        return round(quarter * _RESOLUTION)

    score: Any = symusic.Score(_RESOLUTION)
    for index, (name, program, is_drum) in enumerate(piece.tracks):
        track: Any = symusic.Track(printable(name), program, is_drum)
        own = piece.track == index
        start, end = (
            np.rint(t[own] * _RESOLUTION) for t in (piece.onset, piece.onset + piece.duration)
        )
        track.notes = symusic.Note.from_numpy(
            start, end - start, piece.pitch[own], piece.velocity[own]
        )
        score.tracks.append(track)
    for quarter, *signature in _signatures(piece):
        score.time_signatures.append(symusic.TimeSignature(tick(quarter), *signature))
    for quarter, speed in piece.tempos:
        score.tempos.append(symusic.Tempo(tick(quarter), max(speed, 4)))  # MIDI's slowest
    if piece.key:
        score.key_signatures.append(symusic.KeySignature(0, key_sharps(piece.key), piece.key.minor))
    return bytes(score.dumps_midi())


def _signatures(piece: Piece) -> Iterator[tuple[float, int, int]]:
    """MIDI has no bar lines, so each irregular bar needs a signature."""
    if not piece.meters:
        return
    starts = piece.bar_starts.tolist() or [0.0]
    changes = [meter.quarter for meter in piece.meters]
    current = None
    for start, length in zip(starts, [*np.diff(starts).tolist(), None], strict=True):
        meter = piece.meters[max(bisect_right(changes, start + EPSILON) - 1, 0)]
        length = length or meter.bar_length or piece.end - start
        fitting = [
            (round(beats), unit)
            for unit in (1, 2, 4, 8, 16, 32, 64)
            if unit >= meter.denominator
            and abs((beats := length * unit / 4) - round(beats)) < EPSILON
        ]
        if fitting and fitting[0] != current and 0 < fitting[0][0] < 256:
            current = fitting[0]
            yield start, *current


def mark_midi(data: bytes, markers: Mapping[float, str]) -> bytes:
    """The file with a marker at each quarter. Symseg's earlier markers of that kind give way."""
    midi = unwrap_riff(data)
    header_size, file_format, _, resolution = struct.unpack_from(">IHHH", midi, 4)
    waiting = [(round(time * resolution), name.encode()) for time, name in markers.items()]
    earlier = re.compile(rb"\xff\x06.%b \d+( \(\w+\))?" % waiting[0][1].split()[0], re.DOTALL)
    position, parts = 8 + header_size, [midi[: 8 + header_size]]
    while waiting and position + 8 <= len(midi):
        kind, size = struct.unpack_from(">4sI", midi, position)
        chunk, position = midi[position : position + 8 + size], position + 8 + size
        if kind == b"MTrk":
            events, end = _read_track(chunk[8:])
            # The patterns of format 2 play one after another, each with its own markers.
            due = [marker for marker in waiting if marker[0] < end or file_format != 2]
            waiting = [(tick - end, name) for tick, name in waiting[len(due) :]]
            added = [(tick, _MARKER + _number(len(name)) + name) for tick, name in due]
            chunk = _write_track([*added, *(e for e in events if not earlier.fullmatch(e[1]))], end)
        parts.append(chunk)
    marked = b"".join(parts) + midi[position:]
    return marked if midi is data else _rewrap(data, midi, marked)


def _rewrap(riff: bytes, old: bytes, new: bytes) -> bytes:
    start = riff.index(old)
    after = riff[start + len(old) + len(old) % 2 :]
    body = riff[8 : start - 4] + struct.pack("<I", len(new)) + new + b"\0" * (len(new) % 2) + after
    return b"RIFF" + struct.pack("<I", len(body)) + body


def cut_midi(data: bytes, starts: Sequence[float], origins: Sequence[float]) -> list[bytes]:
    """One file for each segment, whose time 0 is the matching origin.

    Each note goes whole into the segment in which it starts. A file opens with the tempo, meter,
    programs and controllers that hold at that point.
    """
    midi = plain_midi(data, check_events=True)
    (resolution,) = struct.unpack_from(">H", midi, 12)
    edges = [0, *(round(start * resolution) for start in starts[1:])]
    zeros = [round(origin * resolution) for origin in origins]
    files = [[midi[:14]] for _ in starts]
    for events in _tracks(midi):
        for file, zero, part in zip(files, zeros, _cut_track(events, edges), strict=True):
            file.append(_write_track([(max(tick - zero, 0), message) for tick, message in part], 0))
    return [b"".join(file) for file in files]


def read_markers(data: bytes) -> list[tuple[float, bytes]]:
    """Each marker's quarter and text."""
    midi = plain_midi(data)
    return [
        (tick / int.from_bytes(midi[12:14]), message[read_number(message, 2)[1] :])
        for events in _tracks(midi)
        for tick, message in events
        if message.startswith(_MARKER)
    ]


def _tracks(plain: bytes) -> Iterator[list[Event]]:
    return (_read_track(track)[0] for track in track_chunks(plain, 14))


def _cut_track(events: list[Event], edges: list[int]) -> list[list[Event]]:
    parts: list[list[Event]] = []
    state: dict[object, Event] = {}
    sounding: dict[tuple[int, int], deque[list[Event]]] = defaultdict(deque)
    for index, (tick, message) in enumerate(events):
        while len(parts) < len(edges) and edges[len(parts)] <= tick:
            parts.append([(0, setting) for _, setting in state.values()])
        part, kind = parts[-1], message[0] >> 4
        if kind in (8, 9):
            open_notes = sounding[message[0] & 15, message[1]]
            if kind == 9 and message[2]:
                open_notes.append(part)
            elif open_notes:
                part = open_notes.popleft()
        elif kind != 10 and not message.startswith(_TIMED_TEXTS):
            key = _setting_key(message) or index
            state.pop(key, None)
            state[key] = tick, message
        part.append((tick, message))
    return parts + [[(0, setting) for _, setting in state.values()] for _ in edges[len(parts) :]]


def _setting_key(message: bytes) -> bytes | None:
    """What a later message must share with this one to replace it."""
    kind = message[0] >> 4
    if message[0] == 0xFF or (kind == 11 and message[1] not in _SEQUENCED_CONTROLS):
        return message[:2]
    return message[:1] if kind in (13, 14) else None


def _read_track(track: bytes) -> tuple[list[Event], int]:
    """The events before the end of the track, and its tick."""
    events, tick = [], 0
    try:
        for event in explicit_events(track):
            delta, start = read_number(event, 0)
            tick += delta
            if event[start:] == END_OF_TRACK:
                break
            events.append((tick, event[start:]))
    except (IndexError, ValueError):  # symusic lets some damage pass
        raise UnreadableError("damaged: a track's events can't be told apart") from None
    return events, tick


def _write_track(events: Iterable[Event], end: int) -> bytes:
    ordered = [(0, b""), *sorted(events, key=itemgetter(0))]
    ordered.append((max(end, ordered[-1][0]), END_OF_TRACK))
    body = b"".join(
        _number(tick - last) + message for (last, _), (tick, message) in pairwise(ordered)
    )
    return struct.pack(">4sI", b"MTrk", len(body)) + body


def _number(value: int) -> bytes:
    digits = [value & 0x7F]
    while value := value >> 7:
        digits.append(value & 0x7F | 0x80)
    return bytes(reversed(digits))
