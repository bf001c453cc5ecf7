"""From a probability for each bar line to sections with their letters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.limits import MAX_BARS, check_limit
from symseg.formats.split_bars import usual_lengths
from symseg.methods import Options, Segmenter
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.bars import first_downbeat, nearest_lines
from symseg.sections.bars.form import form_letters
from symseg.sections.bars.grid import Grid, bar_grid, shifted
from symseg.sections.bars.similarity import Singles, bar_vectors, similarities
from symseg.sections.bars.tunes import as_tune, strain_probabilities
from symseg.segmentation import Segmentation

LONGEST = 64  # the decoder's longest section, in bars
OPEN_LENGTH = LONGEST + 1
# To get the best F, take every boundary whose probability is above half the F within reach.
_THRESHOLD = 0.4
_LOG_ODDS_PER_GRANULARITY = 2.0
_TRUST_IN_SIGNS = 0.99
_SHORTEST_STRAIN = 4  # bars
_UNCHECKED_BARS = 8
_UNCHECKED_TRUST = 0.4

# Takes a stretch of bars and their similarities; gives the probability of a boundary before each.
LineScorer = Callable[[Grid, Singles], Floats]


def build_from_scorer(scorer: LineScorer, options: Options, knows_tunes: bool = False) -> Segmenter:
    """`knows_tunes` leaves short tunes to the model of their strains."""
    if options.settings:
        raise SymsegError(f"this method has no setting '{min(options.settings)}'")

    def segment(pieces: Sequence[Piece]) -> list[Segmentation]:
        return [_segment(piece, scorer, options.granularity, knows_tunes) for piece in pieces]

    return segment


def _segment(
    piece: Piece, scorer: LineScorer, granularity: float, knows_tunes: bool
) -> Segmentation:
    if not len(piece):
        whole = Segmentation(np.empty(0), np.empty(0), ("A",))
        return replace(whole, finer=replace(whole, labels=("a",)))
    check_limit(len(piece.bar_starts) or piece.end / 4, MAX_BARS, "bars")
    grid = bar_grid(piece)
    bars = whole_bars(piece, grid)
    signed = _signed_lines(piece, grid, bars)
    if knows_tunes and (tune := as_tune(grid, bars)):
        probability, first = strain_probabilities(tune, signed, grid), tune.bars[0]
        if granularity > 0:  # only then may the scorer's own lines pass the threshold
            probability = np.maximum(
                probability, _THRESHOLD * _scored(grid, bar_vectors(grid), scorer)
            )
        letters: Callable[[Ints], tuple[str, ...]] = tune.letters
    else:
        vectors, first = bar_vectors(grid), bars[0]
        probability = _scored(grid, vectors, scorer)

        def letters(lines: Ints) -> tuple[str, ...]:
            return form_letters([view[first:] for view in vectors], lines - first)

    probability[signed] = np.maximum(probability[signed], _TRUST_IN_SIGNS)
    probability[: first + 1] = 0  # a pickup is no section
    lines = choose_lines(probability, granularity)
    fine = choose_lines(probability, granularity + 1)
    finer = Segmentation(grid.starts[fine], probability[fine], tuple(map(str.lower, letters(fine))))
    return Segmentation(grid.starts[lines], probability[lines], letters(lines), finer=finer)


def _scored(grid: Grid, vectors: list[Singles], scorer: LineScorer) -> Floats:
    return np.concatenate(
        [
            scorer(part, similarities(vectors if part is grid else bar_vectors(part)))[own]
            for part, own in grid.windows()
        ]
    )


def whole_bars(piece: Piece, grid: Grid) -> Ints:
    """The grid's bars, less the pickup and any upbeat that is written as a bar of its own."""
    is_whole = grid.lengths > usual_lengths(grid.lengths) / 2 - EPSILON
    is_whole &= grid.starts > first_downbeat(piece) - EPSILON
    return np.flatnonzero(is_whole) if is_whole.any() else np.array([len(grid) - 1])


def _signed_lines(piece: Piece, grid: Grid, bars: Ints) -> Ints:
    """The first downbeat of each strain that repeat signs mark, unless it is a mere figure."""
    marks = np.searchsorted(grid.starts[bars], piece.strain_starts - EPSILON)
    edges = np.union1d(marks, [0, len(bars)])
    is_long = np.diff(edges) >= _SHORTEST_STRAIN
    return np.asarray(bars[edges[1:-1][is_long[:-1] & is_long[1:]]])


def choose_lines(probability: Floats, granularity: float = 0.0) -> Ints:
    """The likely bar lines that are likelier than their neighbours. Granularity only moves the
    threshold, so a coarser result is always part of a finer one."""
    inner = np.append(0, np.clip(probability[1:], 1e-9, 1 - 1e-9))
    shift = np.clip(_LOG_ODDS_PER_GRANULARITY * granularity, -50, 50)
    threshold = _THRESHOLD / (_THRESHOLD + (1 - _THRESHOLD) * np.exp(shift))
    is_peak = (inner > shifted(inner, 1)) & (inner >= shifted(inner, -1))
    return np.flatnonzero(is_peak & (inner > threshold))


def section_lengths(grid: Grid) -> Ints:
    """Each possible section's length in whole bars, laid out like the decoder's scores.

    The first and the last have OPEN_LENGTH: a count-in or a final chord makes theirs arbitrary.
    """
    position = np.append(0, np.cumsum(grid.lengths / usual_lengths(grid.lengths)))
    ends = np.minimum(np.arange(len(grid))[:, None] + np.arange(1, LONGEST + 1), len(grid))
    bars = np.floor(position[ends] - position[:-1, None] + 0.5 - EPSILON)
    lengths: Ints = np.clip(bars, 0, LONGEST).astype(np.int64)
    lengths[0] = lengths[ends == len(grid)] = OPEN_LENGTH
    return lengths


class Targets(NamedTuple):
    is_boundary: Floats  # 0 or 1 for each bar line
    trust: Floats  # lower near the ends, where sequencers mark count-ins and endings at whim


def line_targets(grid: Grid, reference: Floats) -> Targets:
    lines = np.append(grid.starts, grid.starts[-1] + grid.lengths[-1])
    is_boundary = np.isin(np.arange(len(grid)), nearest_lines(lines, reference)).astype(np.float64)
    trust = np.full(len(grid), _UNCHECKED_TRUST)
    trust[_UNCHECKED_BARS:-_UNCHECKED_BARS] = 1
    trust[0] = 0
    return Targets(is_boundary, trust)
