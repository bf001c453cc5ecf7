"""The frames in which the tracker's network hears the notes."""

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Singles
from symseg.prepare.grid.network import NetworkShape
from symseg.prepare.grid.pulse import MOST_BEATS
from symseg.prepare.grid.sounds import DRUM_KIND, KITS, Sounds

FRAME_RATE = 25
PERIODS = np.geomspace(0.16, 3.2, 40)  # seconds from one beat to the next
_REGISTERS = 7  # octaves, from the C three below middle C
_SIZES = (12, 12, 12, _REGISTERS, _REGISTERS, _REGISTERS, _REGISTERS, len(KITS) + 1, 10)
_STRUCK, _HELD, _BASS, _COUNT, _LENGTH, _FORCE, _SOUNDING, _DRUMS, _SINGLE, CUES = np.cumsum(
    [0, *_SIZES]
).tolist()
_RELEASE, _NOTES, _LATENESS, _LOW_PITCH, _LOW_LENGTH = range(_SINGLE, _SINGLE + 5)
_TOP_PITCH, _TOP_LENGTH, _BASS_PITCH, _NEW_BASS, _ANY = range(_SINGLE + 5, CUES)
_LONGEST_NOTE = 8.0  # seconds
TRACKER = NetworkShape(
    name="tracker",
    cues=CUES,
    # A beat, a downbeat, the period, the beats in the bar, and the twelfth of the beat and the bar.
    heads=(1, 1, len(PERIODS), MOST_BEATS, 12, 12),
    window=1024,
    overlap=64,
    width=96,
    before=(1, 2, 4, 8),
    after=(1, 3, 9, 18),
    fold=4,
    memory_inputs=128,
    memory=96,
)


def frames_of(sounds: Sounds, count: int) -> Singles:
    """(count, CUES), where frame i is centred on i / FRAME_RATE seconds."""
    cues = np.zeros((count, CUES), np.float32)
    duration, pitch = np.minimum(sounds.duration, _LONGEST_NOTE), np.clip(sounds.pitch, 0, 127)
    _fill(cues, sounds.onset, duration, pitch, sounds.force, sounds.is_drum)
    return cues


@compiled
def _fill(
    cues: Singles,
    onset: Floats,
    duration: Floats,
    pitch: Ints,
    force: Floats,
    is_drum: NDArray[np.bool_],
) -> None:
    count = len(cues)
    lowest_held, lowest, highest = np.full(count, 128), np.full(count, 128), np.full(count, -1)
    for note in range(len(onset)):
        exact, key = onset[note] * FRAME_RATE, pitch[note]
        first = int(np.floor(exact + 0.5))
        last = int(np.floor(exact + duration[note] * FRAME_RATE + 0.5))
        register = min(max(key // 12 - 2, 0), _REGISTERS - 1)
        if not is_drum[note]:
            for frame in range(max(first, 0), min(last + 1, count)):
                cues[frame, _HELD + key % 12] = 1
                cues[frame, _SOUNDING + register] = 1
                lowest_held[frame] = min(lowest_held[frame], key)
            if 0 <= last < count:
                cues[last, _RELEASE] = 1
        if not 0 <= first < count:
            continue
        row = cues[first]
        row[_NOTES] += 1
        row[_LATENESS] += exact - first
        if is_drum[note]:
            row[_DRUMS + DRUM_KIND[key]] = max(2 + force[note] / 2, 0.5)
            continue
        length = np.log1p(8 * duration[note])
        row[_STRUCK + key % 12] = 1 + length / 2
        row[_COUNT + register] += 1
        row[_LENGTH + register] = max(row[_LENGTH + register], length)
        row[_FORCE + register] += force[note]
        if key < lowest[first]:
            lowest[first] = key
            row[_LOW_PITCH], row[_LOW_LENGTH] = (key - 60) / 12, length
        if key > highest[first]:
            highest[first] = key
            row[_TOP_PITCH], row[_TOP_LENGTH] = (key - 60) / 12, length
    for frame in range(count):
        row = cues[frame]
        if lowest_held[frame] < 128:
            row[_BASS + lowest_held[frame] % 12] = 1
            row[_BASS_PITCH] = (lowest_held[frame] - 48) / 12
            row[_NEW_BASS] = 2.0 if lowest[frame] == lowest_held[frame] else 0.0
        if row[_NOTES] > 0:
            row[_LATENESS] *= 4 / row[_NOTES]
            row[_NOTES] = np.log1p(row[_NOTES])
            row[_ANY] = 2
            for register in range(_REGISTERS):
                notes = row[_COUNT + register]
                if notes > 0:
                    row[_FORCE + register] /= notes
                    row[_COUNT + register] = np.sqrt(notes)
