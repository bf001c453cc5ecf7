"""Songs with their phrases, and random variations of them for training.

Variations stretch a small corpus, and keep the network from leaning on one habit of notation.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.phrases.learned.design import Design
from symseg.phrases.learned.gradient import Exercise
from symseg.phrases.learned.melody import HeardMelody, hear, without_bars
from symseg.phrases.learned.melody_cues import melody_cues, song_context
from symseg.phrases.learned.windows import line_windows
from symseg.piece import Ints, Piece

_CHANCE = 0.09  # of each variation
_UNACCOMPANIED = 0.3
_CHANGED_NOTES = 0.2  # the largest share that is split or merged


class Song(NamedTuple):
    piece: Piece
    context: NDArray[np.float16]  # of the whole piece
    notes: slice  # the whole piece, or a window of a long one
    starts: Ints  # the first note of each phrase and then the end, counted within `notes`

    @property
    def size(self) -> int:
        return int(self.starts[-1])

    def varied(self, generator: np.random.Generator, without: Collection[str]) -> Exercise:
        melody, source, starts = vary(self, generator)
        hidden = ["accompaniment"] * (generator.random() < _UNACCOMPANIED)
        if generator.random() < _CHANCE:  # every note is held until the next
            melody, hidden = replace(melody, rest=0 * melody.rest), [*hidden, "breaths"]
        cues = melody_cues(melody, self.context[source].astype(np.float32), [*without, *hidden])
        return Exercise(cues, starts)


class Variation(NamedTuple):
    melody: HeardMelody
    source: Ints  # for each of its notes, the piece's note from which it came
    starts: Ints


def songs_of(piece: Piece, boundaries: Ints, design: Design) -> list[Song]:
    """One song for each window of the piece; `boundaries` are note indices."""
    context = song_context(piece, hear(piece)).astype(np.float16)
    alone = replace(piece, accompaniment=None)
    return [
        Song(alone, context, notes, np.unique(np.clip([0, *boundaries, len(piece)], a, b)) - a)
        for notes, _ in line_windows(piece, design)
        for a, b in [(notes.start, notes.stop)]
    ]


def vary(song: Song, generator: np.random.Generator) -> Variation:
    crop, bare, shift, rebar, split, merge = generator.random(6) < _CHANCE
    piece, _, notes, starts = _crop(song, generator) if crop else song
    melody = hear(without_bars(piece) if bare else piece, notes)
    if shift:  # as in a MIDI file that starts its upbeat on a bar line
        melody = replace(melody, bars=melody.bars - melody.bars[0])
    if rebar and generator.random() < 0.5:
        melody = replace(melody, bars=melody.bars * generator.choice([0.5, 2]), beats=0)
    varied = Variation(melody, np.arange(notes.start, notes.stop), starts)
    if split:
        varied = _split_notes(varied, generator)
    return _merge_notes(varied, generator) if merge else varied


def cropped(starts: Ints, generator: np.random.Generator) -> Ints:
    """Without up to half of the phrases, at one end."""
    dropped = int(generator.integers(len(starts) // 2))
    return starts[dropped:] if generator.random() < 0.5 else starts[: len(starts) - dropped]


def _crop(song: Song, generator: np.random.Generator) -> Song:
    starts = cropped(song.starts, generator)
    notes = slice(song.notes.start + starts[0], song.notes.start + starts[-1])
    return song._replace(notes=notes, starts=starts - starts[0])


def _some_notes(melody: HeardMelody, generator: np.random.Generator) -> Ints:
    return np.flatnonzero(generator.random(len(melody)) < generator.uniform(0, _CHANGED_NOTES))


def _split_notes(given: Variation, generator: np.random.Generator) -> Variation:
    """Halve some notes inside phrases, as a further syllable or an ornament would."""
    melody, _, starts = given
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
    return Variation(varied, given.source[source], np.searchsorted(source, starts))


def _merge_notes(given: Variation, generator: np.random.Generator) -> Variation:
    """Tie some short notes to the short note before them."""
    melody, _, starts = given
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
    return Variation(varied, given.source[kept[:-1]], np.searchsorted(kept, starts))
