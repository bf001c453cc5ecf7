"""One window of cues for either network, with what each of its heads should say."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from symseg.beats.examples import BeatExample
from symseg.beats.playing import played_beats, played_excerpt
from symseg.piece import Floats, Ints, Singles
from symseg.prepare.grid.counter import COUNTER, beat_cues
from symseg.prepare.grid.frames import FRAME_RATE, PERIODS, TRACKER, frames_of
from symseg.prepare.grid.network import NetworkShape
from symseg.prepare.grid.pulse import MOST_BEATS, Pulse, on_chords

_UNKNOWN = -100  # the class that torch's cross entropy passes over
_LEVELS = np.array([1, 2, 1 / 2, 3, 1 / 3, 3 / 2, 2 / 3])  # tracked beats to a true one
_LEVEL_CHANCES = np.array([0.76, 0.11, 0.07, 0.03, 0.01, 0.01, 0.01])
_TRACKED_PERIODS = (0.25, 1.8)  # seconds, beyond which the tracker makes no mistakes of level
_SLIPS = 0.2  # the share of windows in which it gains or loses a few beats


class BeatLesson(NamedTuple):
    cues: Singles  # (steps, cues)
    wanted: Singles  # (steps, heads)


def tracker_lesson(example: BeatExample, random: Generator) -> BeatLesson:
    sounds, pulse = played_excerpt(example, random)
    cues, wanted = frames_of(sounds, TRACKER.window), _nothing(TRACKER)
    if len(pulse.seconds) < 2:
        return BeatLesson(cues, wanted)
    times = np.arange(TRACKER.window) / FRAME_RATE
    beat = np.clip(np.searchsorted(pulse.seconds, times) - 1, 0, len(pulse.seconds) - 2)
    period = np.maximum(np.diff(pulse.seconds), 0.01)[beat]
    phase = (times - pulse.seconds[beat]) / period
    nearest = beat + (phase > 0.5)
    wanted[:, 0] = np.clip(1.5 - np.abs(times - pulse.seconds[nearest]) * FRAME_RATE, 0, 1)
    wanted[:, 1] = wanted[:, 0] * (pulse.numbers[nearest] == 1)

    in_bar = _beats_in_bar(pulse)[beat]
    period_class = np.interp(np.log(period), np.log(PERIODS), range(len(PERIODS)))
    through_bar = (pulse.numbers[beat] - 1 + phase) / np.maximum(in_bar, 1)
    inside = (phase >= 0) & (phase <= 1)
    wanted[inside, 2] = period_class[inside].round()
    wanted[inside, 4] = (12 * phase[inside]).round() % 12
    inside &= (in_bar > 0) & (in_bar <= MOST_BEATS)
    wanted[inside, 3] = in_bar[inside] - 1
    wanted[inside, 5] = (12 * through_bar[inside]).round() % 12
    return BeatLesson(cues, wanted)


def counter_lesson(example: BeatExample, random: Generator) -> BeatLesson:
    """The beats are as the tracker might find them, and at times at a wrong level."""
    periods = np.median(np.diff(example.pulse.seconds)) / _LEVELS
    is_likely = (_LEVELS == 1) | (periods > _TRACKED_PERIODS[0]) & (periods < _TRACKED_PERIODS[1])
    chances = _LEVEL_CHANCES * (is_likely | (not example.has_tempo))
    level = random.choice(len(_LEVELS), p=chances / chances.sum())
    sounds, pulse = played_beats(example, 0.8 * COUNTER.window / _LEVELS[level], random)
    sounds = sounds.taken(np.argsort(sounds.onset, kind="stable"))
    if not example.is_played and random.random() < (0.3 if example.has_tempo else 0.8):
        sounds = sounds._replace(track=0 * sounds.track)
    cues, wanted = np.zeros((COUNTER.window, COUNTER.cues), np.float32), _nothing(COUNTER)
    if len(pulse.seconds) < 2 or not len(sounds.onset):
        return BeatLesson(cues, wanted)

    places = _mistaken_places(len(pulse.seconds), _LEVELS[level], random)
    seconds = np.interp(places, range(len(pulse.seconds)), pulse.seconds)
    is_heard = (seconds > sounds.onset[0] - 0.07) & (seconds < sounds.onset[-1] + 0.07)
    places, seconds = places[is_heard][: COUNTER.window], seconds[is_heard][: COUNTER.window]
    if (count := len(places)) < 2:
        return BeatLesson(cues, wanted)
    seconds = np.sort(seconds + random.normal(0, 0.008, count))
    cues[:count] = beat_cues(sounds, on_chords(seconds, sounds.onset))

    beat = (places + 0.01).astype(np.int64)
    in_bar, through_bar = _beats_in_bar(pulse)[beat], pulse.numbers[beat] - 1 + places - beat
    meter = (in_bar * _LEVELS[level]).round()
    wanted[:count, 0] = through_bar < 0.01
    wanted[:count, 1] = np.where((meter > 0) & (meter <= MOST_BEATS), meter - 1, _UNKNOWN)
    twelfth = (12 * through_bar / np.maximum(in_bar, 1)).round() % 12
    wanted[:count, 2] = np.where(in_bar > 0, twelfth, _UNKNOWN)
    return BeatLesson(cues, wanted)


def _mistaken_places(beats: int, level: float, random: Generator) -> Floats:
    """Where among the true beats the tracked ones fall."""
    places = np.arange(random.integers(6), beats - 1, 1 / level)
    if len(places) > 8 and random.random() < _SLIPS:
        gained = random.integers(1, len(places), random.integers(3))
        places = np.insert(places, gained, places[gained] - 0.5 / level)
        places = np.delete(places, random.integers(len(places), size=random.integers(3)))
    return np.unique(places)


def _nothing(shape: NetworkShape) -> Singles:
    wanted = np.where(np.array(shape.heads) == 1, 0, _UNKNOWN).astype(np.float32)
    return np.tile(wanted, (shape.window, 1))


def _beats_in_bar(pulse: Pulse) -> Ints:
    """For each beat; 0 in a last bar that has no end."""
    ends = np.flatnonzero(pulse.numbers[1:] == 1)
    return np.append(pulse.numbers[ends], 0)[np.searchsorted(ends, np.arange(len(pulse.numbers)))]
