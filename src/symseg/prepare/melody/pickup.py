"""Find the pickup of a melody whose file doesn't show it.

Many programs export a tune to MIDI with its first note at time 0, even where that note is an
upbeat. Every bar line then falls in the wrong place.
"""

import numpy as np

from symseg.piece import EPSILON, Floats, Ints, Meter

# A conditional logit over the cues below; benchmarks/pickup.py fits and prints it.
_WEIGHTS = np.concatenate(
    [
        [5.9, 2.0, 3.1, -3.9, 0.4, 0.4, -1.0],
        [0.5, 2.2, -0.5, 1.3],
        [10.5, -10.5, 0.6, 0.7, 0.8, 0.6, -1.7, -0.2, -5.1],
    ]
)
# Four in five folk songs have a pickup, but many files that start at 0 are aligned as they are.
# So the training songs' log odds of a pickup, which the same script prints, are taken back.
_TRUST_IN_FILE = 1.3
_STEP = 0.25
_LEAST_BARS = 4
_LONGEST_BAR = 16


def find_pickup(onset: Floats, duration: Floats, pitch: Ints, meter: Meter) -> float:
    """The likeliest time of the first bar line after a first note at 0; 0 for no pickup."""
    too_short = len(onset) < 2 or onset[-1] < (_LEAST_BARS - 1) * meter.bar_length
    if too_short or meter.bar_length > _LONGEST_BAR:
        return 0.0
    pickups, cues = pickup_cues(onset, duration, pitch, meter)
    return float(pickups[best_option(cues)])


def best_option(cues: Floats) -> int:
    scores = cues @ _WEIGHTS
    scores[0] += _TRUST_IN_FILE
    return int(scores.argmax())


def pickup_cues(
    onset: Floats, duration: Floats, pitch: Ints, meter: Meter
) -> tuple[Floats, Floats]:
    """Each possible pickup, and a row of cues for it."""
    bar = meter.bar_length
    beat = meter.beat_length
    pickups = np.arange(0, bar, _STEP)
    position = (onset - pickups[:, None] + EPSILON) % bar
    on_bar, on_beat = position < 2 * EPSILON, position % beat < 2 * EPSILON
    mid_bar = (np.abs(position - bar / 2) < 2 * EPSILON) & (meter.numerator in (4, 12))
    room = np.minimum(np.append(np.diff(onset), duration[-1]), bar)
    longer_than_last = np.append(False, room[1:] > room[:-1] + EPSILON)
    before_rest = np.append(np.diff(onset) > duration[:-1] + EPSILON, True)
    in_triad = np.isin((pitch - pitch[-1]) % 12, (0, 3, 4, 7))
    leap = np.diff(pitch, prepend=pitch[0])
    kinds = [
        np.ones(len(onset)),
        longer_than_last,
        room > beat + EPSILON,
        before_rest,
        in_triad,
        leap > 4,
        leap == 0,
    ]
    bars = max(onset[-1] / bar, 1)
    first_move = int((leap != 0).argmax())
    cues = [
        *(np.array(kinds) @ on_bar.T / bars),
        *(np.array(kinds[:4]) @ mid_bar.T / bars),
        on_beat @ room / room.sum(),
        (position + duration > bar + 3 * EPSILON).sum(axis=1) / bars,  # tied over a bar line
        on_bar[:, -1],
        on_bar[:, first_move] * (leap[first_move] in (5, 9)),  # up from the dominant
        on_bar[:, 1] * longer_than_last[1],
        on_bar[:, 0] * (pitch[0] % 12 == pitch[-1] % 12),
        pickups == 0,
        pickups == beat,
        pickups / bar,
    ]
    return pickups, np.column_stack(cues)
