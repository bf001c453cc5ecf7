"""The units on which a phrase could start cut a piece into groups, which are what is decoded."""

from typing import NamedTuple

import numpy as np

from symseg.phrases.learned.cue_rows import Cues, one_hot
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.relations import find_relations
from symseg.phrases.learned.repeats import Singles
from symseg.phrases.learned.spans import Spans, find_spans
from symseg.piece import Ints

GROUP_CUES = 7
LOWEST_ODDS = -5.5  # the scout's log odds, below which no phrase starts; chosen on validation
_FEWEST, _LARGEST_SHARE = 20, 0.3  # of the units that are kept, since so few cost little
_STRETCH = 16  # the likeliest of so many units is kept whatever its odds
_SIZE_CUES = one_hot(np.log2(np.arange(2 * _STRETCH).clip(1)), 0, 5).T.astype(np.float32)


class Groups(NamedTuple):
    firsts: Ints  # the first unit of each
    relations: Singles  # (RELATIONS, groups, groups): whom each listens to
    spans: Spans


def likely_edges(odds: Singles) -> Ints:
    """The first unit of each group, and then the end."""
    count, ranked = len(odds), np.sort(odds)
    lowest = max(LOWEST_ODDS, ranked[-1 - int(_LARGEST_SHARE * count)])
    lowest = min(lowest, ranked[-min(_FEWEST, count)])
    filled = np.full(count + _STRETCH - count % _STRETCH, -np.inf, np.float32)
    filled[:count] = odds
    stretches = filled.reshape(-1, _STRETCH)
    stretches[np.arange(len(stretches)), stretches.argmax(axis=1)] = np.inf
    filled[0] = filled[count] = np.inf
    return (filled >= lowest).nonzero()[0]


def describe_groups(edges: Ints, odds: Singles) -> tuple[Ints, Singles]:
    """For each group, its first and last unit, and cues of its size and its odds."""
    ends = np.empty((len(edges) - 1, 2), np.int64)
    ends[:, 0], ends[:, 1] = edges[:-1], edges[1:] - 1
    cues = np.empty((len(ends), GROUP_CUES), np.float32)
    cues[:, :-1] = _SIZE_CUES[edges[1:] - edges[:-1]]
    cues[:, -1] = odds[edges[:-1]] / 4
    return ends, cues


def relate_groups(design: Design, cues: Cues, edges: Ints) -> Groups:
    elapsed, firsts = cues.elapsed[edges], edges[:-1]
    relations = find_relations(elapsed, cues.likeness.take(firsts, 0).take(firsts, 1))
    spans = find_spans(elapsed / cues.bars_in_measure, design.most_groups, edges)
    if not cues.has_bars:
        relations[1:3] = spans.duration_class[:] = spans.twin[:] = 0
    return Groups(firsts, relations, spans)
