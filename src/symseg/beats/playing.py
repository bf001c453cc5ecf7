"""Excerpts as somebody might play them: at another tempo, with rubato, and unevenly."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from symseg.beats.examples import BeatExample
from symseg.piece import Floats
from symseg.prepare.grid.frames import FRAME_RATE, TRACKER
from symseg.prepare.grid.pulse import Pulse
from symseg.prepare.grid.sounds import Sounds

_SECONDS = TRACKER.window / FRAME_RATE
# Odd meters are rare, so some are made from bars of three or four by repeating or dropping beats.
_ODD_BARS = {
    3: ([0, 1, 2, 1, 2], [0, 1, 2, 0, 1], [0, 1, 1, 1, 2]),
    4: ([0, 1, 1, 2, 3], [0, 1, 2, 3, 3], [0, 1, 2, 3, 1, 2, 3], [0, 1, 3], [0, 1, 2]),
}


class _Pace(NamedTuple):
    period: float  # seconds, for one note to a beat
    power: float
    spread: float
    longest: float


_EVEN_PACE, _PIANISTS_PACE = _Pace(0.42, 0.55, 0.3, 2.4), _Pace(0.26, 0.75, 0.35, 3.5)


def played_excerpt(example: BeatExample, random: Generator) -> tuple[Sounds, Pulse]:
    """One window of the tracker's. Beats go on beyond the window where the piece does."""
    speed = _some_speed(example, _EVEN_PACE, random)
    return _played(example, speed, _SECONDS * speed, random)


def played_beats(example: BeatExample, beats: float, random: Generator) -> tuple[Sounds, Pulse]:
    """About so many beats, from time 0."""
    span = beats * float(np.median(np.diff(example.pulse.seconds)))
    return _played(example, _some_speed(example, _PIANISTS_PACE, random), span, random)


def _played(
    example: BeatExample, speed: float, span: float, random: Generator
) -> tuple[Sounds, Pulse]:
    sounds, pulse = example.sounds, example.pulse
    first, last = sounds.onset[0], sounds.onset[-1]
    start = random.uniform(first - 0.15 * span, max(last - 0.8 * span, first))
    start = max(start, first - random.uniform(0, 2) * speed)
    near = np.arange(*np.searchsorted(sounds.onset, [start - 3, start + 1.4 * span]))
    sounds = sounds.taken(_some_parts(example, near, random))
    beats = slice(*np.searchsorted(pulse.seconds, [start - 6, start + 1.4 * span + 6]))
    pulse = Pulse(pulse.seconds[beats], pulse.numbers[beats])
    if not example.is_played and random.random() < 0.05:
        sounds, pulse = _in_odd_meter(sounds, pulse, random)

    if example.is_played:
        freedom = random.choice([0, 0.4]) * random.random()
    else:
        freedom = (random.random() < (0.6 if example.has_tempo else 0.85)) * random.random()
    steps = np.arange(start - 20, start + 2 * span + 20, 0.1)
    clock = np.cumsum(0.1 / speed * _rubato(steps, pulse, freedom, random))
    clock -= np.interp(start, steps, clock)

    count = len(sounds.onset)
    looseness = random.uniform(0, 0.006 if example.is_played else 0.006 + 0.02 * freedom)
    onset = np.interp(sounds.onset, steps, clock)
    duration = np.interp(sounds.onset + sounds.duration, steps, clock) - onset
    onset += random.normal(0, looseness, count)
    duration *= np.exp(random.normal(random.uniform(-0.6, 0.2), 0.35, count) * freedom)
    pitch = sounds.pitch + ~sounds.is_drum * random.integers(-6, 7)
    velocity = sounds.velocity * random.uniform(0.6, 1.3) + random.normal(0, 1 + 8 * freedom, count)
    velocity *= random.random() > 0.15  # some keyboards and most scores have no dynamics
    played = Sounds(onset, duration, pitch, velocity.astype(np.int64), sounds.is_drum, sounds.track)
    return played, Pulse(np.interp(pulse.seconds, steps, clock), pulse.numbers)


def _some_speed(example: BeatExample, pace: _Pace, random: Generator) -> float:
    """A score without a tempo is played faster the fewer notes it has to a beat."""
    if example.has_tempo:
        return float(np.exp(random.normal(0, 0.12)))
    period = np.median(np.diff(example.pulse.seconds))
    notes_in_beat = np.count_nonzero(np.diff(example.sounds.onset)) / len(example.pulse.seconds)
    wanted = pace.period * notes_in_beat**pace.power * np.exp(random.normal(0, pace.spread))
    return float(period / np.clip(wanted, 0.22, pace.longest))


def _some_parts(example: BeatExample, notes: np.ndarray, random: Generator) -> np.ndarray:
    keep = random.random(len(notes)) > random.choice([0, 0.06]) * random.random()
    if random.random() < 0.5:
        keep &= ~example.sounds.is_drum[notes]
    if random.random() < 0.3:
        keep &= (random.random(example.sounds.track.max() + 1) < 0.5)[example.sounds.track[notes]]
    return notes[keep] if keep.sum() > 30 else notes


def _rubato(steps: Floats, pulse: Pulse, freedom: float, random: Generator) -> Floats:
    """How much each step is stretched: by drifts of three lengths, and before some bar lines."""
    stretch = np.zeros_like(steps)
    for seconds, size in ((0.4, 0.1), (2.0, 0.1), (10.0, 0.12)):
        knots = np.arange(steps[0], steps[-1] + seconds, seconds)
        stretch += np.interp(steps, knots, random.normal(0, size, len(knots)))
    for line in pulse.downbeats[random.random(len(pulse.downbeats)) < 0.15]:
        before = line - steps
        slowing = np.exp(-np.abs(before) / random.uniform(0.2, 1.5)) * (before > 0)
        stretch += min(random.exponential(0.4), 1.2) * slowing
    return np.exp(freedom * stretch)


def _in_odd_meter(sounds: Sounds, pulse: Pulse, random: Generator) -> tuple[Sounds, Pulse]:
    lines = np.flatnonzero(pulse.numbers == 1)
    lengths = np.unique(np.diff(lines))
    if len(lengths) != 1 or lengths[0] not in _ODD_BARS:
        return sounds, pulse
    patterns = _ODD_BARS[lengths[0]]
    pattern = np.array(patterns[random.integers(len(patterns))])
    order = (lines[:-1, None] + pattern).ravel()
    periods = np.diff(pulse.seconds)[order]
    seconds = pulse.seconds[lines[0]] + np.cumsum(periods) - periods
    edges = np.searchsorted(sounds.onset, pulse.seconds - 0.03)
    notes = np.concatenate([np.arange(edges[beat], edges[beat + 1]) for beat in order])
    moved = np.repeat(seconds - pulse.seconds[order], np.diff(edges)[order])
    sounds = sounds.taken(notes)
    numbers = np.arange(len(order)) % len(pattern) + 1
    return sounds._replace(onset=sounds.onset + moved), Pulse(seconds, numbers)
