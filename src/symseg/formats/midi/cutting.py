"""MIDI cut into segments, from the file's own events."""

import struct
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from symseg.core.limits import MAX_MIDI_EVENTS, check_limit
from symseg.formats.midi import events as midi
from symseg.formats.midi.drums import RESET
from symseg.formats.midi.messages import Timed, messages_of, track_chunk
from symseg.formats.midi.notes import NEVER, find_strikes

_WORDS = (midi.TEXT, midi.LYRIC, midi.MARKER, midi.CUE)
_FOR_ALL_TRACKS = (midi.TEMPO, midi.TIME_SIGNATURE, midi.KEY_SIGNATURE)
_BANK, _DATA_ENTRY, _DATA_STEP = (0, 32), (6, 38), (96, 97)
_PARAMETER_NUMBER = {98: (99, 98), 99: (99, 98), 100: (101, 100), 101: (101, 100)}
_ADDRESS_ENDS = {0x41: 7, 0x43: 6, 0x7E: 4, 0x7F: 4}  # in Roland, Yamaha and universal SysEx


def cut_midi(data: bytes, starts: Sequence[float], origins: Sequence[float]) -> list[bytes]:
    """One file for each segment, whose time 0 is the matching origin.

    Each note goes whole into the segment in which it starts, as the reader hears it. A file opens
    with the tempo, meter, programs and controllers that hold at that point.
    """
    events = midi.read_events(data)
    resolution, count = events.chunks.resolution, int(events.track.max(initial=0)) + 1
    messages, strikes = messages_of(events), find_strikes(events)
    edges = [round(start * resolution) for start in starts[1:]]
    segment = np.searchsorted(edges, events.tick, "right")
    is_released = strikes.release != NEVER
    segment[strikes.release[is_released]] = segment[strikes.row[is_released]]
    is_kept = events.kind > midi.NOTE_ON
    is_kept[strikes.row] = is_kept[strikes.release[is_released]] = True

    # A note-off that was missing goes first, so that it ends no note that starts at its tick.
    own: list[list[tuple[int, int, bytes]]] = [[] for _ in starts]
    for row, length in zip(strikes.row[~is_released], strikes.length[~is_released], strict=True):
        off = bytes((midi.NOTE_OFF | events.channel[row], events.number[row], 0))
        own[segment[row]].append((events.track[row], int(events.tick[row] + length), off))
    rows = np.flatnonzero(is_kept)
    columns = (rows, segment[rows], events.track[rows], events.tick[rows])
    for row, index, track, tick in zip(*(column.tolist() for column in columns), strict=True):
        own[index].append((track, tick, messages[row]))

    files, written = [], 0
    openings = _openings(events, messages, edges)
    for origin, opening, played in zip(origins, openings, own, strict=True):
        written += count + len(opening) + len(played)
        check_limit(written, MAX_MIDI_EVENTS, "events in all its segments")
        tracks: list[list[Timed]] = [[] for _ in range(count)]
        zero = round(origin * resolution)
        for track, tick, message in (*((track, 0, setting) for track, setting in opening), *played):
            tracks[track].append((max(tick - zero, 0), message))
        header = struct.pack(">4sIHHH", b"MThd", 6, 1, count, events.chunks.division)
        files.append(header + b"".join(map(track_chunk, tracks)))
    return files


def _openings(
    events: midi.Events, messages: list[bytes], edges: list[int]
) -> Iterator[list[tuple[int, bytes]]]:
    """For each segment, the tracks and messages that restore the settings at its start."""
    is_word = (events.kind == midi.META) & np.isin(events.number, _WORDS)
    rows = events.by_time((events.kind > midi.KEY_PRESSURE) & ~is_word)
    settings = _Settings()
    yield []
    for before_edge in np.split(rows, np.searchsorted(events.tick[rows], edges))[:-1]:
        for row in before_edge.tolist():
            track, message = int(events.track[row]), messages[row]
            if message[0] == midi.META:
                settings.meta(track, message)
            elif message[0] >= midi.SYSEX:
                content = message[len(message) - events.value[row] :]
                settings.sysex(track, message, content, events.tick[row] > events.first_strike)
            else:
                settings.channel(track, message)
        yield settings.opening()


class _Settings:
    """The latest message for each thing that can be set, with those that give it its meaning."""

    def __init__(self) -> None:
        self._metas: dict[Hashable, tuple[int, bytes]] = {}
        self._sound: dict[Hashable, tuple[int, list[bytes]]] = {}
        self._parameter: dict[tuple[int, int], tuple[int, ...]] = {}

    def opening(self) -> list[tuple[int, bytes]]:
        sound = [(track, message) for track, group in self._sound.values() for message in group]
        return [*self._metas.values(), *sound]

    def meta(self, track: int, message: bytes) -> None:
        key = message[1] if message[1] in _FOR_ALL_TRACKS else (track, message[1])
        self._metas[key] = track, message

    def sysex(self, track: int, message: bytes, content: bytes, is_playing: bool) -> None:
        if RESET.match(content):
            if is_playing:
                self._sound.clear()
            self._set(0, content, [message])  # in a later track it would undo the earlier ones
        else:
            address = content[: _ADDRESS_ENDS.get(content[0]) if content else None]
            self._set(track, (address, len(content)), [message])

    def channel(self, track: int, message: bytes) -> None:
        status, number = message[:2]
        control = midi.CONTROL | status & 15
        if status & 0xF0 == midi.PROGRAM:
            self._set(track, status, [*self._latest(track, control, _BANK), message])
        elif status != control:
            self._set(track, status, [message])
        elif number in _DATA_ENTRY:
            address = self._latest(track, control, self._parameter.get((track, control), ()))
            self._set(track, (control, number, *address), [*address, message])
        elif number not in _DATA_STEP:
            if number in _PARAMETER_NUMBER:
                self._parameter[track, control] = _PARAMETER_NUMBER[number]
            self._set(track, message[:2], [message])

    def _latest(self, track: int, control: int, numbers: Sequence[int]) -> list[bytes]:
        keys = [(track, bytes((control, number))) for number in numbers]
        return [self._sound[key][1][0] for key in keys if key in self._sound]

    def _set(self, track: int, key: Hashable, group: list[bytes]) -> None:
        self._sound.pop((track, key), None)
        self._sound[track, key] = track, group
