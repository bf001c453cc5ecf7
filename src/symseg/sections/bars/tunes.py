"""The strains of a short tune, from its melody's exact repeats and the usual lengths.

The networks learnt from arranged songs, in which a repeat of eight bars is rarely a section.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.arrays import steps
from symseg.core.compiled import compiled
from symseg.core.decoding import marginals
from symseg.piece import Floats, Ints
from symseg.sections.bars.form import deal_letters
from symseg.sections.bars.grid import STEPS, Grid, section_edges

# A semi-Markov model over `strain_cues`; benchmarks/choose_tune_settings.py fits and prints both.
_WEIGHTS = np.concatenate(
    [
        [0.36, 0.44, 0.11, 0.46, -1.57, -0.6, -2.73, 0.2],
        [1.48, 5.79, 0.16, 2.9, 2.86],
        [0.21, 0.33, 2.15, -0.8, 0.46, 2.24],
        [2.31, 2.49, -0.37, -0.43, -1.48],
    ]
)
_SAME_ABOVE = 0.75

_HALF_STRAIN, _USUAL_STRAIN, _LONGEST_STRAIN = 4, 8, 32  # bars, as are the next four
_OPENING = 2
_LONGEST_ENDING = 2
_LONGEST_TUNE = 512
_MOST_UNREPEATED = 36
_MOST_TRACKS = 2  # a melody and its chords
_MOST_NOTES_AT_ONCE = 1.2  # in the melody, on average
_MOMENTS = 48  # in a bar, at which melodies are compared
_SAME_BAR = 0.95
_LEAST_SUNG = 0.95  # of the bars
_LEGATO = 0.25  # quarter notes by which a note may outlast its bar

_LENGTHS = np.arange(1, _LONGEST_STRAIN + 1)


class Twins(NamedTuple):
    """For each start and length, of the next stretch of that length."""

    is_copy: NDArray[np.bool_]
    has_endings: NDArray[np.bool_]  # whether it is a copy, but perhaps for its ending
    alike: Floats


@dataclass(frozen=True, eq=False)
class Tune:
    bars: Ints  # those of the grid that count: no upbeat, but any that the last note is tied into
    calm: Floats  # for each, how seldom the pitch changes
    # From any two of them on, or from the end: the moments with the same pitch in all the bars
    # that follow, and the bars until the first two that differ.
    shared: Ints
    same_for: Ints

    def match(self, one: Ints | int, other: Ints | int, bars: Ints | int = 1) -> Floats:
        """How alike the melody is in so many bars from two places, as a number of bars."""
        moments = self.shared[one, other] - self.shared[one + bars, other + bars]
        return np.asarray(moments / _MOMENTS)

    @cached_property
    def twins(self) -> Twins:
        start = np.arange(len(self.bars))[:, None]
        lengths = _LENGTHS * (start + 2 * _LENGTHS <= len(self.bars))  # 0 where no twin fits
        same_for = self.same_for[start, start + lengths] * (lengths > 0)
        alike = self.match(start, start + lengths, lengths) / _LENGTHS
        return Twins(same_for >= _LENGTHS, same_for >= _without_ending(_LENGTHS), alike)

    def likeness(self, lines: Ints) -> Floats:
        """Strains compared bar by bar up to their endings, as a share of the longer one."""
        edges = section_edges(self.bars.searchsorted(lines), len(self.bars))
        starts, lengths = edges[:-1], _without_ending(steps(edges))
        matched = self.match(starts[:, None], starts, np.minimum(lengths[:, None], lengths))
        return np.asarray(matched / np.maximum(lengths[:, None], lengths))

    def letters(self, lines: Ints) -> tuple[str, ...]:
        return deal_letters(self.likeness(lines), _SAME_ABOVE)


def _without_ending(lengths: Ints) -> Ints:
    return lengths - np.minimum(lengths // 4, _LONGEST_ENDING)


def as_tune(grid: Grid, bars: Ints) -> Tune | None:
    """A single line, perhaps with chords, that is short but for its repeated strains."""
    if not 0 < len(bars) <= _LONGEST_TUNE or grid.is_drum.any() or grid.track.max() >= _MOST_TRACKS:
        return None
    height = np.bincount(grid.track, grid.pitch) / np.bincount(grid.track)
    melody = grid.with_notes(np.flatnonzero(grid.track == height.argmax()))
    struck = np.count_nonzero(np.bincount(melody.bar * STEPS + melody.step))
    if len(melody.bar) > _MOST_NOTES_AT_ONCE * struck:
        return None
    onset = melody.starts[melody.bar] + np.rint(melody.offset * 4) / 4
    order = np.lexsort((melody.pitch, onset))
    onset, pitch, release = onset[order], melody.pitch[order], (onset + melody.duration)[order]
    # A grid ends with the last note that is struck, which may be held for a bar or two more.
    held = grid.starts[-1] + grid.lengths[-1] * np.arange(1, _LONGEST_ENDING + 1)
    starts = np.concatenate([grid.starts, held[held < release[-1] - _LEGATO]])
    bars = np.concatenate([bars, np.arange(len(grid), len(starts))])
    if len(bars) % 4 == 1 and len(bars) > 1 and onset[0] > starts[bars[0]] + _LEGATO:
        bars = bars[1:]  # music that enters late, in a bar too many, is a long upbeat
    lengths = grid.lengths.take(bars, mode="clip")
    moments = starts[bars, None] + lengths[:, None] * (np.arange(_MOMENTS) + 0.5) / _MOMENTS
    note = np.maximum(onset.searchsorted(moments) - 1, 0)
    is_sung = ((onset[note] < moments) & (moments < release[note])).any(axis=1)
    if np.count_nonzero(is_sung) / len(bars) < _LEAST_SUNG:  # a song, with bars for the band alone
        return None
    line = pitch[note]  # the same whether a note is tied, struck again or cut short
    shared, same_for = np.zeros((2, len(bars) + 1, len(bars) + 1), np.int64)
    _compare_bars(line, shared, same_for)
    tune = Tune(bars, (line[:, 1:] == line[:, :-1]).sum(axis=1) / (_MOMENTS - 1), shared, same_for)
    return tune if _unrepeated_bars(tune) <= _MOST_UNREPEATED else None


@compiled
def _compare_bars(line: Ints, shared: Ints, same_for: Ints) -> None:
    for one in range(len(line) - 1, -1, -1):
        for other in range(len(line)):
            moments = 0
            for moment in range(_MOMENTS):
                moments += line[one, moment] == line[other, moment]
            shared[one, other] = shared[one + 1, other + 1] + moments
            if moments > _SAME_BAR * _MOMENTS:
                same_for[one, other] = same_for[one + 1, other + 1] + 1


def _unrepeated_bars(tune: Tune) -> int:
    """Those outside every stretch of four or more that is played twice in a row."""
    bar = np.arange(len(tune.bars))
    longest = (tune.twins.has_endings * (_LENGTHS * (_LENGTHS >= _HALF_STRAIN))).max(axis=1)
    return int(np.count_nonzero(np.maximum.accumulate(bar + 2 * longest) <= bar))


def _returning(tune: Tune) -> NDArray[np.bool_]:
    """By start and length, whether it is a strain that is played twice elsewhere, as in AABBA."""
    has_twin = tune.twins.has_endings
    returns = np.zeros(has_twin.shape, bool)
    for length in (_USUAL_STRAIN, 2 * _USUAL_STRAIN):
        same_for = tune.same_for[:-1, :-1][has_twin[:, length - 1]]
        returns[:, length - 1] = (same_for >= length - _LONGEST_ENDING).any(axis=0)
    return returns


def strain_cues(tune: Tune) -> Floats:
    """Shaped (starts, lengths, cues)."""
    bar, length = np.arange(len(tune.bars)), _LENGTHS
    start, size = bar[:, None], length / 8
    last = np.minimum(start + length, len(bar)) - 1
    twins = np.array(tune.twins, np.float64)
    before = twins[:, np.maximum(start - length, 0), length - 1] * (start >= length)
    repeats = np.maximum(np.maximum(twins, before), _returning(tune))
    halves = twins[:, :, length // 2 - 1] * (length % 2 == 0)
    cues = [
        *(length == bars for bars in (4, 8, 12, 16)),
        1,
        length % 2,
        length < 4,
        np.maximum(size - 2, 0),
        *repeats[:2] * (size * (length < 8) * (length >= 4)),
        *repeats * (size * (length >= 8)),
        *halves * (length == 8),
        *halves * (size * (length > 8)),
        (tune.calm - tune.calm.sum() / len(bar))[last],
        tune.match(bar, len(bar) - 1)[last],
        tune.match(start, 0),
        *(start % bars != 0 for bars in (4, 8)),
    ]
    table = np.empty((len(cues), *last.shape))
    for index, cue in enumerate(cues):
        table[index] = cue
    return table.transpose(1, 2, 0)


def strain_probabilities(tune: Tune, given: Ints, grid: Grid) -> Floats:
    """For each bar of the grid, that a strain starts there. One does at each `given` bar."""
    scores = _WEIGHTS @ strain_cues(tune).swapaxes(1, 2)
    scores[_holds_repeat(tune) | _crosses(tune.bars.searchsorted(given), len(scores))] = -np.inf
    starts = marginals(scores).starts
    starts[-1] = 0  # a closing note in a bar of its own ends the last strain
    return np.asarray(np.bincount(tune.bars, starts, len(grid))[: len(grid)])


def fine_probabilities(tune: Tune, strains: Floats, lines: Ints) -> Floats:
    """The fine level: every four bars of a strain, and as sure as that strain's two ends are."""
    fine, sure = strains.copy(), np.concatenate([[1], strains[lines], [1]])
    edges = section_edges(tune.bars.searchsorted(lines), len(tune.bars)).tolist()
    for strain, (start, end) in enumerate(pairwise(edges)):
        inner = tune.bars[start + _HALF_STRAIN : max(end - _HALF_STRAIN + 1, 0) : _HALF_STRAIN]
        fine[inner] = np.maximum(fine[inner], sure[strain : strain + 2].min())
    return fine


def _holds_repeat(tune: Tune) -> NDArray[np.bool_]:
    """What opens or closes with eight bars or more played twice is several strains, even if the
    whole is repeated too. So is what closes with the opening strain's return, as in AABA."""
    count, has_twin, doubled = len(tune.bars), tune.twins.has_endings, 2 * _USUAL_STRAIN
    start, column = (has_twin & (_LENGTHS >= _USUAL_STRAIN)).nonzero()
    # The shortest such pair that starts at each bar line, and the shortest that ends there.
    opening, closing = np.full((2, count + _LONGEST_STRAIN), _LONGEST_STRAIN + 1)
    pair = 2 * _LENGTHS[column]
    np.minimum.at(opening, start, pair)
    np.minimum.at(closing, start + pair, pair)
    bar = np.arange(count)[:, None]
    holds = np.minimum(opening[bar], closing[bar + _LENGTHS]) <= _LENGTHS
    start = np.arange(count - doubled + 1)
    is_repeated = (
        has_twin[start, doubled - 1] | has_twin[np.maximum(start - doubled, 0), doubled - 1]
    )
    returns = tune.same_for[0, start + _USUAL_STRAIN] >= _USUAL_STRAIN - _LONGEST_ENDING
    holds[start, doubled - 1] |= returns & ~is_repeated
    return np.asarray(holds | _opens_again(tune))


def _opens_again(tune: Tune) -> NDArray[np.bool_]:
    """By start and length, whether it has over 16 bars and its opening returns as a new strain."""
    count = len(tune.bars)
    start = np.arange(count)[:, None]
    later = np.arange(_USUAL_STRAIN, _LONGEST_STRAIN, _USUAL_STRAIN)
    returns = tune.same_for[start, np.minimum(start + later, count)] >= _OPENING
    first = np.where(returns, later, _LONGEST_STRAIN).min(axis=1, keepdims=True)
    return np.asarray(np.maximum(first + _HALF_STRAIN, 2 * _USUAL_STRAIN + 1) <= _LENGTHS)


def _crosses(lines: Ints, count: int) -> NDArray[np.bool_]:
    """By start and length, whether a strain runs across one of the `lines` or past the end."""
    bars = np.arange(count)
    room = np.append(lines, count)[lines.searchsorted(bars, "right")] - bars
    return np.asarray(room[:, None] < _LENGTHS)
