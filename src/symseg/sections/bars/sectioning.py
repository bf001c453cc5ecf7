"""From a probability for each bar line to two levels of sections, with letters and names."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.core.arrays import steps
from symseg.core.compiled import compiled
from symseg.core.errors import SymsegError
from symseg.core.limits import MAX_BARS, check_limit
from symseg.methods import Options, Segmenter
from symseg.piece import EPSILON, Floats, Ints, Piece, Singles
from symseg.prepare.bars import first_downbeat
from symseg.sections.bars.form import BarMusic, form_letters
from symseg.sections.bars.grid import Grid, bar_grid, section_edges
from symseg.sections.bars.naming import Vocabulary, lacks_reprise, name_sections, section_means
from symseg.sections.bars.similarity import VIEWS, bar_vectors, similarities
from symseg.sections.bars.tunes import Tune, as_tune, fine_probabilities, strain_probabilities
from symseg.segmentation import Segmentation

LONGEST = 64  # bars: the decoder's longest fine section, and the length from which all count alike
LONGEST_COARSE = 160
OPEN_LENGTH = LONGEST + 1
# To get the best F, take every boundary whose probability is above half the F within reach.
_THRESHOLD = 0.4
_LOG_ODDS_PER_GRANULARITY = 2.0
_BEYOND_SONGS = 0.2  # granularity: there an F of about 60 is within reach, and not 80
_NO_RIVAL = 0.45  # neighbouring lines that are both likelier hardly stand for one boundary
_TRUST_IN_SIGNS = 0.99
_SHORTEST_STRAIN = 4  # bars


class BarScores(NamedTuple):
    """Probabilities for each bar."""

    lines: Floats  # (bars, levels): of a boundary before it; the fine level may be missing
    names: Floats  # (bars, classes)


Scorer = Callable[[Grid, Singles], BarScores]  # takes a stretch of bars and their similarities


class Rules(NamedTuple):
    """What helps the shipped networks. A user's model decides alone."""

    tunes: bool = False  # short tunes are left to the model of their strains
    reprise: bool = False  # a sonata form must have one


_NO_RULES = Rules()


def build_from_scorer(
    scorer: Scorer, options: Options, names: Vocabulary, rules: Rules = _NO_RULES
) -> Segmenter:
    if options.settings:
        raise SymsegError(f"this method has no setting '{min(options.settings)}'")

    def segment(pieces: Sequence[Piece]) -> list[Segmentation]:
        return [_segment(p, scorer, options.granularity, names, rules) for p in pieces]

    return segment


def _segment(
    piece: Piece, scorer: Scorer, granularity: float, names: Vocabulary, rules: Rules
) -> Segmentation:
    if not len(piece):
        whole = Segmentation(np.empty(0), np.empty(0), ("A",))
        return replace(whole, finer=replace(whole, labels=("a",)))
    check_limit(len(piece.bar_starts) or piece.end / 4, MAX_BARS, "bars")
    grid = bar_grid(piece)
    bars = whole_bars(piece, grid)
    signed = _signed_lines(piece, grid, bars)
    if rules.tunes and (tune := as_tune(grid, bars)):
        return _strains(tune, grid, signed, scorer, granularity)
    vectors, first = bar_vectors(grid), bars[0]
    scores = scored(grid, vectors, scorer)
    family = names.likeliest_family(scores.names)
    is_song = "verse" in family
    if len(names.families) > 1 and not is_song:
        granularity += _BEYOND_SONGS
    coarse, fine = (_with_signs(scores.lines[:, level], signed, first) for level in (0, -1))
    lines = choose_lines(coarse, granularity)
    has_fine = scores.lines.shape[1] > 1
    fine_lines = choose_lines(fine, granularity + (not has_fine), lines, has_fine and is_song)
    music = BarMusic.of(grid, vectors, first)
    means = section_means(scores.names[first:], lines - first)
    letters = form_letters(music, lines - first, means if family else None)
    found = Segmentation(grid.starts[lines], coarse[lines], letters)
    if names.families:
        edges = section_edges(lines - first, len(grid) - first)
        called, confidence = name_sections(means, steps(edges), letters, names)
        notes = vectors[VIEWS.index("notes")][first:]
        if rules.reprise and lacks_reprise(called, edges, notes):
            called, confidence = (None,) * len(called), 0 * confidence
        found = replace(found, names=called, name_confidence=confidence)
    fine_letters = form_letters(music, fine_lines - first)
    return _nested(found, grid, np.maximum(fine, coarse), fine_lines, fine_letters)


def _strains(
    tune: Tune, grid: Grid, signed: Ints, scorer: Scorer, granularity: float
) -> Segmentation:
    coarse = strain_probabilities(tune, signed, grid)
    if granularity > 0:  # only then may the scorer's own lines pass the threshold
        own = scored(grid, bar_vectors(grid), scorer).lines.max(axis=1)
        coarse = np.maximum(coarse, _THRESHOLD * own)
    coarse = _with_signs(coarse, signed, tune.bars[0])
    lines = choose_lines(coarse, granularity)
    fine = fine_probabilities(tune, coarse, lines)
    fine_lines = choose_lines(fine, granularity, lines)
    found = Segmentation(grid.starts[lines], coarse[lines], tune.letters(lines))
    return _nested(found, grid, fine, fine_lines, tune.letters(fine_lines))


def _with_signs(probability: Floats, signed: Ints, first: int) -> Floats:
    probability = probability.copy()
    probability[signed] = np.maximum(probability[signed], _TRUST_IN_SIGNS)
    probability[: first + 1] = 0  # a pickup is no section
    return probability


def _nested(
    coarse: Segmentation, grid: Grid, probability: Floats, lines: Ints, letters: tuple[str, ...]
) -> Segmentation:
    """A fine section has a small letter, and the name of the section that holds it."""
    quarters = grid.starts[lines]
    holders = np.concatenate([[0], coarse.quarters.searchsorted(quarters, "right")])
    finer = coarse.moved(quarters, probability[lines], holders)
    return replace(coarse, finer=replace(finer, labels=tuple(map(str.lower, letters))))


def scored(grid: Grid, vectors: list[Singles], scorer: Scorer) -> BarScores:
    stretches = [
        [
            rows[own]
            for rows in scorer(part, similarities(vectors if part is grid else bar_vectors(part)))
        ]
        for part, own in grid.windows()
    ]
    return BarScores(*map(np.concatenate, zip(*stretches, strict=True)))


def whole_bars(piece: Piece, grid: Grid) -> Ints:
    """The grid's bars, less the pickup and any upbeat that is written as a bar of its own."""
    is_whole = grid.lengths > grid.usual_lengths / 2 - EPSILON
    is_whole &= grid.starts > first_downbeat(piece) - EPSILON
    bars = is_whole.nonzero()[0]
    return bars if len(bars) else np.array([len(grid) - 1])


def _signed_lines(piece: Piece, grid: Grid, bars: Ints) -> Ints:
    """The first downbeat of each strain that repeat signs mark, unless it is a mere figure."""
    marks = grid.starts[bars].searchsorted(piece.strain_starts - EPSILON)
    edges = np.array(sorted({0, *marks.tolist(), len(bars)}))
    is_long = steps(edges) >= _SHORTEST_STRAIN
    return np.asarray(bars[edges[1:-1][is_long[:-1] & is_long[1:]]])


def choose_lines(
    probability: Floats,
    granularity: float = 0.0,
    given: Ints | None = None,
    lone_bars: bool = False,
) -> Ints:
    """The `given` bar lines, and the likely ones that are likelier than their neighbours.

    `lone_bars` lets neighbours both stand if they are too likely to be rivals, as around a tag.
    Granularity only moves the threshold, so a coarser result is always part of a finer one.
    """
    padded = np.concatenate([[0, 0], np.minimum(probability[1:], 1 - 1e-9), [0]])
    inner = padded[1:-1]
    if given is not None:
        inner[given] = 2
    shift = min(max(_LOG_ODDS_PER_GRANULARITY * granularity, -50), 50)
    threshold = _THRESHOLD / (_THRESHOLD + (1 - _THRESHOLD) * math.exp(shift))
    is_peak = (inner > padded[:-2]) & (inner >= padded[2:])
    if lone_bars:
        is_peak |= inner > _NO_RIVAL
    return (is_peak & (inner > threshold)).nonzero()[0]


def section_lengths(grid: Grid, longest: int = LONGEST) -> Ints:
    """Each possible section's length in whole bars, laid out like the decoder's scores.

    The first and the last have OPEN_LENGTH: a count-in or a final chord makes theirs arbitrary.
    """
    lengths = np.full((len(grid), min(longest, len(grid))), OPEN_LENGTH)
    _measure_sections((grid.lengths / grid.usual_lengths).cumsum(), lengths)
    return lengths


@compiled
def _measure_sections(ends: Floats, lengths: Ints) -> None:
    """`ends` has the whole bars up to the end of each bar."""
    for start in range(1, len(ends)):
        for last in range(start, min(start + lengths.shape[1], len(ends) - 1)):
            bars = ends[last] - ends[start - 1] + 0.5 - EPSILON
            lengths[start, last - start] = min(int(bars), LONGEST)
