"""A karaoke file's melody and its phrases, from the times and line breaks of its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symseg.corpora.anonymous import without_names
from symseg.corpora.entry import Entry, LeftOut
from symseg.formats.midi.reader import read_midi
from symseg.formats.midi.texts import TimedText, read_words
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.skyline import skyline

_TOLERANCE = 1 / 8 + EPSILON  # quarter notes between a syllable and its note
_LEAST_SYLLABLES_ON_NOTES = 0.9
_LEAST_NOTES_WITH_SYLLABLES = 0.65
_FEWEST_LINES = 4
# On average. Outside this range, the breaks part single words or whole stanzas.
_SYLLABLES_IN_A_LINE = (3, 24)
_BREAK = re.compile(r"[\r\n/\\]")
_LETTER = re.compile(r"[^\W_]")
_NOT_SUNG = ("@", "%")  # a .kar file's headers, and chord symbols


class Syllables(NamedTuple):
    quarters: Floats
    line_starts: Floats


def find_syllables(words: Sequence[TimedText]) -> Syllables:
    """A break may open a line's first syllable, close the one before it, or stand between them."""
    quarters, line_starts, after_break = [], [], True
    for quarter, text in words:
        if text.startswith(_NOT_SUNG):
            continue
        letter = _LETTER.search(text)
        start = letter.start() if letter else len(text)
        after_break |= bool(_BREAK.search(text, 0, start))
        if letter:
            quarters.append(quarter)
            if after_break:
                line_starts.append(quarter)
            after_break = bool(_BREAK.search(text, start))
    return Syllables(np.unique(quarters), np.unique(line_starts))


def karaoke_entry(name: str, data: bytes) -> Entry | LeftOut:
    """Lyric events are tried before text events."""
    found = [find_syllables(words) for words in read_words(data)]
    if not (lined := [words for words in found if _has_lines(words)]):
        syllables, lines = map(len, max(found, key=lambda words: len(words.quarters)))
        return LeftOut(name, "no lyric lines", f"{syllables} syllables in {lines} lines")
    piece = read_midi(data)
    for words in lined:
        if (track := _sung_track(piece, words.quarters)) is not None:
            onsets = piece.onset[skyline(piece, track)]
            reference = onsets[_first_notes(onsets, words.line_starts)]
            return Entry(name, without_names(piece), reference, played=True, melody_track=track)
    return LeftOut(name, "no sung track", "no track's notes start with the syllables")


def _has_lines(words: Syllables) -> bool:
    fewest, most = _SYLLABLES_IN_A_LINE
    lines = len(words.line_starts)
    return lines >= _FEWEST_LINES and fewest <= len(words.quarters) / lines <= most


def _sung_track(piece: Piece, syllables: Floats) -> int | None:
    """The track whose top line fits the syllables best, if it fits well enough."""
    fits = {}
    for track in pitched_tracks(piece):
        # The top line is slow to find, and fits no better than the whole track.
        if _share_near(syllables, piece.onset[piece.track == track]) < _LEAST_SYLLABLES_ON_NOTES:
            continue
        onsets = piece.onset[skyline(piece, track)]
        on_notes, with_syllables = _share_near(syllables, onsets), _share_near(onsets, syllables)
        if on_notes >= _LEAST_SYLLABLES_ON_NOTES and with_syllables >= _LEAST_NOTES_WITH_SYLLABLES:
            fits[track] = on_notes + with_syllables
    return max(fits, key=fits.__getitem__, default=None)


def _first_notes(onsets: Floats, line_starts: Floats) -> Ints:
    """Each later line's note: the one at its first syllable or, without one, the next."""
    notes = _nearest(line_starts, onsets)
    is_near = np.abs(onsets[notes] - line_starts) <= _TOLERANCE
    notes = np.unique(np.where(is_near, notes, np.searchsorted(onsets, line_starts)))
    return notes[(notes > 0) & (notes < len(onsets))]


def _nearest(times: Floats, others: Floats) -> Ints:
    return np.searchsorted((others[:-1] + others[1:]) / 2, times)


def _share_near(times: Floats, others: Floats) -> float:
    return float(np.mean(np.abs(others[_nearest(times, others)] - times) <= _TOLERANCE))
