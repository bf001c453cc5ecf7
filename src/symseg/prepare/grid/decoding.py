"""From the networks' evidence to one sequence of beats, and then to their places in the bars."""

from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints
from symseg.prepare.grid.evidence import Count, Evidence
from symseg.prepare.grid.frames import FRAME_RATE, PERIODS
from symseg.prepare.grid.pulse import MOST_BEATS
from symseg.prepare.grid.sounds import Singles

_SHORTEST, _LONGEST = 3, 110  # frames from one beat to the next
_CANDIDATE_GAP = 4  # frames, at most
_LARGEST_TEMPO_CHANGE = 0.7  # as a logarithm; a larger one, as at a pause, costs no more
_FLOOR = 1e-3
# For each length of a beat in frames, the twelfth of it that is nearest to each frame.
_TWELFTH = np.array(
    [(12 * np.arange(_LONGEST) + gap // 2) // max(gap, 1) % 12 for gap in range(_LONGEST + 1)]
)
# Each state of the bar is a number of beats in it, and the number of this beat.
_METER, _NUMBER = np.array(
    [(beats, number) for beats in range(2, MOST_BEATS + 1) for number in range(1, beats + 1)]
).T.copy()


class Costs(NamedTuple):
    """Chosen by benchmarks/beats.py."""

    beat_bonus: float = 0.8
    downbeat_bonus: float = 2.0
    period: float = 0.25  # the weight of the network's own estimate
    usual_period: float = 0.5  # likewise, for its mean over the piece
    phase: float = 0.12  # likewise, for how far each frame lies between two beats
    tempo_change: float = 9.0
    counter: float = 0.4  # its share in the downbeats and the meter; the tracker has the rest
    meter: float = 0.1  # the weight of the networks' own estimate
    meter_change: float = 16.0
    short_bar: float = 16.0


def find_beats(evidence: Evidence, first: int, last: int, costs: Costs) -> Ints:
    """The frames of the beats, between those of the first and the last onset."""
    chance = evidence.beat[first : last + 1].astype(np.float64)
    padded = np.pad(chance, 1)
    is_peak = (chance > padded[:-2]) & (chance >= padded[2:])
    is_near_peak = np.convolve(np.pad(is_peak, 2), np.ones(5), "valid") > 0
    is_filler = ~is_near_peak & (np.arange(len(chance)) % _CANDIDATE_GAP == 0)
    frames = np.flatnonzero(is_peak | is_filler)
    gains = np.log((chance[frames] + _FLOOR) / (1 - chance[frames] + _FLOOR)) + costs.beat_bonus
    gains += costs.downbeat_bonus * evidence.downbeat[first + frames]
    period = evidence.period[first : last + 1]
    phase = costs.phase * np.log(12 * evidence.phase[first : last + 1] + 0.05, dtype=np.float64)
    misfit = costs.period * _misfit(period) + costs.usual_period * _misfit(period.mean(axis=0))
    lengths = np.log(np.maximum(np.arange(_LONGEST + 1), 1) / FRAME_RATE)
    classes = np.interp(lengths, np.log(PERIODS), range(len(PERIODS))).round().astype(np.int64)
    chosen = _best_path(frames, gains, misfit, phase, lengths, classes, costs.tempo_change)
    return first + frames[chosen]


def _misfit(chances: Singles) -> Floats:
    return np.asarray(np.log(chances / chances.max(axis=-1, keepdims=True) + 0.02), np.float64)


@compiled
def _best_path(
    frames: Ints,
    gains: Floats,
    misfit: Floats,
    phase: Floats,
    lengths: Floats,
    classes: Ints,
    stiffness: float,
) -> Ints:
    """A state is a beat and how many candidates back the one before it lies; 0 for the first."""
    count, reach = len(frames), _LONGEST // 2 + 2
    score = np.full((count, reach), -np.inf)
    earlier = np.zeros((count, reach), np.int8)
    best, end, end_back = -np.inf, 0, 0
    for beat in range(count):
        if frames[beat] <= _LONGEST:
            score[beat, 0] = gains[beat]
        for back in range(1, min(reach, beat + 1)):
            before = beat - back
            gap = frames[beat] - frames[before]
            if gap > _LONGEST:
                break
            if gap < _SHORTEST:
                continue
            top = score[before, 0]
            for further in range(1, min(reach, before + 1)):
                last_gap = frames[before] - frames[before - further]
                if last_gap > _LONGEST:
                    break
                change = min(abs(lengths[gap] - lengths[last_gap]), _LARGEST_TEMPO_CHANGE)
                if score[before, further] - stiffness * change > top:
                    top = score[before, further] - stiffness * change
                    earlier[beat, back] = further
            for frame in range(gap):
                top += phase[frames[before] + frame, _TWELFTH[gap, frame]]
            score[beat, back] = top + gains[beat] + misfit[frames[before] + gap // 2, classes[gap]]
        if frames[-1] - frames[beat] <= _LONGEST and score[beat].max() > best:
            best, end, end_back = score[beat].max(), beat, int(score[beat].argmax())
    path = [end]
    while end_back:
        end, end_back = end - end_back, int(earlier[end, end_back])
        path.append(end)
    return np.array(path[::-1])


def downbeat_odds(evidence: Evidence, frames: Ints, is_beat: bool = True) -> Floats:
    """The log odds that a bar starts at each frame, given that it is a beat or without that."""
    near = np.clip(frames[:, None] + np.arange(-1, 2), 0, len(evidence.beat) - 1)
    beat, downbeat = evidence.beat[near].sum(axis=1), evidence.downbeat[near].sum(axis=1)
    beat = beat if is_beat else np.maximum(beat, 1)
    share = np.clip((downbeat + 0.01) / (beat + 0.04), 0.01, 0.99).astype(np.float64)
    return np.asarray(np.log(share / (1 - share)))


def number_beats(evidence: Evidence, frames: Ints, count: Count, costs: Costs) -> Ints:
    """Each beat's number in its bar. The meter may change, and a bar may be cut short."""
    share = costs.counter
    meter = share * np.log(count.meter + _FLOOR) + (1 - share) * np.log(
        evidence.meter[frames] + _FLOOR
    )
    odds = share * count.odds + (1 - share) * downbeat_odds(evidence, frames)
    gains = costs.meter * meter[:, _METER - 1] + odds[:, None] * (_NUMBER == 1)
    same_meter = _METER[:, None] == _METER
    steps = np.where(same_meter & (_NUMBER[:, None] + 1 == _NUMBER), 0, -np.inf)
    restarts = -costs.meter_change * ~same_meter - costs.short_bar * (_NUMBER < _METER)[:, None]
    return np.asarray(_NUMBER[_viterbi(gains, np.where(_NUMBER == 1, restarts, steps))])


@compiled
def _viterbi(gains: Floats, steps: Floats) -> Ints:
    count, states = gains.shape
    score, earlier = gains.copy(), np.zeros((count, states), np.int64)
    for beat in range(1, count):
        for state in range(states):
            top = -np.inf
            for before in range(states):
                if score[beat - 1, before] + steps[before, state] > top:
                    top = score[beat - 1, before] + steps[before, state]
                    earlier[beat, state] = before
            score[beat, state] += top
    path = np.full(count, score[-1].argmax())
    for beat in range(count - 1, 0, -1):
        path[beat - 1] = earlier[beat, path[beat]]
    return path
