"""A song's words beside its phrases: no phrase starts inside a word, and each has its text.

All this follows the method, which never sees a lyric.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.arrays import steps
from symseg.formats.lyrics import PUNCTUATION, Syllable, as_text
from symseg.piece import EPSILON, Floats, Ints
from symseg.prepare.melody.route import Route, notes_along
from symseg.prepare.melody.sung import TOLERANCE, is_near, lag, notes_of
from symseg.prepare.view import View
from symseg.segmentation import Segmentation

# Below these shares, a MIDI file's words aren't timed note by note, or are another track's.
_LEAST_ON_NOTES, _LEAST_NOTES_SUNG = 0.7, 0.4
_REST_IN_WORD = 8.0  # quarter notes; a longer one ends a word, whatever is written
_AGAINST_SPLITTING = 100.0  # puts a note inside a word below any other
_SHORTEST_PHRASE = 3  # notes, of one that a moved boundary makes


class _Limits(NamedTuple):
    """In quarter notes."""

    release: float  # a silence up to this long is no rest
    melisma: float  # more notes than this without a syllable are played, not sung


_WRITTEN, _PLAYED = _Limits(EPSILON, 24.0), _Limits(0.25, 6.0)


class SungText:
    """The syllables of a melody's singer, at the times at which their notes are struck."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._syllables: list[Syllable] = []
        self._words = np.empty((0, 2))  # spans in the file, in which no phrase may start
        if view.track is None or not (lyrics := view.lyrics()):
            return
        file = view.file
        notes = notes_along(View.whole(file), Route(view.track, view.turns))
        onset, end = file.onset[notes], (file.onset + file.duration)[notes]
        place = _timed if lyrics[0].track is None else _written
        self._syllables, is_sung = place(lyrics, onset, file.track[notes])
        if is_sung:
            is_held = _held_notes(self._syllables, onset, end, _PLAYED if view.played else _WRITTEN)
            edges = np.flatnonzero(np.diff(is_held, append=False)).reshape(-1, 2)
            self._words = onset[edges]

    @property
    def syllables(self) -> Sequence[Syllable]:
        return self._syllables

    def inside_word(self, quarters: Floats) -> NDArray[np.bool_]:
        """For times in the file."""
        return np.asarray(np.searchsorted(self._words.ravel(), quarters - EPSILON) % 2 == 1)

    def between_words(self, found: Segmentation) -> Segmentation:
        """Each boundary inside a word moves to its clearer edge, unless another stands near."""
        if not len(self._words):
            return found
        line, struck = self._view.piece, self._view.struck
        notes, is_inside = line.note_at(found.quarters), np.append(self.inside_word(struck), False)
        edges, clarity = np.flatnonzero(~is_inside), self.clarity
        kept = {note: index for index, note in enumerate(notes.tolist()) if not is_inside[note]}
        for index in np.flatnonzero(is_inside[notes]).tolist():
            after = edges.searchsorted(notes[index])
            edge = int(max(edges[max(after - 1, 0) : after + 1], key=clarity.__getitem__))
            near = range(edge - _SHORTEST_PHRASE + 1, edge + _SHORTEST_PHRASE)
            if not any(note in kept or note in (0, len(line)) for note in near):
                kept[edge] = index
        order = sorted(kept)
        sources = [kept[note] for note in order]
        confidence = None if found.confidence is None else found.confidence[sources]
        return found.moved(line.onset[order], confidence, [0, *(index + 1 for index in sources)])

    @cached_property
    def clarity(self) -> Floats:
        """How clearly a phrase may start at each note: after a long one, a rest or punctuation."""
        line, struck, times = self._view.piece, self._view.struck, _times(self._syllables)
        closes = np.array([s.text.endswith(PUNCTUATION) for s in self._syllables] + [False])
        pause = np.log(steps(np.append(-1.0, line.onset)) + 2 * line.rest_before)
        pause += 1.5 * closes[times.searchsorted(struck - EPSILON) - 1]
        return np.append(pause - _AGAINST_SPLITTING * self.inside_word(struck), np.inf)

    def texts(self, starts: Floats) -> list[str | None]:
        """The words of the phrases that start at these times in the file, verse after verse."""
        if not self._syllables:
            return [None] * len(starts)
        verses: list[dict[int, list[Syllable]]] = [defaultdict(list) for _ in starts]
        phrases = starts[1:].searchsorted(_times(self._syllables) + 2 * EPSILON)
        phrase = 0
        for own_phrase, syllable in zip(phrases.tolist(), self._syllables, strict=True):
            # Some MIDI files time a word letter by letter, up to the next one.
            phrase = own_phrase if syllable.starts_word or not self._view.played else phrase
            verses[phrase][syllable.verse].append(syllable)
        return [" / ".join(as_text(own[key]) for key in sorted(own)) or None for own in verses]


def _times(syllables: Sequence[Syllable]) -> Floats:
    return np.array([syllable.quarter for syllable in syllables])


def _timed(lyrics: Sequence[Syllable], onset: Floats, _: Ints) -> tuple[list[Syllable], bool]:
    """MIDI's syllables, and whether they are timed by these notes."""
    times = _times(lyrics)
    times += lag(onset, times)
    on_notes, sung = is_near(times, onset), is_near(onset, times)
    # Where the melody has no note for a word, the word stays with those around it.
    following = np.append(onset, np.inf)[notes_of(times, onset)]
    times = np.maximum.accumulate(np.where(following - times < 1 + TOLERANCE, following, times))
    placed = [
        syllable if time == syllable.quarter else Syllable(time, *syllable[1:])
        for syllable, time in zip(lyrics, times.tolist(), strict=True)
    ]
    if on_notes.mean() < _LEAST_ON_NOTES or sung.mean() < _LEAST_NOTES_SUNG:
        return placed, False
    # Words before the singer's first note are titles and credits.
    return placed[times.searchsorted(onset[0]) :], True


def _written(lyrics: Sequence[Syllable], onset: Floats, track: Ints) -> tuple[list[Syllable], bool]:
    """The syllables under these notes or, without any, those of the part that has most."""
    tracks = track[_sounding(_times(lyrics), onset)].tolist()
    if own := [s for s, at in zip(lyrics, tracks, strict=True) if s.track == at]:
        return own, True
    singer = Counter(syllable.track for syllable in lyrics).most_common(1)[0][0]
    borrowed = [syllable for syllable in lyrics if syllable.track == singer]
    times = np.unique(_times(borrowed))
    return borrowed, bool(min(is_near(times, onset).mean(), is_near(onset, times).mean()) > 0.8)


def _sounding(times: Floats, onset: Floats) -> Ints:
    """The last note that is struck at or before each time, or else the first."""
    return np.maximum(onset.searchsorted(times + EPSILON) - 1, 0)


def _held_notes(
    syllables: Sequence[Syllable], onset: Floats, end: Floats, limits: _Limits
) -> NDArray[np.bool_]:
    """Which notes go on with a word in any verse: its later syllables, and its melismas."""
    times = _times(syllables)
    notes = _sounding(times, onset)
    is_struck = np.abs(onset[notes] - times) < 2 * EPSILON
    rest = onset - np.append(-np.inf, end[:-1])
    is_held = np.zeros(len(onset), bool)
    long_rests = (rest > _REST_IN_WORD).cumsum().tolist()
    latest: dict[tuple[int | None, int], int] = {}
    for syllable, note in zip(syllables, notes.tolist(), strict=True):
        before = latest.get(line := (syllable.track, syllable.verse))
        if (
            before is not None
            and not syllable.starts_word
            and long_rests[before] == long_rests[note]
        ):
            is_held[before + 1 : note + 1] = True
        latest[line] = note
    has_syllable = np.bincount(notes[is_struck], minlength=len(onset)) > 0
    opens_run = has_syllable | (rest > limits.release)
    first, run = np.flatnonzero(opens_run), np.cumsum(opens_run) - 1
    last = np.append(first[1:], len(onset)) - 1
    is_melisma = has_syllable[first] & (onset[last] - onset[first] <= limits.melisma)
    return np.asarray(is_held | (is_melisma[run] & ~opens_run))
