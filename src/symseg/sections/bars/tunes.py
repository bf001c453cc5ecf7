"""The strains of a short tune, from its melody's exact repeats and the usual lengths.

The networks learnt from arranged songs, in which a repeat of eight bars is rarely a section.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from symseg.core.decoding import marginals
from symseg.piece import Floats, Ints
from symseg.sections.bars.form import deal_letters
from symseg.sections.bars.grid import STEPS, Grid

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

_HALF_STRAIN, _USUAL_STRAIN, _LONGEST_STRAIN = 4, 8, 32  # bars, as are the next three
_LONGEST_ENDING = 2
_LONGEST_TUNE = 512
_MOST_UNREPEATED = 36
_MOST_TRACKS = 2  # a melody and its chords
_MOST_NOTES_AT_ONCE = 1.2  # in the melody, on average
_MOMENTS = 48  # in a bar, at which melodies are compared
_SAME_BAR = 0.95
_LEAST_SUNG = 0.95  # of the bars
_LEGATO = 0.25  # quarter notes by which a note may outlast its bar


@dataclass(frozen=True, eq=False)
class Tune:
    bars: Ints  # those of the grid that count: no upbeat, but any that the last note is tied into
    match: Floats  # how alike the melody is in any two of them
    calm: Floats  # for each, how seldom the pitch changes

    @cached_property
    def twins(self) -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_]]:
        """For each start and length: how alike the next stretch of that length is, whether it is
        a copy, and whether it is one but for its ending."""
        count, lengths = len(self.bars), np.arange(1, _LONGEST_STRAIN + 1)
        starts = np.arange(count)[:, None]
        onward = np.pad(self.match, (0, _LONGEST_STRAIN))[starts, starts + lengths]
        fits = starts + 2 * lengths <= count

        def mean(values: Floats, bars: Ints) -> Floats:
            total = np.pad(np.cumsum(values, axis=0), ((1, 0), (0, 0)))
            within = total[np.minimum(starts + bars, count), lengths - 1] - total[:-1]
            return np.asarray(fits * within / bars)

        is_same = (onward > _SAME_BAR).astype(np.float64)
        body = _without_ending(lengths)
        return mean(onward, lengths), mean(is_same, lengths) == 1, mean(is_same, body) == 1

    def likeness(self, lines: Ints) -> Floats:
        """Strains compared bar by bar up to their endings, as a share of the longer one."""
        starts = np.append(0, np.searchsorted(self.bars, lines))
        lengths = _without_ending(np.diff(starts, append=len(self.bars)))
        matched = np.zeros((len(starts), len(starts)))
        for bar in range(lengths.max()):
            own = np.flatnonzero(bar < lengths)
            matched[np.ix_(own, own)] += self.match[np.ix_(starts[own] + bar, starts[own] + bar)]
        return np.asarray(matched / np.maximum.outer(lengths, lengths))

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
    if len(melody.bar) > _MOST_NOTES_AT_ONCE * len(np.unique(melody.bar * STEPS + melody.step)):
        return None
    onset = melody.starts[melody.bar] + np.round(melody.offset * 4) / 4
    order = np.lexsort((melody.pitch, onset))
    onset, pitch, release = onset[order], melody.pitch[order], (onset + melody.duration)[order]
    # A grid ends with the last note that is struck, which may be held for a bar or two more.
    held = grid.starts[-1] + grid.lengths[-1] * np.arange(1, _LONGEST_ENDING + 1)
    starts = np.append(grid.starts, held[held < release[-1] - _LEGATO])
    lengths = np.pad(grid.lengths, (0, len(starts) - len(grid)), "edge")
    bars = np.append(bars, np.arange(len(grid), len(starts)))
    if len(bars) % 4 == 1 and len(bars) > 1 and onset[0] > starts[bars[0]] + _LEGATO:
        bars = bars[1:]  # music that enters late, in a bar too many, is a long upbeat
    moments = starts[bars, None] + lengths[bars, None] * (np.arange(_MOMENTS) + 0.5) / _MOMENTS
    note = np.maximum(np.searchsorted(onset, moments) - 1, 0)
    is_sounding = (onset[note] < moments) & (moments < release[note])
    if is_sounding.any(axis=1).mean() < _LEAST_SUNG:  # a song, with bars for the band alone
        return None
    line = pitch[note]  # the same whether a note is tied, struck again or cut short
    tune = Tune(bars, (line[:, None] == line).mean(axis=2), (np.diff(line) == 0).mean(axis=1))
    return tune if _unrepeated_bars(tune) <= _MOST_UNREPEATED else None


def _unrepeated_bars(tune: Tune) -> int:
    """Those outside every stretch of four or more that is played twice in a row."""
    is_repeated = np.zeros(len(tune.bars), bool)
    for start, column in np.argwhere(tune.twins[2]):
        is_repeated[start : start + 2 * (column + 1)] |= column >= 3
    return int((~is_repeated).sum())


def _returning(tune: Tune, has_twin: Floats) -> NDArray[np.bool_]:
    """By start and length, whether it is a strain that is played twice elsewhere, as in AABBA."""
    returns, is_same = (
        np.zeros(has_twin.shape, bool),
        np.pad(tune.match > _SAME_BAR, (0, _LONGEST_STRAIN)),
    )
    starts = np.arange(len(returns))
    for length in (_USUAL_STRAIN, 2 * _USUAL_STRAIN):
        body = np.arange(length - _LONGEST_ENDING)[:, None]
        for strain in np.flatnonzero(has_twin[:, length - 1]):
            returns[:, length - 1] |= is_same[starts + body, strain + body].all(axis=0)
    return returns


def strain_cues(tune: Tune) -> Floats:
    """Shaped (starts, lengths, cues)."""
    count = len(tune.bars)
    start, length = np.mgrid[:count, 1 : _LONGEST_STRAIN + 1]
    last = np.minimum(start + length, count) - 1
    twins = np.array(tune.twins, np.float64)
    before = twins[:, np.maximum(start - length, 0), length - 1] * (start >= length)
    alike, is_copy, has_endings = np.maximum(np.maximum(twins, before), _returning(tune, twins[2]))
    halves_alike, halves_copy, halves_endings = twins[:, start, length // 2 - 1] * (length % 2 == 0)
    size, is_short, is_long = length / 8, length < 8, length > 8
    cues = [
        *(length == bars for bars in (4, 8, 12, 16)),
        np.ones_like(size),
        length % 2,
        length < 4,
        np.maximum(size - 2, 0),
        *(twin * size * is_short * (length >= 4) for twin in (is_copy, has_endings)),
        *(twin * size * ~is_short for twin in (is_copy, has_endings, alike)),
        *(twin * size * (length == 8) for twin in (halves_copy, halves_endings, halves_alike)),
        *(twin * size * is_long for twin in (halves_copy, halves_endings, halves_alike)),
        tune.calm[last] - tune.calm.mean(),
        tune.match[last, -1],
        tune.match[start, 0],
        *(start % bars != 0 for bars in (4, 8)),
    ]
    return np.stack(cues, axis=-1)


def strain_probabilities(tune: Tune, given: Ints, grid: Grid) -> Floats:
    """For each bar of the grid, that a strain starts there. One does at each `given` bar."""
    scores = strain_cues(tune) @ _WEIGHTS
    scores[_holds_repeat(tune)] = -np.inf
    scores += _starting_at(np.searchsorted(tune.bars, given), len(scores))
    starts = marginals(scores).starts
    starts[-1] = 0  # a closing note in a bar of its own ends the last strain
    return np.asarray(np.bincount(tune.bars, starts, len(grid))[: len(grid)])


def fine_probabilities(tune: Tune, strains: Floats, lines: Ints) -> Floats:
    """The fine level: every four bars of a strain, and as sure as that strain's two ends are."""
    fine, sure = strains.copy(), np.concatenate([[1], strains[lines], [1]])
    edges = [0, *np.searchsorted(tune.bars, lines), len(tune.bars)]
    for strain, (start, end) in enumerate(pairwise(edges)):
        inner = tune.bars[start + _HALF_STRAIN : max(end - _HALF_STRAIN + 1, 0) : _HALF_STRAIN]
        fine[inner] = np.maximum(fine[inner], sure[strain : strain + 2].min())
    return fine


def _holds_repeat(tune: Tune) -> NDArray[np.bool_]:
    """What opens or closes with eight bars or more played twice is several strains, even if the
    whole is repeated too. So is what closes with the opening strain's return, as in AABA."""
    count, has_twin = len(tune.bars), tune.twins[2]
    holds = np.zeros((count, _LONGEST_STRAIN), bool)
    body, doubled = _without_ending(np.array(_USUAL_STRAIN)), 2 * _USUAL_STRAIN
    for start in range(count - doubled + 1):
        is_repeated = has_twin[[start, max(start - doubled, 0)], doubled - 1].any()
        returns = np.all(tune.match.diagonal(start + _USUAL_STRAIN)[:body] > _SAME_BAR)
        holds[start, doubled - 1] = returns and not is_repeated
    for start, column in np.argwhere(has_twin[:, : _LONGEST_STRAIN // 2]):
        if (length := column + 1) >= _USUAL_STRAIN:
            holds[start, 2 * length - 1 :] = True
            end = start + 2 * length
            earlier = np.arange(max(end - _LONGEST_STRAIN, 0), start)
            holds[earlier, end - earlier - 1] = True
    return holds


def _starting_at(starts: Ints, count: int) -> Floats:
    """Scores for the decoder that forbid every strain across one of the `starts`."""
    bars = np.arange(count)
    room = np.append(starts, count)[np.searchsorted(starts, bars, "right")] - bars
    return np.where(np.arange(1, _LONGEST_STRAIN + 1) <= room[:, None], 0.0, -np.inf)
