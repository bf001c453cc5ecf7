"""What the network is told about each note, about pairs of notes, and about possible phrases."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from symseg.phrases.learned.melody import HeardMelody, at_whole
from symseg.phrases.learned.repeats import Repeats, Singles, find_repeats
from symseg.phrases.learned.spans import find_spans
from symseg.piece import Floats, Ints

CUE_GROUPS = ("rhythm", "rests", "pitch", "bars", "repeats")
CUE_COUNT = 104
RELATIONS = 4
_TURN = 2 * np.pi
# Weights of the scale degrees, for finding a tonic: the triad, then the rest of the scale.
_MODES = np.array([[5, 0, 2, 0, 3, 2, 0, 4, 0, 2, 0, 1], [5, 0, 2, 3, 0, 2, 0, 4, 1, 1, 2, 0]])
_KEYS = np.array([np.roll(mode, tonic) for mode in _MODES for tonic in range(12)])


class NoteCues(NamedTuple):
    notes: Singles  # (n, CUE_COUNT)
    relations: Singles  # (RELATIONS, n, n): whom each note listens to
    duration_class: Ints  # these two as in `Spans`
    twin: Ints


def find_cues(melody: HeardMelody, without: Collection[str] = ()) -> NoteCues:
    """`without` names groups from CUE_GROUPS to blank out."""
    repeats, spans = find_repeats(melody), find_spans(melody)
    groups: dict[str, list[Any]] = {
        "outline": _outline(melody),
        "rhythm": _rhythm(melody),
        "rests": _rests(melody),
        "pitch": _pitch(melody),
        "bars": _bars(melody),
        "repeats": _repeats(repeats),
    }
    for name in without:
        groups[name] = [np.zeros_like(cue) for cue in groups[name]]
    rows = [cue.reshape(-1, len(melody)) for cues in groups.values() for cue in cues]
    relations = _relations(melody, repeats)
    if "repeats" in without:
        relations[0] = 0
    if "bars" in without:
        relations[1:3] = spans.duration_class[:] = spans.twin[:] = 0
    return NoteCues(np.concatenate(rows, dtype=np.float32).T, relations, *spans[1:])


def _one_hot(values: Floats | Ints, low: int, high: int) -> Floats:
    """Rows for the whole numbers from low to high; a value between two is shared by them."""
    bounded = np.minimum(np.maximum(values, low), high)
    return np.asarray(np.maximum(1.0 - np.abs(bounded - np.arange(low, high + 1)[:, None]), 0))


def _previous(values: Floats) -> Floats:
    return np.concatenate([[0.0], values[:-1]])


def _outline(melody: HeardMelody) -> list[Floats]:
    index = np.arange(len(melody))
    nearness = np.exp(-index / np.array([[0.2], [4], [16]]))
    return [nearness, nearness[:, ::-1], np.full(len(melody), np.log(len(melody) / 48))]


def _rhythm(melody: HeardMelody) -> list[Floats]:
    gap = np.clip(melody.log_gap, -3, 4)
    before = _previous(gap)
    rank = np.searchsorted(np.sort(melody.gap), melody.gap) / len(melody)
    return [
        _one_hot(2 * gap, -3, 5),
        gap,
        before,
        np.maximum(before - gap, 0),
        np.maximum(before - _previous(before), 0),
        2 * rank - 1,
        np.maximum(10 * rank - 8, 0),
        np.maximum(gap - gap[-1], -2),
        np.maximum(gap - gap.max(), -2),
    ]


def _rests(melody: HeardMelody) -> list[Floats]:
    rest = np.sign(melody.rest).astype(float)
    notes_between = len(melody) / (1 + rest.sum())
    return [
        2 * rest,
        2 * _previous(rest),
        2 * melody.rest / melody.gap,
        np.full(len(melody), min(8 / notes_between, 2)),
    ]


def _pitch(melody: HeardMelody) -> list[Floats]:
    pitch = melody.pitch
    step = np.clip(np.diff(pitch, prepend=pitch[0]), -12, 12)
    classes = pitch % 12
    weights = np.bincount(classes, np.minimum(melody.gap, 8 * melody.gap.min()), 12)
    key = int(np.argmax(_KEYS @ weights))
    return [
        _one_hot(step, -6, 6),
        np.abs(step) / 4,
        np.clip((pitch - pitch.mean()) / 5, -3, 3),
        _one_hot((classes - key) % 12, 0, 11),
        weights[classes] / weights.max(),
        classes == 0,
        classes == 7,
        pitch == pitch[0],
    ]


def _bars(melody: HeardMelody) -> list[Floats]:
    bars, elapsed = melody.bars[:-1], melody.elapsed[:-1]
    remaining = melody.elapsed[-1] - elapsed
    cycles = np.vstack(
        [bars, elapsed / np.array([[1], [2], [3], [4]]), remaining / 2, remaining / 4]
    )
    length = np.minimum(np.diff(melody.bars), 2)
    song = [
        not melody.has_bar_lines,
        np.clip(np.log2(len(melody) / melody.elapsed[-1] / 4), -3, 3),
        *(melody.beats == beats for beats in (2, 3, 4, 6)),
        *(melody.elapsed[-1] % bars == 0 for bars in (2, 3, 4)),
    ]
    return [
        np.cos(_TURN * cycles),
        np.sin(_TURN * cycles),
        at_whole(bars * np.array([[1], [2], [3], [4]])),
        2 * at_whole(elapsed),
        at_whole(2 * elapsed),
        2 * length,
        2 * _previous(length),
        np.repeat(np.array(song, float)[:, None], len(melody), axis=1),
    ]


def _repeats(repeats: Repeats) -> list[Singles]:
    return [3 * cue - 1 for cue in repeats[:-1]]


def _relations(melody: HeardMelody, repeats: Repeats) -> Singles:
    """Notes in a like passage, at the same place in one bar and in two, and all notes."""
    elapsed = melody.elapsed[:-1].astype(np.float32)
    apart = np.abs(elapsed[:, None] - elapsed)
    relations = np.empty((RELATIONS, *apart.shape), np.float32)
    relations[0] = np.exp(12 * repeats.pairs - 6) - np.float32(np.exp(-6))
    relations[3] = (apart > 0) / (1 + apart / 8)
    relations[1] = relations[3] * at_whole(apart)
    relations[2] = relations[1] * (np.abs(apart / 2 - np.rint(apart / 2)) < 0.25)
    relations /= relations @ np.ones((len(melody), 1), np.float32) + 0.5
    return relations
