"""Every event of a MIDI file, as arrays.

symusic can't stand in for this. It keeps no channels, SysEx messages or text events, drops notes
that are never released, and replaces the letters of any text that isn't UTF-8.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_MIDI_EVENTS, check_limit
from symseg.formats.midi.chunks import Chunks, read_chunks
from symseg.piece import Ints

Flags = NDArray[np.bool_]

NOTE_OFF, NOTE_ON, KEY_PRESSURE, CONTROL, PROGRAM = 0x80, 0x90, 0xA0, 0xB0, 0xC0
SYSEX, _ESCAPE, META = 0xF0, 0xF7, 0xFF
TEXT, TRACK_NAME, LYRIC, MARKER, CUE, PORT, _END_OF_TRACK = 1, 3, 5, 6, 7, 0x21, 0x2F
TEMPO, TIME_SIGNATURE, KEY_SIGNATURE = 0x51, 0x58, 0x59

_CUT_SHORT, _LONG_NUMBER, _NO_STATUS, _BAD_STATUS, _BAD_PITCH = range(-1, -6, -1)
_FAULTS = {
    _CUT_SHORT: "truncated or damaged: track {} ends inside an event",
    _LONG_NUMBER: "damaged: track {} has a time or length of more than four bytes",
    _NO_STATUS: "damaged: track {} has data before any status byte",
    _BAD_STATUS: "damaged: track {} has an undefined status byte",
    _BAD_PITCH: "damaged: track {} has a note of a pitch above 127",
}


@dataclass(frozen=True, eq=False)
class Events:
    """Track by track, in the file's order. The patterns of format 2 are one long track."""

    chunks: Chunks
    chunk_rows: list[int]  # the first event of each chunk, and then the number of events
    chunk_ticks: list[int]  # likewise, where each chunk ends, after a 0
    track: Ints
    tick: Ints
    kind: Ints  # the status byte, without a channel
    channel: Ints
    number: Ints  # a pitch, controller or program, or the type of a meta event
    value: Ints  # a velocity or a controller's value; for meta and SysEx, the size of the content
    stop: Ints  # where the event ends in the file

    def metas(self, meta_type: int) -> Ints:
        """The rows of one type of meta event, in order of time."""
        return self._metas.compress(self.number[self._metas] == meta_type)

    def by_time(self, wanted: Flags) -> Ints:
        rows = wanted.nonzero()[0]
        return rows[self.tick[rows].argsort(kind="stable")]

    def contents(self, rows: Ints) -> list[bytes]:
        """What meta events or SysEx messages hold."""
        data, stops = self.chunks.data, self.stop[rows]
        spans = zip((stops - self.value[rows]).tolist(), stops.tolist(), strict=True)
        return [data[start:stop] for start, stop in spans]

    @cached_property
    def is_strike(self) -> Flags:
        return np.asarray((self.kind == NOTE_ON) & (self.value > 0))

    @cached_property
    def strikes(self) -> Ints:
        """Their rows, which pick from a column several times as fast as the flags do."""
        return self.is_strike.nonzero()[0]

    @cached_property
    def first_strike(self) -> int:
        """A reset up to this tick only prepares the device, even if settings come before it."""
        return int(self.tick[self.strikes].min(initial=2**62))

    @cached_property
    def _metas(self) -> Ints:
        return self.by_time(self.kind == META)


def read_events(data: bytes) -> Events:
    chunks = read_chunks(data)
    content = np.frombuffer(chunks.data, np.uint8)
    table = np.empty((7, min(len(content) // 2, MAX_MIDI_EVENTS) + 1), np.int64)
    rows, ticks = [0], [0]
    for index, (start, stop) in enumerate(chunks.tracks):
        track, tick = (0, ticks[-1]) if chunks.in_turn else (index, 0)
        count, tick = _scan(content[:stop], start, table, rows[-1], track, tick)
        if count < 0:
            raise UnreadableError(_FAULTS[count].format(index + 1))
        check_limit(count, MAX_MIDI_EVENTS, "events")
        rows.append(count)
        ticks.append(tick)
    return Events(chunks, rows, ticks, *table[:, : rows[-1]])


@compiled
def _scan(
    data: NDArray[np.uint8], at: int, table: Ints, row: int, track: int, tick: int
) -> tuple[int, int]:
    """Add a track's events to the table. Gives the next row, or a fault, and the last tick.

    A running status outlives meta events and SysEx messages, as many files assume.
    """
    running = 0
    while at < len(data) and row < table.shape[1]:
        while not running and at + 1 < len(data) and data[at] == 0x20 and data[at + 1] < 0x80:
            at += 1  # a text that was blanked out with spaces, and its length with it
        delta, at = _read_number(data, at)
        if delta < 0 or at == len(data):
            return min(delta, _CUT_SHORT), 0
        tick += delta
        status, channel, number, value = int(data[at]), 0, 0, 0
        if status in (META, SYSEX, _ESCAPE):
            type_at = at + 1
            value, at = _read_number(data, type_at + (status == META))
            if value < 0:
                return value, 0
            if status == META:
                number = int(data[type_at])
            if number == _END_OF_TRACK:
                break
            at += value
        elif status > SYSEX:  # messages for a live cable, which some recorders keep
            if status in (0xF4, 0xF5, 0xF9, 0xFD):
                return _BAD_STATUS, 0
            at += 3 if status == 0xF2 else 2 if status <= 0xF3 else 1
            continue
        else:
            if status >= NOTE_OFF:
                running, at = status, at + 1
            elif not running:
                return _NO_STATUS, 0
            status, channel = running & 0xF0, running & 0x0F
            size = 1 if PROGRAM <= status < 0xE0 else 2
            if at + size > len(data):
                return _CUT_SHORT, 0
            if status <= NOTE_ON and data[at] > 127:
                return _BAD_PITCH, 0
            number, value = min(int(data[at]), 127), min(int(data[at + size - 1]), 127)
            at += size
        for column, item in enumerate((track, tick, status, channel, number, value, at)):
            table[column, row] = item
        row += 1
    return row if at <= len(data) else _CUT_SHORT, tick


@compiled
def _read_number(data: NDArray[np.uint8], start: int) -> tuple[int, int]:
    """A variable-length number, or a fault, and the position after it."""
    value = 0
    for at in range(start, start + 4):
        if at >= len(data):
            return _CUT_SHORT, at
        value = value << 7 | int(data[at]) & 0x7F
        if data[at] < 0x80:
            return value, at + 1
    return _LONG_NUMBER, start
