"""From note-ons and note-offs to notes, also where note-offs are missing."""

from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.core.limits import MAX_NOTES, check_limit
from symseg.formats.midi.drums import for_drums
from symseg.formats.midi.events import CONTROL, NOTE_ON, Events, Flags
from symseg.piece import Ints

NEVER = -1
_KEYS = 16 * 128
_ALL_OFF = (120, 123)  # the controllers that silence a channel
_HANGING_NOTES = 4
# In quarter notes
_HANGING_WAIT = 16
_TOGETHER = 1 / 16
_DRUM_STROKE = 1 / 4
_LONGEST_GUESS = 4


class Strikes(NamedTuple):
    """Every note that is struck, in the order of the events."""

    row: Ints  # of its note-on
    release: Ints  # the row of its note-off, or NEVER
    length: Ints  # in ticks
    is_drum: Flags


def find_strikes(events: Events) -> Strikes:
    is_strike, rows = events.is_strike, events.strikes
    check_limit(len(rows), MAX_NOTES, "notes")
    is_drum, quarter = for_drums(events), events.chunks.resolution
    key = np.where(events.kind <= NOTE_ON, events.channel * 128 + events.number, NEVER)
    is_lost = _find_lost(events.track, key, is_strike, events.tick, is_drum, quarter)
    release = _pair(events.track, key, is_strike, is_lost)[rows]
    strikes = Strikes(rows, release, events.tick[release] - events.tick[rows], is_drum[rows])
    if NEVER in release:
        strikes.length[release == NEVER] = _guess_lengths(events, strikes)
    return strikes


@compiled
def _pair(track: Ints, key: Ints, is_strike: Flags, is_lost: Flags) -> Ints:
    """For each note-on, its note-off. Of overlapping notes of one pitch, the oldest ends first."""
    release, following = np.full(len(key), NEVER), np.full(len(key), NEVER)
    oldest, newest = np.full(_KEYS, NEVER), np.full(_KEYS, NEVER)
    for row in range(len(key)):
        if key[row] == NEVER or is_lost[row]:
            continue
        held = oldest[key[row]]
        is_held = held != NEVER and track[held] == track[row]
        if is_strike[row]:
            if is_held:
                following[newest[key[row]]] = row
            else:
                oldest[key[row]] = row
            newest[key[row]] = row
        elif is_held:
            release[held], oldest[key[row]] = row, following[held]
    return release


@compiled
def _find_lost(
    track: Ints, key: Ints, is_strike: Flags, tick: Ints, is_drum: Flags, quarter: int
) -> Flags:
    """The note-ons that lack a note-off: later notes of that pitch come and go under them.

    Some sequencers end such a note many bars later. That note-off is marked too.
    """
    top, latest = np.full(_KEYS, NEVER), np.full(_KEYS, 0)
    below, covered = np.full(len(key), NEVER), np.full(len(key), 0)
    is_lost, has_waited = is_strike.copy(), np.zeros_like(is_strike)
    for row in range(len(key)):
        if key[row] == NEVER:
            continue
        last, wait = top[key[row]], tick[row] - latest[key[row]]
        latest[key[row]] = tick[row]
        if last != NEVER and track[last] != track[row]:
            last = NEVER
        if is_strike[row]:
            below[row], top[key[row]] = last, row
            if last != NEVER and wait > _HANGING_WAIT * quarter:
                has_waited[last] = True
        elif last != NEVER:
            before = below[last]
            if (  # legato: the note before is let go just after this one is struck
                before != NEVER
                and not (is_drum[row] or covered[before])
                and tick[row] - tick[last] <= _TOGETHER * quarter < tick[last] - tick[before]
                and tick[last] - tick[before] <= _HANGING_WAIT * quarter
            ):
                is_lost[before], below[last] = False, below[before]
                continue
            is_lost[last] = is_lost[row] = has_waited[last] and covered[last] >= _HANGING_NOTES
            top[key[row]] = before
            if before != NEVER:
                covered[before] += 1
    return is_lost


def _guess_lengths(events: Events, strikes: Strikes) -> Ints:
    """A note without a note-off ends with its chord or, failing that, at its part's next note."""
    quarter = events.chunks.resolution
    channels = events.track * 16 + events.channel
    parts, part = np.unique(channels[strikes.row], return_inverse=True)
    # One time line for all parts, with a wide gap between them.
    span = int(events.tick.max()) + 4 * _LONGEST_GUESS * quarter
    time, is_lost = part * span + events.tick[strikes.row], strikes.release == NEVER
    lost, together = time[is_lost], int(quarter * _TOGETHER)

    def wait(times: Ints, since: Ints, slack: int = 0) -> Ints:
        later = np.append(np.sort(times), since.max() + span)
        return np.asarray(later[np.searchsorted(later, since + slack, "right")] - since)

    length = wait(time, lost, together)
    length[length + events.tick[strikes.row[is_lost]] >= span] = quarter  # a part's last note
    longest = np.zeros(len(parts), np.int64)
    np.maximum.at(longest, part[~is_lost], strikes.length[~is_lost])
    longest[(longest == 0) | (longest > _LONGEST_GUESS * quarter)] = _LONGEST_GUESS * quarter
    length = np.minimum(length, longest[part[is_lost]])

    sounding = np.flatnonzero(~is_lost & (strikes.length > 0))
    if len(sounding):  # the shortest note of its chord
        sounding = sounding[np.lexsort((strikes.length[sounding], time[sounding]))]
        mate = sounding[np.searchsorted(time[sounding[:-1]], lost - together)]
        length = np.where(np.abs(time[mate] - lost) <= together, strikes.length[mate], length)

    silences = (events.kind == CONTROL) & np.isin(events.number, _ALL_OFF)
    silences &= np.isin(channels, parts)
    ends = np.searchsorted(parts, channels[silences]) * span + events.tick[silences]
    on_key = time + events.number[strikes.row] * len(parts) * span
    length = np.min([length, wait(ends, lost), wait(on_key, on_key[is_lost], together)], axis=0)
    stroke = max(round(quarter * _DRUM_STROKE), 1)
    return np.asarray(np.where(strikes.is_drum[is_lost], np.minimum(length, stroke), length))
