"""What a MIDI file's markers say of its sections or, without those, what its lyrics suggest.

Words that return are mostly a chorus, and new words a verse or a bridge. A stretch is labelled
with every name that it may have, as in "verse|bridge".
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import PurePosixPath

import numpy as np

from symseg.corpora.anonymous import without_names
from symseg.corpora.entry import Entry, LeftOut
from symseg.corpora.named_starts import inner_sections, marked_sections
from symseg.corpora.section_names import SUNG_NAMES, read_labels
from symseg.formats.lyrics import Syllable
from symseg.formats.midi.events import read_events
from symseg.formats.midi.lyrics import midi_lyrics
from symseg.formats.midi.reader import read_midi
from symseg.formats.midi.texts import phrase_and_section_marks, read_words
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.segmentation import Segmentation

_FEWEST_NAMED = 4  # markers
_LONGEST_MARKED = 40  # bars; a longer section has lost a marker
_FEWEST_SYLLABLES, _FEWEST_SUNG_BARS = 60, 16
_UPBEAT = 1 + EPSILON  # quarter notes by which a syllable may lead into its bar
_PASSAGE = 20  # letters that must return together, about five words
_APART = 6  # bars; a line that is sung twice in a row hasn't returned
_SHORTEST_STRETCH = 3  # bars
_AROUND_TITLE = 2  # bars
_FEWEST_PARAGRAPHS = 4
_LONGEST_PRE_CHORUS = 8  # bars
# By how often the words are sung: never, once, twice, or more.
_NAMES = ("instrumental", "verse|bridge", "|".join(SUNG_NAMES), "chorus")
_AFTER_WORDS = "chorus|instrumental|outro"  # karaoke files often leave out the last choruses' words


def sectioned_entry(name: str, data: bytes) -> Entry | LeftOut:
    piece = without_names(read_midi(data))
    if not len(piece) or not len(piece.bar_starts):
        return LeftOut(name, "no bars", "it has no notes, or no bar lines")
    entry = Entry(name, piece, played=True)
    if marked := _if_well_marked(piece, phrase_and_section_marks(read_events(data))[1]):
        return replace(
            entry,
            reference=marked.quarters,
            reference_labels=marked.labels,
            level="coarse",
            group="markers",
        )
    syllables = midi_lyrics(data)
    sung = np.unique([syllable.quarter for syllable in syllables])
    if len(sung) < _FEWEST_SYLLABLES or len(np.unique(piece.bar_at(sung))) < _FEWEST_SUNG_BARS:
        return LeftOut(name, "no words", f"{len(sung)} syllables, and too few named markers")
    title = re.sub(r"\.\d+$|\(.*?\)", "", PurePosixPath(name).stem)
    hints = {"words": word_stretches(piece, syllables, title)}
    if len(paragraphs := _paragraphs(data, sung)) >= _FEWEST_PARAGRAPHS:
        hints["paragraphs"] = Segmentation(paragraphs)
    return replace(entry, group="lyrics", other_levels=hints)


def _if_well_marked(piece: Piece, marks: dict[float, str]) -> Segmentation | None:
    """If most markers name a section, some of them a sung one, and they cover the song."""
    names = [label.name for label in read_labels(marks.values(), known_only=True) if label.name]
    if len(names) < max(_FEWEST_NAMED, len(marks) / 2) or set(names).isdisjoint(SUNG_NAMES):
        return None
    sections = marked_sections(piece, marks)
    edges = piece.bar_at(np.array([piece.onset[0], *sections.quarters, piece.onset[-1]]))
    return sections if np.diff(edges).max() <= _LONGEST_MARKED else None


def word_stretches(piece: Piece, syllables: Sequence[Syllable], title: str) -> Segmentation:
    """Runs of bars whose words are sung equally often."""
    words = [_letters(syllable.text) for syllable in syllables]
    bars = piece.bar_at(np.array([syllable.quarter for syllable in syllables]) + _UPBEAT)
    text, bar_of = "".join(words), np.repeat(bars, list(map(len, words)))
    count = len(piece.bar_starts)
    letters = np.maximum(np.bincount(bar_of, minlength=count), 1)
    times = np.round(np.bincount(bar_of, _times_sung(text, bar_of), count) / letters).astype(int)
    # Words that return once may be a repeated verse, unless they hold the title or none do more.
    is_chorus = np.full(count, np.sum(times == 3) < _SHORTEST_STRETCH)
    for found in re.finditer(re.escape(_letters(title)) or "$^", text):
        bar = bar_of[found.start()]
        is_chorus[max(bar - _AROUND_TITLE, 0) : bar + _AROUND_TITLE + 1] = True
    times[is_chorus & (times == 2)] = 3
    starts: list[tuple[int, int]] = []
    bar = 0
    for kind, run in groupby(times.tolist()):
        length = len(list(run))
        if not starts or (length >= _SHORTEST_STRETCH and kind != starts[-1][1]):
            starts.append((bar, kind))
        elif kind and not starts[-1][1] and times[bar : bar + 2 * _SHORTEST_STRETCH].mean() > 0.6:
            starts.append((bar, kind))  # the singer enters, in short lines
        bar += length
    names = [_NAMES[kind] for _, kind in starts]
    for index, ((_, before), (bar, kind), (end, after)) in enumerate(
        zip(starts, starts[1:], starts[2:], strict=False), 1
    ):
        if (before, kind, after) == (1, 2, 3) and end - bar <= _LONGEST_PRE_CHORUS:
            names[index] = "pre-chorus"
    names[-1] = names[-1] if starts[-1][1] else _AFTER_WORDS
    names[0] = names[0] if starts[0][1] else "intro"
    return inner_sections(piece, zip(piece.bar_starts[[b for b, _ in starts]], names, strict=True))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _times_sung(text: str, bar_of: Ints) -> Floats:
    """For each letter, up to 3."""
    places = defaultdict(list)
    for start in range(len(text) - _PASSAGE + 1):
        places[text[start : start + _PASSAGE]].append(start)
    bars, times = bar_of.tolist(), np.ones(len(text))
    for own in places.values():
        returns = sum(bars[b] - bars[a] >= _APART for a, b in pairwise(own))
        times[own] = min(1 + returns, 3)
    padded = np.pad(times, (_PASSAGE - 1, 0))
    return np.asarray(np.lib.stride_tricks.sliding_window_view(padded, _PASSAGE).max(axis=1))


def _paragraphs(data: bytes, sung: Floats) -> Floats:
    """The first syllable after each backslash or, where carriage returns part lines, line feed."""
    words = max(read_words(data), key=len)
    whole = "".join(text for _, text in words)
    sign = "\n" if whole.count("\r") > 1.5 * whole.count("\n") > whole.count("\\") else "\\"
    breaks = [
        quarter + (2 * EPSILON if _letters(text.partition(sign)[0]) else -EPSILON)
        for quarter, text in words
        if sign in text
    ]
    following = np.unique(np.searchsorted(sung, breaks))
    return np.asarray(sung[following[following < len(sung)]])
