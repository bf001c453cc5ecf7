"""Score every possible phrase from the heads of its first and last group, and the gradient of that.

A group's heads are a score for a boundary, a bonus for a twin, and then two like sets: one for
a phrase that it opens, and one for a phrase that it closes. Each set has scores for the lengths
at the design's knots and for the classes of duration, and a vector to match with the other end's.
"""

from functools import cache

import numpy as np

from symseg.core.compiled import compiled
from symseg.core.decoding import Links
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.spans import DURATION_CLASSES, Spans
from symseg.piece import Floats, Ints, Singles

_MATCH = 8
_FIRST = 2  # where the first set begins
_BOUNDARY_GAIN = 3.0


def head_count(design: Design) -> int:
    return _FIRST + 2 * (len(design.knots) + DURATION_CLASSES + _MATCH)


def score_spans(design: Design, heads: Singles, spans: Spans) -> tuple[Floats, Links]:
    scores, places = np.zeros(spans.twin.shape), _among_knots(design.knots)
    _score(heads, len(design.knots), places, spans.units, spans.duration_class, scores)
    return scores, Links(spans.twin, np.logaddexp(heads[:, 1], 0.0))


def head_gradient(
    design: Design, heads: Singles, spans: Spans, by_score: Floats, by_bonus: Floats
) -> Singles:
    by_head = np.zeros_like(heads)
    knots, places = len(design.knots), _among_knots(design.knots)
    _unscore(heads, knots, places, spans.units, spans.duration_class, by_score, by_head)
    by_head[:, 1] = by_bonus * np.exp(-np.logaddexp(-heads[:, 1], 0.0))
    return by_head


@cache
def _among_knots(knots: tuple[int, ...]) -> Floats:
    """For each length: 2.5 is halfway from the third knot to the fourth."""
    return np.interp(np.arange(knots[-1]) + 1, knots, np.arange(len(knots)))


@compiled
def _score(
    heads: Singles, knots: int, places: Floats, units: Ints, classes: Ints, scores: Floats
) -> None:
    count, longest = scores.shape
    last, match = _FIRST + knots + DURATION_CLASSES + _MATCH, knots + DURATION_CLASSES
    for start in range(count):
        for column in range(min(longest, count - start)):
            if units[start, column] > len(places):
                scores[start, column] = -np.inf
                continue
            end, place = start + column, places[units[start, column] - 1]
            knot, duration = min(int(place), knots - 2), knots + classes[start, column]
            share = place - knot
            score = _BOUNDARY_GAIN * heads[start, 0]
            score += (1 - share) * (heads[start, _FIRST + knot] + heads[end, last + knot])
            score += share * (heads[start, _FIRST + knot + 1] + heads[end, last + knot + 1])
            score += heads[start, _FIRST + duration] + heads[end, last + duration]
            for axis in range(match, match + _MATCH):
                score += heads[start, _FIRST + axis] * heads[end, last + axis]
            scores[start, column] = score


@compiled
def _unscore(
    heads: Singles,
    knots: int,
    places: Floats,
    units: Ints,
    classes: Ints,
    by_score: Floats,
    by_head: Singles,
) -> None:
    count, longest = by_score.shape
    last, match = _FIRST + knots + DURATION_CLASSES + _MATCH, knots + DURATION_CLASSES
    for start in range(count):
        for column in range(min(longest, count - start)):
            pull = by_score[start, column]
            if not pull or units[start, column] > len(places):
                continue
            end, place = start + column, places[units[start, column] - 1]
            knot, duration = min(int(place), knots - 2), knots + classes[start, column]
            share = place - knot
            by_head[start, 0] += _BOUNDARY_GAIN * pull
            for unit, own, other, its in ((start, _FIRST, end, last), (end, last, start, _FIRST)):
                by_head[unit, own + knot] += (1 - share) * pull
                by_head[unit, own + knot + 1] += share * pull
                by_head[unit, own + duration] += pull
                for axis in range(match, match + _MATCH):
                    by_head[unit, own + axis] += pull * heads[other, its + axis]
