"""What the shipped networks make of some notes."""

from typing import NamedTuple

import numpy as np

from symseg.piece import Floats, Singles
from symseg.prepare.grid.counter import COUNTER, beat_cues
from symseg.prepare.grid.frames import PERIODS, TRACKER, frames_of
from symseg.prepare.grid.network import chances, shipped_network
from symseg.prepare.grid.sounds import Sounds

_MIDDLE_PITCH = 64
_FASTER = (0.5, -4)  # the share of the time that a second hearing takes, and its transposition
_SURE_ENOUGH = 0.72  # a perfect answer has 5/6, since a beat is spread over two frames
_TRUST_POWER = 10
_LEAST_CHANCE = 0.003  # of a downbeat, as the counter gives it
LEAST_ODDS = float(np.log(_LEAST_CHANCE))


class Evidence(NamedTuple):
    """Probabilities, with a row for each frame."""

    beat: Singles
    downbeat: Singles
    period: Singles  # one for each of PERIODS
    meter: Singles  # one for each number of beats in the bar, from 1
    phase: Singles  # one for each twelfth of the beat

    @property
    def sureness(self) -> float:
        return float(np.square(self.beat).sum() / self.beat.sum())


class Count(NamedTuple):
    """With a row for each beat."""

    odds: Floats  # the log odds that it is a downbeat
    meter: Singles  # the probability of each number of beats in its bar, from 1


def count_beats(sounds: Sounds, beats: Floats) -> Count:
    network = shipped_network("beats_counter.safetensors", COUNTER)
    downbeat, meter, _ = chances(COUNTER, network, beat_cues(sounds, beats))
    share = downbeat.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE).astype(np.float64)
    return Count(np.log(share / (1 - share)), meter)


def hear(sounds: Sounds, frames: int, thoroughly: bool) -> Evidence:
    """At their own speed, the tracker often counts slow music twice too fast. So `thoroughly`, it
    also hears the notes faster, and each hearing counts for more the surer it is."""
    first = _at_speed(sounds, frames, 1.0, 0)
    if not thoroughly or first.sureness >= _SURE_ENOUGH:
        return first
    second = _at_speed(sounds, frames, *_FASTER)
    share = 1 / (1 + (first.sureness / second.sureness) ** _TRUST_POWER)
    heads = zip(first, second, strict=True)
    return Evidence._make(own + share * (faster - own) for own, faster in heads)


def _at_speed(sounds: Sounds, frames: int, stretch: float, transposition: int) -> Evidence:
    """The notes are centred, so that their key changes nothing."""
    is_pitched = ~sounds.is_drum
    middle = sounds.pitch[is_pitched].sum() // max(is_pitched.sum(), 1)
    changed = sounds._replace(
        onset=stretch * sounds.onset,
        duration=stretch * sounds.duration,
        pitch=sounds.pitch + is_pitched * (_MIDDLE_PITCH + transposition - middle),
    )
    cues = frames_of(changed, int(stretch * frames) + 2)
    network = shipped_network("beats_tracker.safetensors", TRACKER)
    beat, downbeat, period, meter, phase, _ = chances(TRACKER, network, cues)
    if stretch == 1:
        return Evidence._make(head[:frames] for head in (beat, downbeat, period, meter, phase))
    exact = stretch * np.arange(frames)
    nearest = exact.round().astype(np.int64)
    classes = np.abs(np.log(stretch * PERIODS[:, None] / PERIODS)).argmin(axis=1)
    period = period[:, classes]
    period /= period.sum(axis=1, keepdims=True)
    beat, downbeat = (
        np.interp(exact, np.arange(len(cues)), head).astype(np.float32) for head in (beat, downbeat)
    )
    return Evidence(beat, downbeat, period[nearest], meter[nearest], phase[nearest])
