"""A karaoke file's melody and its phrases, from the times and line breaks of its words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symseg.corpora.anonymous import without_names
from symseg.corpora.entry import Entry, LeftOut
from symseg.formats.midi.lyrics import find_syllables
from symseg.formats.midi.reader import read_midi
from symseg.formats.midi.texts import TimedText, read_words
from symseg.piece import Floats, Ints, Piece
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.skyline import skyline
from symseg.prepare.melody.sung import is_near, notes_of

_LEAST_SYLLABLES_ON_NOTES = 0.9
_LEAST_NOTES_WITH_SYLLABLES = 0.65
_FEWEST_LINES = 4
# On average. Outside this range, the breaks part single words or whole stanzas.
_SYLLABLES_IN_A_LINE = (3, 24)


class Syllables(NamedTuple):
    quarters: Floats
    line_starts: Floats


def _timed(words: Sequence[TimedText]) -> Syllables:
    found = find_syllables(words)
    line_starts = [syllable.quarter for syllable in found if syllable.starts_line]
    return Syllables(np.unique([syllable.quarter for syllable in found]), np.unique(line_starts))


def karaoke_entry(name: str, data: bytes) -> Entry | LeftOut:
    """Lyric events are tried before text events."""
    found = [_timed(words) for words in read_words(data)]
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
    """The note of each line but the first."""
    notes = np.unique(notes_of(line_starts, onsets))
    return notes[(notes > 0) & (notes < len(onsets))]


def _share_near(times: Floats, others: Floats) -> float:
    return float(np.mean(is_near(times, others)))
