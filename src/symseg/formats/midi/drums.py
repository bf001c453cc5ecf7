"""Which events are meant for a drum kit, under General MIDI and its extensions GS, XG and GM2."""

import re
from collections.abc import Iterator

import numpy as np

from symseg.formats.midi.events import CONTROL, PORT, PROGRAM, SYSEX, Events, Flags
from symseg.piece import Ints

_DRUM_CHANNEL = 9
_GM2_DRUMS, _GM2_PITCHED, _XG_KITS = 120, 121, (126, 127)
_GS_CHANNELS = (9, *range(9), *range(10, 16))  # Roland counts its parts from the drums
_GS_PART = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)
_XG_PART = re.compile(rb"\x43[\x10-\x1f]\x4c\x08([\x00-\x0f])\x07(.)", re.DOTALL)
_USUAL_KITS = (0, 1, 8, 16, 24, 25, 32, 40, 48)
_GS = re.compile(rb"\x41.\x42", re.DOTALL)
_XG = re.compile(rb"\x43[\x10-\x1f]\x4c")
RESET = re.compile(
    rb"\x7e.\x09[\x01\x03]|\x41.\x42\x12[\x00\x40]\x00\x7f|\x43[\x10-\x1f]\x4c\x00\x00\x7e",
    re.DOTALL,
)
_ANY_PORT = -1

Switch = tuple[int, int, bool]  # an event's row, a channel, and whether it plays drums from there


def for_drums(events: Events) -> Flags:
    """For each event, whether its channel plays drums at that time."""
    is_drum = np.asarray(events.channel == _DRUM_CHANNEL)
    switches = list(_switches(events))
    moved = {channel for _, channel, drums in switches if drums != (channel == _DRUM_CHANNEL)}
    if not moved:
        return is_drum
    rows, channels, drums = np.array(sorted(switches, key=lambda s: (events.tick[s[0]], s[0]))).T
    ports = _ports(events)
    for channel in moved:
        on_channel = events.channel == channel
        for port in np.unique(ports[on_channel]):
            shares_port = (ports[rows] == port) | (ports[rows] == _ANY_PORT) | (port == _ANY_PORT)
            heard, own = (channels == channel) & shares_port, on_channel & (ports == port)
            latest = np.searchsorted(events.tick[rows[heard]], events.tick[own], "right")
            is_drum[own] = np.append(channel == _DRUM_CHANNEL, drums[heard])[latest]
    return is_drum


def _ports(events: Events) -> Ints:
    """Each port has 16 channels of its own."""
    of_track = np.full(len(events.chunks.tracks), _ANY_PORT)
    rows = events.metas(PORT)
    for track, content in zip(events.track[rows], events.contents(rows), strict=True):
        of_track[track] = content[0] if content else _ANY_PORT
    return of_track[events.track]


def _switches(events: Events) -> Iterator[Switch]:
    rows = np.flatnonzero(events.kind == SYSEX)
    messages = events.contents(rows)
    for row, message in zip(rows.tolist(), messages, strict=True):
        if part := _GS_PART.match(message):
            yield row, _GS_CHANNELS[part[1][0] & 15], part[2] != b"\0"
        elif part := _XG_PART.match(message):
            yield row, part[1][0], part[2] != b"\0"
        elif RESET.match(message) and events.tick[row] > events.first_strike:
            yield from ((row, channel, channel == _DRUM_CHANNEL) for channel in range(16))
    yield from _bank_switches(events, messages)


def _bank_switches(events: Events, messages: list[bytes]) -> Iterator[Switch]:
    """A bank takes effect at the next program change."""
    is_bank = (events.kind == CONTROL) & (events.number == 0)
    if not np.any(events.value[is_bank] >= _GM2_DRUMS):
        return
    banks: dict[int, int] = {}
    patches = []
    for row in events.by_time(is_bank | (events.kind == PROGRAM)).tolist():
        channel = int(events.channel[row])
        if is_bank[row]:
            banks[channel] = int(events.value[row])
        else:
            patches.append((row, channel, banks.get(channel)))
    kit_rows = np.array([row for row, _, bank in patches if bank in _XG_KITS], np.int64)
    kits = (_GM2_DRUMS, *_XG_KITS) if _is_xg(events, messages, kit_rows) else (_GM2_DRUMS,)
    on_kit = set()
    for row, channel, bank in patches:
        if bank in kits:
            on_kit.add(channel)
            yield row, channel, True
        elif bank == _GM2_PITCHED or channel in on_kit - {_DRUM_CHANNEL}:
            # Bank 0 doesn't free channel 10: sequencers send it there by habit.
            on_kit.discard(channel)
            yield row, channel, False


def _is_xg(events: Events, messages: list[bytes], kit_rows: Ints) -> bool:
    """Under GS, XG's banks of kits hold the pitched sounds of the MT-32. A file that names neither
    is XG if it picks only the usual kits there, and has a channel that plays something else."""
    says_xg, says_gs = (any(map(maker.match, messages)) for maker in (_XG, _GS))
    if says_xg or says_gs:
        return says_xg
    return bool(
        np.isin(events.number[kit_rows], _USUAL_KITS).all()
        and not np.isin(events.channel[events.is_strike], events.channel[kit_rows]).all()
    )
