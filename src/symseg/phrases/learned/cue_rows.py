"""What the network is told about a stretch of music, and ways to write numbers for it."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from symseg.phrases.learned.relations import find_relations
from symseg.phrases.learned.repeats import Singles
from symseg.phrases.learned.spans import Spans
from symseg.piece import Floats, Ints

TURN = 2 * np.pi
Groups = list[tuple[str, list[Any]]]


class Cues(NamedTuple):
    units: Singles  # a row for each note or beat
    relations: Singles  # (RELATIONS, n, n): whom each listens to
    spans: Spans


def gather_cues(
    groups: Groups,
    elapsed: Floats,
    likeness: Singles,
    spans: Spans,
    without: Collection[str],
) -> Cues:
    """Each group has a name, and rows with a value for each unit. `without` names blank ones."""
    rows = [
        (np.zeros_like(cue) if name in without else cue).reshape(-1, len(likeness))
        for name, cues in groups
        for cue in cues
    ]
    relations = find_relations(elapsed, likeness)
    if "repeats" in without:
        relations[0] = 0
    if "bars" in without:
        relations[1:3] = spans.duration_class[:] = spans.twin[:] = 0
    return Cues(np.concatenate(rows, dtype=np.float32).T, relations, spans)


def one_hot(values: Floats | Ints, low: int, high: int) -> Floats:
    """Rows for the whole numbers from low to high; a value between two is shared by them."""
    bounded = np.minimum(np.maximum(values, low), high)
    return np.asarray(np.maximum(1.0 - np.abs(bounded - np.arange(low, high + 1)[:, None]), 0))


def previous(values: Floats) -> Floats:
    return np.concatenate([[0.0], values[:-1]])


def outline(count: int) -> list[Floats]:
    """How near each unit is to either end, and how many there are."""
    nearness = np.exp(-np.arange(count) / np.array([[0.2], [4], [16]]))
    return [nearness, nearness[:, ::-1], np.full(count, np.log(count / 48))]
