"""What the network is told about each note of a melody."""

from collections.abc import Collection

import numpy as np

from symseg.phrases.learned.accompaniment import ACCOMPANIMENT_CUES, accompaniment_cues
from symseg.phrases.learned.cue_rows import (
    TURN,
    Cues,
    Groups,
    gather_cues,
    one_hot,
    outline,
    previous,
)
from symseg.phrases.learned.echoes import find_echoes
from symseg.phrases.learned.melody import HeardMelody, at_whole, hear, views_of
from symseg.phrases.learned.repeats import Singles, find_repeats
from symseg.phrases.learned.sound import KEYS
from symseg.phrases.learned.spans import find_spans
from symseg.piece import EPSILON, Floats, Piece

CUE_GROUPS = ("rhythm", "rests", "pitch", "bars", "repeats")
MELODY_CUES = 227
_BREATH_CUES = 7
_SHORTEST_BREATH = 0.05  # of the time to the next note


def song_context(piece: Piece) -> Singles:
    """Rows with a value for each note, for which the whole song is needed."""
    melody = hear(piece)
    pitch, interval, rhythm = views_of(melody)
    echoes = find_echoes(
        np.array([pitch, 64 * np.sign(interval) + rhythm]), previous(np.clip(melody.log_gap, -3, 3))
    )
    return np.concatenate([echoes, _breaths(piece), accompaniment_cues(piece)], dtype=np.float32)


def melody_cues(
    melody: HeardMelody, context: Singles, longest: int, without: Collection[str] = ()
) -> Cues:
    """Models of format 1 weigh the first six groups, so new cues go at the end."""
    repeats = find_repeats(views_of(melody))
    echoes, breaths, accompaniment = np.split(
        context, [-_BREATH_CUES - ACCOMPANIMENT_CUES, -ACCOMPANIMENT_CUES]
    )
    groups: Groups = [
        ("outline", outline(len(melody))),
        ("rhythm", _rhythm(melody)),
        ("rests", _rests(melody)),
        ("pitch", _pitch(melody)),
        ("bars", _bars(melody)),
        ("repeats", repeats.rows()),
        ("repeats", [echoes]),
        ("rests" if "rests" in without else "breaths", [breaths]),
        ("accompaniment", [accompaniment]),
        ("rests", _long_rests(melody)),
        ("bars", _since_pause(melody)),
    ]
    spans = find_spans(melody.elapsed, longest)
    return gather_cues(groups, melody.elapsed, repeats.pairs, spans, without)


def _rhythm(melody: HeardMelody) -> list[Floats]:
    gap = np.clip(melody.log_gap, -3, 4)
    before = previous(gap)
    rank = np.searchsorted(np.sort(melody.gap), melody.gap) / len(melody)
    return [
        one_hot(2 * gap, -3, 5),
        gap,
        before,
        np.maximum(before - gap, 0),
        np.maximum(before - previous(before), 0),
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
        2 * previous(rest),
        2 * melody.rest / melody.gap,
        np.full(len(melody), min(8 / notes_between, 2)),
    ]


def _pitch(melody: HeardMelody) -> list[Floats]:
    pitch = melody.pitch
    step = np.clip(np.diff(pitch, prepend=pitch[0]), -12, 12)
    classes = pitch % 12
    weights = np.bincount(classes, np.minimum(melody.gap, 8 * melody.gap.min()), 12)
    key = int(np.argmax(KEYS @ weights))
    return [
        one_hot(step, -6, 6),
        np.abs(step) / 4,
        np.clip((pitch - pitch.mean()) / 5, -3, 3),
        one_hot((classes - key) % 12, 0, 11),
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
        np.cos(TURN * cycles),
        np.sin(TURN * cycles),
        at_whole(bars * np.array([[1], [2], [3], [4]])),
        2 * at_whole(elapsed),
        at_whole(2 * elapsed),
        2 * length,
        2 * previous(length),
        np.repeat(np.array(song, float)[:, None], len(melody), axis=1),
    ]


def _long_rests(melody: HeardMelody) -> list[Floats]:
    """How long each rest is beside the song's notes, and how far off the nearest ones are."""
    octaves = np.log2(np.maximum(melody.rest, 1) / melody.gap) + melody.log_gap
    is_rest, index = melody.rest > 0, np.arange(len(melody))
    since = index - np.maximum.accumulate(index * np.roll(is_rest, 1))
    until = np.minimum.accumulate(np.where(is_rest, index, index[-1])[::-1])[::-1] - index
    return [one_hot(octaves, -2, 5) * is_rest, np.log1p([since, until]) / 2]


def _breaths(piece: Piece) -> Floats:
    """The silence after each note beyond the player's usual touch, even where it is no rest."""
    gap = np.maximum(np.diff(piece.onset, append=piece.onset[-1] + piece.duration[-1]), EPSILON)
    held = np.minimum((piece.held if len(piece.held) else piece.duration) / gap, 1)
    touch = np.percentile(held[:-1], 75) if len(piece) > 1 else 1.0
    share = np.append(np.maximum(1 - held[:-1] / max(touch, EPSILON), 0), 0)
    octaves = np.log2(share * gap + EPSILON) - np.log2(gap).mean()
    return np.vstack([2 * share, one_hot(octaves, -3, 2) * (share > _SHORTEST_BREATH)])


def _since_pause(melody: HeardMelody) -> list[Floats]:
    """Bars counted anew after each interlude, which may break the count from the first note."""
    length = np.diff(melody.bars)
    index = np.arange(len(melody))
    entry = np.maximum.accumulate(index * (previous(length) > 2.5))
    cycles = (melody.bars[:-1] - np.ceil(melody.bars[entry] - 0.3)) / np.array([[2], [4]])
    return [np.cos(TURN * cycles), np.sin(TURN * cycles), one_hot(np.log2(length + 1e-3), -3, 3)]
