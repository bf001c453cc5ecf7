"""From the networks' evidence to one sequence of beats, and then to their places in the bars."""

from typing import NamedTuple

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Singles
from symseg.prepare.grid.evidence import Count, Evidence
from symseg.prepare.grid.frames import FRAME_RATE, PERIODS
from symseg.prepare.grid.pulse import MOST_BEATS

_SHORTEST, _LONGEST = 3, 110  # frames from one beat to the next
_MOST_STATES = _LONGEST // 2 + 2  # since no two candidates are neighbours
_CANDIDATE_GAP = 4  # frames, at most
_LARGEST_TEMPO_CHANGE = 0.7  # as a logarithm; a larger one, as at a pause, costs no more
_FLOOR = 1e-3
# By the frames in a beat: its length as a logarithm, its nearest class among the periods, and the
# first frame that is nearest to each of its twelfths. The thirteenth of those is the next beat.
_GAPS = np.arange(_LONGEST + 1)
_LENGTH = np.log(np.maximum(_GAPS, 1) / FRAME_RATE)
_CLASS = np.interp(_LENGTH, np.log(PERIODS), range(len(PERIODS))).round().astype(np.int64)
_TWELFTHS = np.ceil((np.outer(_GAPS, range(14)) - _GAPS[:, None] // 2) / 12).astype(np.int64)
_TWELFTHS = _TWELFTHS.clip(0, _GAPS[:, None])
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


COSTS = Costs()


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
    misfit = costs.period * _misfit(period) + costs.usual_period * _misfit(period.mean(axis=0))
    phase = np.zeros((len(chance) + 1, 12))
    phase[1:] = costs.phase * np.log(12 * evidence.phase[first : last + 1] + 0.05)
    chosen = _best_path(frames, gains, misfit.copy("C"), phase.cumsum(axis=0), costs.tempo_change)
    return first + frames[chosen[::-1]]


def _misfit(chances: Singles) -> Singles:
    return np.asarray(np.log(chances / chances.max(axis=-1, keepdims=True) + 0.02))


@compiled
def _best_path(
    frames: Ints, gains: Floats, misfit: Singles, phase_sums: Floats, stiffness: float
) -> Ints:
    """From the last beat to the first. A state is a candidate and the frames since the beat
    before, or 0 if there is none. Each candidate keeps only the states that can still win."""
    count, widest = len(frames), stiffness * _LARGEST_TEMPO_CHANGE
    scores, kept = np.empty((count, _MOST_STATES)), np.zeros(count, np.int64)
    gaps = np.zeros((count, _MOST_STATES), np.int8)
    backs, earlier = np.zeros_like(gaps), np.zeros_like(gaps)
    best, end, end_state = -np.inf, 0, 0
    for beat in range(count):
        top = -np.inf
        if frames[beat] <= _LONGEST:
            top = scores[beat, 0] = gains[beat]
            kept[beat] = 1
        for back in range(1, beat + 1):
            before = beat - back
            start, gap = frames[before], frames[beat] - frames[before]
            if gap > _LONGEST:
                break
            if gap < _SHORTEST:
                continue
            score, source = -np.inf, 0
            for state in range(kept[before]):
                change = abs(_LENGTH[gap] - _LENGTH[gaps[before, state]])
                cost = min(stiffness * change, widest) if gaps[before, state] else 0.0
                if scores[before, state] - cost > score:
                    score, source = scores[before, state] - cost, state
            score += gains[beat] + misfit[start + gap // 2, _CLASS[gap]]
            for twelfth in range(13):
                score += (
                    phase_sums[start + _TWELFTHS[gap, twelfth + 1], twelfth % 12]
                    - phase_sums[start + _TWELFTHS[gap, twelfth], twelfth % 12]
                )
            if score > top - widest:
                state, top = kept[beat], max(top, score)
                scores[beat, state], gaps[beat, state] = score, gap
                backs[beat, state], earlier[beat, state] = back, source
                kept[beat] += 1
        for state in range(kept[beat]):
            if frames[-1] - frames[beat] <= _LONGEST and scores[beat, state] > best:
                best, end, end_state = scores[beat, state], beat, state
    path, length = np.full(count, end), 1
    while backs[end, end_state]:
        end, end_state = end - backs[end, end_state], earlier[end, end_state]
        path[length] = end
        length += 1
    return path[:length]


def downbeat_odds(evidence: Evidence, frames: Ints, is_beat: bool = True) -> Floats:
    """The log odds that a bar starts at each frame, given that it is a beat or without that."""
    near = np.clip(frames[:, None] + np.arange(-1, 2), 0, len(evidence.beat) - 1)
    beat, downbeat = evidence.beat[near].sum(axis=1), evidence.downbeat[near].sum(axis=1)
    beat = beat if is_beat else np.maximum(beat, 1)
    share = np.clip((downbeat + 0.01) / (beat + 0.04), 0.01, 0.99).astype(np.float64)
    return np.asarray(np.log(share / (1 - share)))


def number_beats(counter: Count, tracker: Count, costs: Costs) -> Ints:
    """Each beat's number in its bar. The meter may change, and a bar may be cut short."""
    share = costs.counter
    meter = share * np.log(counter.meter + _FLOOR) + (1 - share) * np.log(tracker.meter + _FLOOR)
    odds = share * counter.odds + (1 - share) * tracker.odds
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
