"""Phrases from a few rules of thumb, fitted to a corpus without reading any of its labels.

Every song is a whole number of phrases, so a corpus shows how much it favours even numbers of
bars. It also shows how common rests are, and so how little one means, and how many notes fill a
bar, and so how many a phrase is likely to have.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from symseg.core.decoding import Links, Marginals, marginals
from symseg.phrases.learned.melody import HeardMelody
from symseg.phrases.learned.note_cues import at_whole
from symseg.phrases.learned.repeats import CONTRASTS, RETURNS, find_repeats
from symseg.phrases.learned.spans import find_spans
from symseg.piece import EPSILON, Floats

_LONGEST_PHRASE = 48
_LENGTHS = np.arange(1, _LONGEST_PHRASE + 1)


class PhraseRuleSettings(NamedTuple):
    """All that labels decide, chosen on validation by benchmarks/choose_phrase_settings.py.

    All but the last two are log weights.
    """

    boundary: float = -0.97
    rest: float = 2.42
    common_rests: float = -2.5  # adds to that for each rest in ten notes of the corpus
    long_rest: float = 1.62
    long_note: float = 1.45
    downbeat: float = -0.7  # a note on the downbeat is long without ending anything
    repeat: float = 2.35
    even_bars: float = 0.56
    under_two_bars: float = -3.39
    uneven_corpus: float = 2.88  # adds to that where the songs favour no even number of bars
    odd_length: float = -2.64  # for each factor of e between a phrase's notes and the usual number
    twin: float = 0.92
    usual_bars: float = 2.09  # whose notes are that usual number
    threshold: float = 0.32  # the probability above which a boundary is taught


class Habits(NamedTuple):
    rests: float  # in ten notes
    evenness: float  # the log odds that a song has an even number of bars
    notes_in_bar: float


class MelodyEvidence:
    """What the rules see in one melody."""

    def __init__(self, melody: HeardMelody) -> None:
        self.melody = melody
        self._spans = find_spans(melody.elapsed, _LONGEST_PHRASE)
        repeats = find_repeats(melody.views).rows
        self._rest = np.log2(1 + np.minimum(melody.rest / melody.gap * 2**melody.log_gap, 15))
        self._repeat = repeats[RETURNS].sum(axis=0) / 3 + repeats[CONTRASTS].sum(axis=0)
        self._downbeat = np.array(list(map(at_whole, melody.bars[:-1])))

    def weigh(self, settings: PhraseRuleSettings, habits: Habits) -> Marginals:
        melody, bars = self.melody, self._spans.bars
        closing = (
            settings.boundary
            + (settings.rest + settings.common_rests * habits.rests) * (melody.rest > 0)
            + settings.long_rest * self._rest
            + settings.long_note * (melody.log_gap - 1)
            + settings.downbeat * self._downbeat
        )
        boundary = np.roll(closing, 1) + settings.repeat * self._repeat
        even = np.maximum(1 - 2 * np.abs(np.abs(bars - 3) - 1), 0)  # near two bars or four
        short = settings.under_two_bars + settings.uneven_corpus / (1 + 2 * habits.evenness)
        scores = (
            boundary[:, None]
            + settings.even_bars * habits.evenness * even
            + short * np.maximum(2 - bars, 0)
            + _length_prior(settings, settings.usual_bars * habits.notes_in_bar)[: bars.shape[1]]
        )
        return marginals(scores, Links(self._spans.twin, np.full(len(melody), settings.twin)))


def habits_of(melodies: Iterable[HeardMelody]) -> Habits:
    rests, is_even, sung = [], [], []
    for melody in melodies:
        rests.append(np.mean(melody.rest > 0))
        is_even.append(melody.elapsed[-1] % 2 == 0)
        sung.append(np.diff(melody.bars).clip(EPSILON, 1).mean())  # an interlude counts as one bar
    even = sum(is_even)
    return Habits(
        rests=float(10 * np.mean(rests)),
        evenness=max(float(np.log((even + 1) / (len(is_even) - even + 1))), 0.0),
        notes_in_bar=float(1 / np.median(sung)),
    )


def _length_prior(settings: PhraseRuleSettings, usual: float) -> Floats:
    scores = settings.odd_length * np.abs(np.log(_LENGTHS / usual))
    return np.asarray(scores - np.log(np.exp(scores).sum()))
