"""The counter: a network that takes one step a beat, and finds where the bars begin."""

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Singles
from symseg.prepare.grid.network import NetworkShape
from symseg.prepare.grid.pulse import MOST_BEATS
from symseg.prepare.grid.retiming import along
from symseg.prepare.grid.sounds import DRUM_KIND, Sounds

_SLOTS = 12  # in a beat
_EARLY = 0.1  # of a beat: a note that starts or ends so near it doesn't sound on the other side
_NOTES, _FORCE, _LOW_PITCH, _LOW_LENGTH, _TOP_PITCH, _TOP_LENGTH, _LEAD, _KINDS = range(8)
_DRUM_KINDS = 4
_LAGS = (1, 2, 3, 4, 5, 6, 7, 8, 12, 16)
_FAR_LAGS = (9, 10, 14, 24, 32)
_SPANS = (1, 2, 3, 4, 8)
_SCALE = np.array([5, 0, 3, 0, 4, 3, 0, 4.5, 0.5, 4, 0, 2.5])  # of a major key and its minor
_DEGREES = np.add.outer(np.arange(12), np.arange(12)) % 12
COUNTER = NetworkShape(
    name="counter",
    cues=247,
    heads=(1, MOST_BEATS, 12),  # a downbeat, the beats in the bar, and the twelfth of the bar
    window=128,
    overlap=24,
    width=80,
    before=(1, 2, 3),
    after=(4, 12),
    fold=1,
    memory_inputs=80,
    memory=80,
)


def beat_cues(sounds: Sounds, beats: Floats) -> Singles:
    """A row for each of two or more beats. No cue depends on the key."""
    count, steps = len(beats), np.arange(len(beats), dtype=np.float64)
    start = along(sounds.onset, beats, steps)
    end = along(sounds.onset + sounds.duration, beats, steps)
    pitch = np.clip(sounds.pitch, 0, 127)
    middle = pitch[~sounds.is_drum].sum() / max(np.count_nonzero(~sounds.is_drum), 1)
    slots, drums, struck, held, bass, top = _tables(
        count, start, end, pitch, middle, sounds.force, sounds.is_drum, _is_lead(sounds)
    )
    struck, harmony = np.sqrt(struck), _unit(np.sqrt(held))
    key = _DEGREES[(harmony.sum(axis=0)[_DEGREES] @ _SCALE).argmax()]
    has_bass = (bass < 128)[:, None]
    root = np.eye(12, dtype=np.float32)[bass % 12] * has_bass
    over_bass = np.take_along_axis(harmony, _DEGREES[bass % 12], axis=1)
    bass_step = np.eye(12, dtype=np.float32)[np.diff(bass, prepend=bass[0]) % 12] * has_bass
    bass_step[1:] *= has_bass[:-1]
    outline = slots[:, :, [_NOTES, _LEAD, _LOW_PITCH, _TOP_PITCH]].reshape(count, -1)
    texture = np.hstack([outline, drums])
    texture = _unit(texture - texture.mean(axis=0))
    melody = _unit(np.hstack([struck, top]))
    likeness = [_likeness(view) for view in (texture, melody)]
    period = np.log(np.maximum(np.diff(beats, append=2 * beats[-1] - beats[-2]), 0.02))
    usual = np.median(period)
    singles = [
        *(np.full(count, 2 * usual + 1), (3 * (period - usual)).clip(-3, 3)),
        (6 * np.diff(period, prepend=period[0])).clip(-3, 3),
        *(has_bass[:, 0] * (bass - middle + 12) / 12, np.ones(count)),
    ]
    parts = [slots.reshape(count, -1), drums, struck[:, key], 2 * harmony[:, key], root[:, key]]
    parts += [2 * over_bass, bass_step, *likeness, _changes(harmony, root, texture, melody)]
    return np.column_stack([*parts, *singles]).astype(np.float32)


def _is_lead(sounds: Sounds) -> NDArray[np.bool_]:
    """The notes of the track that is most like a tune: high, loud, and heard throughout."""
    track = sounds.track[~sounds.is_drum]
    notes = np.bincount(track, minlength=1)
    if np.count_nonzero(notes) < 2:
        return np.zeros(len(sounds.onset), bool)
    pitch, velocity = (
        np.bincount(track, values[~sounds.is_drum]) / np.maximum(notes, 1)
        for values in (sounds.pitch, sounds.velocity)
    )
    merit = pitch + 0.2 * velocity + 10 * np.log(np.minimum(notes / notes.max(), 0.4) + 1e-9)
    return np.asarray((sounds.track == merit.argmax()) & ~sounds.is_drum)


def _unit(rows: Singles) -> Singles:
    return np.asarray(rows / np.sqrt(np.square(rows).sum(axis=1, keepdims=True) + 1e-3))


def _likeness(view: Singles) -> Singles:
    """How like each beat is to some earlier and later ones, and how alike all are at each lag."""
    ahead, behind = np.zeros((2, len(view), len(_LAGS + _FAR_LAGS)), np.float32)
    for column, lag in enumerate(_LAGS + _FAR_LAGS):
        ahead[:-lag, column] = behind[lag:, column] = np.einsum("ij,ij->i", view[lag:], view[:-lag])
    overall = ahead.sum(axis=0) / np.maximum(len(view) - np.array(_LAGS + _FAR_LAGS), 1)
    overall = np.broadcast_to(8 * (overall - overall.mean()), ahead.shape)
    return np.hstack([1.5 * ahead[:, : len(_LAGS)], 1.5 * behind[:, : len(_LAGS)], overall])


def _changes(*views: Singles) -> Singles:
    """How much the few beats from each one on differ from those before it."""
    beat, spans = np.arange(len(views[0]))[:, None], np.array(_SPANS)
    columns = []
    for view in views:
        total = np.vstack([np.zeros_like(view[:1]), view.cumsum(axis=0)])
        step = total[np.minimum(beat + spans, len(view))] + total[np.maximum(beat - spans, 0)]
        step -= 2 * total[beat]
        columns.append(np.einsum("ijk,ijk->ij", step, step) * spans**-1.5)
    return np.hstack(columns)


@compiled
def _tables(
    count: int,
    start: Floats,
    end: Floats,
    pitch: Ints,
    middle: float,
    force: Floats,
    is_drum: NDArray[np.bool_],
    is_lead: NDArray[np.bool_],
) -> tuple[Singles, Singles, Singles, Singles, Ints, Singles]:
    """By beat: its slots, its drums, what is struck on it and held in it, its bass and its tune."""
    slots = np.zeros((count, _SLOTS, _KINDS), np.float32)
    drums = np.zeros((count, 2 * _DRUM_KINDS), np.float32)
    struck, held = np.zeros((count, 12), np.float32), np.zeros((count, 12), np.float32)
    lowest, highest = np.full((count, _SLOTS), 128), np.full((count, _SLOTS), -1)
    bass, top = np.full(count, 128), np.zeros((count, 48), np.float32)
    for note in range(len(start)):
        beat, slot = divmod(int(np.floor(start[note] * _SLOTS + 0.5)), _SLOTS)
        key, length = pitch[note], min(max(end[note] - start[note], 0.0), 8.0)
        if not 0 <= beat < count:
            continue
        if is_drum[note]:
            if DRUM_KIND[key] < _DRUM_KINDS:
                drums[beat, 2 * DRUM_KIND[key] + (slot > 1)] = 1.5
            continue
        cell, weight = slots[beat, slot], np.log1p(3 * length)
        cell[_NOTES] += 1
        cell[_FORCE] += force[note]
        if is_lead[note]:
            cell[_LEAD] = 0.5 + weight
        if key < lowest[beat, slot]:
            lowest[beat, slot] = key
            cell[_LOW_PITCH], cell[_LOW_LENGTH] = (key - middle) / 12, weight
        if key > highest[beat, slot]:
            highest[beat, slot] = key
            cell[_TOP_PITCH], cell[_TOP_LENGTH] = (key - middle) / 12, weight
        if slot < 2:
            struck[beat, key % 12] += weight
        first = int(np.floor(start[note] + _EARLY))
        for later in range(first, min(max(int(start[note] + length + 0.7), first + 1), count)):
            share = min(end[note], later + 1) - max(start[note], later)
            held[later, key % 12] += max(share, 0.2) * 0.7 ** (later - first)
            bass[later] = min(bass[later], key)
    for beat in range(count):
        for slot in range(_SLOTS):
            cell = slots[beat, slot]
            if cell[_NOTES] > 0:
                cell[_FORCE] /= cell[_NOTES]
                cell[_NOTES] = 0.5 + np.log1p(cell[_NOTES])
                top[beat, (slot + 1) % _SLOTS // 3 * 12 + highest[beat, slot] % 12] = 1
    return slots, drums, struck, held, bass, top
