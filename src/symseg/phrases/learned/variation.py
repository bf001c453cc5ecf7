"""Songs with their phrases, and random variations of them for training.

Variations stretch a small corpus, and keep the network from leaning on one habit of notation.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.phrases.learned.melody import HeardMelody, hear, windows, without_bars
from symseg.phrases.learned.spans import LONGEST_PHRASE
from symseg.piece import Ints, Piece

_CHANCE = 0.12  # of each variation
_CHANGED_NOTES = 0.2  # the largest share that is split or merged


class Song(NamedTuple):
    piece: Piece
    notes: slice  # the whole piece, or a window of a long one
    starts: Ints  # the first note of each phrase and then the end, counted within `notes`


def songs_of(piece: Piece, boundaries: Ints) -> list[Song]:
    """One song for each window of the piece; `boundaries` are note indices."""
    return [
        Song(piece, notes, np.unique(np.clip([0, *boundaries, len(piece)], a, b)) - a)
        for notes, _ in windows(piece)
        for a, b in [(notes.start, notes.stop)]
    ]


def vary(song: Song, generator: np.random.Generator) -> tuple[HeardMelody, Ints]:
    """A variation, and where its phrases start."""
    crop, bare, shift, rebar, legato, split, merge = generator.random(7) < _CHANCE
    piece, notes, starts = _crop(song, generator) if crop else song
    melody = hear(without_bars(piece) if bare else piece, notes)
    if shift:  # as in a MIDI file that starts its upbeat on a bar line
        melody = replace(melody, bars=melody.bars - melody.bars[0])
    if rebar and generator.random() < 0.5:
        melody = replace(melody, bars=melody.bars * generator.choice([0.5, 2]), beats=0)
    if legato:
        melody = replace(melody, rest=0 * melody.rest)
    if split:
        melody, starts = _split_notes(melody, starts, generator)
    if merge:
        melody, starts = _merge_notes(melody, starts, generator)
    return melody, _within_limit(melody, starts)


def _crop(song: Song, generator: np.random.Generator) -> Song:
    """Drop up to half of the phrases, from one end."""
    dropped = int(generator.integers(len(song.starts) // 2))
    first = dropped if generator.random() < 0.5 else 0
    starts = song.starts[first : first + len(song.starts) - dropped]
    notes = slice(song.notes.start + starts[0], song.notes.start + starts[-1])
    return Song(song.piece, notes, starts - starts[0])


def _some_notes(melody: HeardMelody, generator: np.random.Generator) -> Ints:
    return np.flatnonzero(generator.random(len(melody)) < generator.uniform(0, _CHANGED_NOTES))


def _split_notes(
    melody: HeardMelody, starts: Ints, generator: np.random.Generator
) -> tuple[HeardMelody, Ints]:
    """Halve some notes inside phrases, as a further syllable or an ornament would."""
    parts = np.ones(len(melody), np.int64)
    parts[_some_notes(melody, generator)] = 2
    parts[starts[1:] - 1] = parts[(melody.rest > 0) | (melody.gap < 2)] = 1
    source = np.repeat(np.arange(len(melody)), parts)
    is_added = np.diff(source, prepend=-1) == 0
    anticipates = is_added & (generator.random(len(source)) < 0.5)
    bars = melody.bars[source] + is_added * np.diff(melody.bars)[source] / 2
    varied = replace(
        melody,
        pitch=melody.pitch[source + anticipates],
        gap=(melody.gap // parts)[source],
        rest=melody.rest[source],
        bars=np.append(bars, melody.bars[-1]),
    )
    return varied, np.searchsorted(source, starts)


def _merge_notes(
    melody: HeardMelody, starts: Ints, generator: np.random.Generator
) -> tuple[HeardMelody, Ints]:
    """Tie some short notes to the short note before them."""
    chosen = _some_notes(melody, generator)
    is_kept = np.ones(len(melody) + 1, bool)
    is_kept[chosen] = np.maximum(melody.log_gap[chosen], melody.log_gap[chosen - 1]) > 0
    is_kept[starts] = True
    kept = np.flatnonzero(is_kept)
    varied = replace(
        melody,
        pitch=melody.pitch[kept[:-1]] - melody.pitch[kept[-2]],
        gap=np.add.reduceat(melody.gap, kept[:-1]),
        rest=melody.rest[kept[1:] - 1],
        bars=melody.bars[kept],
    )
    return varied, np.searchsorted(kept, starts)


def _within_limit(melody: HeardMelody, starts: Ints) -> Ints:
    """Cut each phrase that the network can't express at the longest gap of its middle half."""
    while (lengths := np.diff(starts)).max() > LONGEST_PHRASE:
        index = int(np.argmax(lengths))
        low = starts[index] + lengths[index] // 4
        cut = low + 1 + np.argmax(melody.gap[low : low + lengths[index] // 2])
        starts = np.insert(starts, index + 1, cut)
    return starts
