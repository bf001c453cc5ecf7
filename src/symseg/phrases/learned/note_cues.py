"""The cues of a melody's own notes: rhythm, rests, pitch and the place in the bar.

Each function fills its columns from `at` on, and returns the next free one. Trained models
depend on the order.
"""

import math

import numpy as np

from symseg.core.compiled import compiled
from symseg.phrases.learned.melody import SAME_TIME, HeardMelody
from symseg.phrases.learned.sound import KEYS
from symseg.piece import EPSILON, Floats, Ints, Singles

# A cue for each of these lengths of a silence, in octaves above the usual time between two notes.
_SILENCES = (-2.0, -1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0)
BREATH_CUES, SILENCE_CUES = 7, len(_SILENCES)
_SHORTEST_BREATH = 0.05  # of the time to the next note
_INTERLUDE = 2.5  # bars


def describe(melody: HeardMelody, cues: Singles, first: int, second: int) -> None:
    """Fill zeros of `cues`, which has a row for each note.

    Rhythm, rests, pitch and bars begin at the `first` column, and long rests and the bars since
    an interlude at the `second`.
    """
    rhythm = melody.gap, np.sort(melody.gap), melody.log_gap, melody.rest
    meter = melody.bars, melody.elapsed, melody.beats, melody.has_bar_lines
    _describe(cues, first, second, melody.pitch, *rhythm, *meter)


@compiled
def _describe(
    cues: Singles,
    first: int,
    second: int,
    pitch: Ints,
    gap: Ints,
    ranked: Ints,
    log_gap: Floats,
    rest: Ints,
    bars: Floats,
    elapsed: Floats,
    beats: int,
    barred: bool,
) -> None:
    at = _rhythm(cues, first, gap, ranked, log_gap)
    at = _rests(cues, at, rest, gap)
    at = _pitch(cues, at, pitch, gap, 8 * ranked[0])
    _bars(cues, at, bars, elapsed, beats, barred)
    _since_interlude(cues, _long_rests(cues, second, rest, gap, log_gap), bars)


@compiled
def _clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@compiled
def _spread(cues: Singles, note: int, at: int, value: float, low: float, high: float) -> None:
    """Columns for the whole numbers from low to high; a value between two is shared by them."""
    place = _clip(value, low, high) - low
    column = min(int(place), int(high - low) - 1)
    cues[note, at + column], cues[note, at + column + 1] = 1 + column - place, place - column


@compiled
def _turn(cues: Singles, note: int, cosine: int, sine: int, cycles: float) -> None:
    angle = np.float32(2 * np.pi * (cycles - np.rint(cycles)))
    cues[note, cosine], cues[note, sine] = math.cos(angle), math.sin(angle)


@compiled
def at_whole(bars: float) -> float:
    """1 at whole numbers, falling to 0 around them."""
    off = (bars - np.rint(bars)) / (2 * SAME_TIME)
    return max(1 - off * off, 0.0)


@compiled
def _rhythm(cues: Singles, at: int, gaps: Ints, ranked: Ints, log_gap: Floats) -> int:
    longest, last = -3.0, _clip(log_gap[-1], -3.0, 4.0)
    for value in log_gap:
        longest = _clip(value, longest, 4.0)
    before = earlier = 0.0
    for note in range(len(cues)):
        gap, rank = _clip(log_gap[note], -3.0, 4.0), _share_below(ranked, gaps[note])
        _spread(cues, note, at, 2 * gap, -3.0, 5.0)
        cues[note, at + 9] = gap
        cues[note, at + 10] = before
        cues[note, at + 11] = max(before - gap, 0.0)
        cues[note, at + 12] = max(before - earlier, 0.0)
        cues[note, at + 13] = 2 * rank - 1
        cues[note, at + 14] = max(10 * rank - 8, 0.0)
        cues[note, at + 15] = max(gap - last, -2.0)
        cues[note, at + 16] = max(gap - longest, -2.0)
        before, earlier = gap, before
    return at + 17


@compiled
def _share_below(ranked: Ints, value: int) -> float:
    low, high = 0, len(ranked)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ranked[middle] < value else (low, middle)
    return low / len(ranked)


@compiled
def _rests(cues: Singles, at: int, rest: Ints, gap: Ints) -> int:
    stretches = 1
    for ticks in rest:
        stretches += ticks > 0
    for note in range(len(cues)):
        cues[note, at] = 2 * (rest[note] > 0)
        cues[note, at + 1] = 2 * (note > 0 and rest[note - 1] > 0)
        cues[note, at + 2] = 2 * rest[note] / gap[note]
        cues[note, at + 3] = min(8 * stretches / len(cues), 2.0)
    return at + 4


@compiled
def _pitch(cues: Singles, at: int, pitch: Ints, gap: Ints, longest: int) -> int:
    weights, mean, heaviest = np.zeros(12), 0.0, 0.0
    for note, own in enumerate(pitch):
        weights[own % 12] += min(gap[note], longest)
        mean, heaviest = mean + own / len(pitch), max(heaviest, weights[own % 12])
    key, best = 0, -np.inf
    for other in range(len(KEYS)):
        fit = 0.0
        for degree in range(12):
            fit += KEYS[other, degree] * weights[degree]
        if fit > best:
            key, best = other, fit
    for note, own in enumerate(pitch):
        step = own - pitch[max(note - 1, 0)]
        cues[note, at + 6 + min(max(step, -6), 6)] = 1
        cues[note, at + 13] = min(abs(step), 12) / 4
        cues[note, at + 14] = _clip((own - mean) / 5, -3.0, 3.0)
        cues[note, at + 15 + (own - key) % 12] = 1
        cues[note, at + 27] = weights[own % 12] / heaviest
        cues[note, at + 28] = own % 12 == 0
        cues[note, at + 29] = own % 12 == 7
        cues[note, at + 30] = own == pitch[0]
    return at + 31


@compiled
def _bars(cues: Singles, at: int, bars: Floats, elapsed: Floats, beats: int, barred: bool) -> int:
    total, before = elapsed[-1], 0.0
    song = at + 22
    cues[0, song] = not barred
    cues[0, song + 1] = _clip(math.log2(len(cues) / total / 4), -3.0, 3.0)
    for column, usual in enumerate((2, 3, 4, 6)):
        cues[0, song + 2 + column] = beats == usual
    for column in range(3):
        cues[0, song + 6 + column] = total % (2 + column) == 0
    for note in range(len(cues)):
        _turn(cues, note, at, at + 7, bars[note])
        for parts in range(1, 5):
            _turn(cues, note, at + parts, at + 7 + parts, elapsed[note] / parts)
            cues[note, at + 13 + parts] = at_whole(bars[note] * parts)
        _turn(cues, note, at + 5, at + 12, (total - elapsed[note]) / 2)
        _turn(cues, note, at + 6, at + 13, (total - elapsed[note]) / 4)
        length = min(bars[note + 1] - bars[note], 2.0)
        cues[note, at + 18] = 2 * at_whole(elapsed[note])
        cues[note, at + 19] = at_whole(2 * elapsed[note])
        cues[note, at + 20], cues[note, at + 21], before = 2 * length, 2 * before, length
        for column in range(song, song + 9):
            cues[note, column] = cues[0, column]
    return at + 31


@compiled
def _long_rests(cues: Singles, at: int, rest: Ints, gap: Ints, log_gap: Floats) -> int:
    """How long each rest is beside the song's notes, and how far off the nearest ones are."""
    since = until = 0
    for note in range(len(cues)):
        if rest[note] > 0:
            _spread(cues, note, at, math.log2(rest[note] / gap[note]) + log_gap[note], -2.0, 5.0)
        back = len(cues) - 1 - note
        until = until + 1 if note and not rest[back] else 0
        cues[note, at + 8] = math.log(np.float32(1 + since)) / 2
        cues[back, at + 9] = math.log(np.float32(1 + until)) / 2
        since = 0 if rest[note] else since + 1
    return at + 10


@compiled
def _since_interlude(cues: Singles, at: int, bars: Floats) -> int:
    """Bars counted anew after each interlude, which may break the count from the first note."""
    entry, length = 0.0, np.inf
    for note in range(len(cues)):
        if length > _INTERLUDE:
            entry = np.ceil(bars[note] - 0.3)
        length = bars[note + 1] - bars[note]
        _turn(cues, note, at, at + 2, (bars[note] - entry) / 2)
        _turn(cues, note, at + 1, at + 3, (bars[note] - entry) / 4)
        _spread(cues, note, at + 4, math.log2(length + 1e-3), -3.0, 3.0)
    return at + 11


@compiled
def describe_breaths(log_gap: Floats, held: Floats, ranked: Floats, cues: Singles) -> None:
    """`held` is the share of each gap that sounds. `ranked` sorts it, without the last note.

    A breath is the silence beyond the player's usual touch. The later cues measure all of it.
    """
    if not len(ranked):
        return
    place, mean = 0.75 * (len(ranked) - 1), 0.0
    below, above = ranked[int(place)], ranked[math.ceil(place)]
    touch = max(below + place % 1 * (above - below), EPSILON)
    for value in log_gap:
        mean += value / len(log_gap)
    for note in range(len(ranked)):
        share = max(1 - held[note] / touch, 0.0)
        cues[note, 0] = 2 * share
        if share > _SHORTEST_BREATH:
            _spread(cues, note, 1, math.log2(share) + log_gap[note] - mean, -3.0, 2.0)
        if held[note] < 1:
            silence = math.log2(1 - held[note]) + log_gap[note] - mean
            for column, length in enumerate(_SILENCES):
                cues[note, BREATH_CUES + column] = _clip(silence - length, 0.0, 1.0)
