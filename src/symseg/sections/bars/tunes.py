"""The strains of a short tune, from its melody's exact repeats and the usual lengths.

The networks learnt from arranged songs, in which a repeat of eight bars is rarely a section.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.decoding import marginals
from symseg.piece import Floats, Ints
from symseg.sections.bars.form import deal_letters
from symseg.sections.bars.grid import STEPS, Grid
from symseg.sections.bars.similarity import VIEWS, bar_vectors

# A semi-Markov model over `strain_cues`; benchmarks/choose_tune_settings.py fits and prints both.
_WEIGHTS = np.concatenate(
    [
        [0.2, 0.46, 0.01, 0.2, -1.6, -0.67, -2.66, -0.29],
        [1.52, 5.98, 0.54, 3.37, 2.82],
        [0.21, 0.58, 2.12, -0.36, 0.55, 2.42],
        [1.36, 2.4, -0.27, -0.63, -1.26],
    ]
)
_SAME_ABOVE = 0.75

_USUAL_STRAIN, _LONGEST_STRAIN = 8, 32  # bars, as are the next three
_LONGEST_ENDING = 2
_SHORT_TUNE, _LONGEST_TUNE = 40, 160
_MOST_TRACKS = 2  # a melody and its chords
_MOST_NOTES_AT_ONCE = 1.2  # in the melody, on average
_SAME_BAR = 0.95
_LEAST_SUNG, _LEAST_REPEATED = 0.95, 0.5  # shares of the bars
_LEGATO = 0.25  # quarter notes by which a note may outlast its bar


class Tune(NamedTuple):
    bars: Ints  # those of the grid that count: no upbeat, but any that the last note is tied into
    match: Floats  # how alike the melody is in any two of them
    calm: Floats  # for each, the share of it that its longest note fills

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
    """A single line, perhaps with chords, that is short or made mostly of repeated strains."""
    if not 0 < len(bars) <= _LONGEST_TUNE or grid.is_drum.any() or grid.track.max() >= _MOST_TRACKS:
        return None
    height = np.bincount(grid.track, grid.pitch) / np.bincount(grid.track)
    melody = grid.with_notes(grid.track == height.argmax())
    if len(melody.bar) > _MOST_NOTES_AT_ONCE * len(np.unique(melody.bar * STEPS + melody.step)):
        return None
    if np.isin(bars, melody.bar).mean() < _LEAST_SUNG:  # a song, with bars for the band alone
        return None
    melody, bars = _with_held_bars(melody, bars)
    if len(bars) % 4 == 1 and len(bars) > 1 and melody.step[0] and melody.bar[0] == bars[0]:
        bars = bars[1:]  # music that enters late, in a bar too many, is a long upbeat
    notes = bar_vectors(melody)[VIEWS.index("notes")][bars].astype(np.float64)
    longest = np.zeros(len(melody))
    np.maximum.at(longest, melody.bar, melody.duration)
    tune = Tune(bars, notes @ notes.T, np.minimum(longest / melody.lengths, 1)[bars])
    return tune if len(bars) <= _SHORT_TUNE or _repeated_share(tune) >= _LEAST_REPEATED else None


def _with_held_bars(melody: Grid, bars: Ints) -> tuple[Grid, Ints]:
    """A grid ends with the last note that is struck, which may be held for a bar or two more."""
    release = melody.starts[melody.bar[-1]] + melody.offset[-1] + melody.duration[-1]
    lines = melody.starts[-1] + melody.lengths[-1] * np.arange(1, _LONGEST_ENDING + 1)
    lines = lines[lines < release - _LEGATO]
    lengths = np.pad(melody.lengths, (0, len(lines)), "edge")
    longer = replace(melody, starts=np.append(melody.starts, lines), lengths=lengths)
    return longer, np.append(bars, np.arange(len(melody), len(longer)))


def _repeated_share(tune: Tune) -> float:
    """Of the bars, those in a stretch of four or more that is played twice in a row."""
    is_repeated = np.zeros(len(tune.bars), bool)
    for start, column in np.argwhere(tune.twins()[2]):
        is_repeated[start : start + 2 * (column + 1)] |= column >= 3
    return float(is_repeated.mean())


def strain_cues(tune: Tune) -> Floats:
    """Shaped (starts, lengths, cues)."""
    count = len(tune.bars)
    start, length = np.mgrid[:count, 1 : _LONGEST_STRAIN + 1]
    last = np.minimum(start + length, count) - 1
    twins = np.array(tune.twins(), np.float64)
    before = twins[:, np.maximum(start - length, 0), length - 1] * (start >= length)
    alike, is_copy, has_endings = np.maximum(twins, before)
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
    return np.asarray(np.bincount(tune.bars, marginals(scores).starts, len(grid))[: len(grid)])


def _holds_repeat(tune: Tune) -> NDArray[np.bool_]:
    """What opens or closes with eight bars or more played twice is several strains, even if the
    whole is repeated too. So is what closes with the opening strain's return, as in AABA."""
    count, has_twin = len(tune.bars), tune.twins()[2]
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
