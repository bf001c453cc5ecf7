"""Phrases from a few rules of thumb, fitted to a corpus without reading any of its labels.

Every song is a whole number of phrases, so a corpus shows how much it favours even numbers of
bars. It also shows how common rests are, and so how little one means. Its usual phrase length is
then found by expectation-maximisation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symseg.core.decoding import Links, Marginals, marginals
from symseg.phrases.learned.melody import HeardMelody, at_whole, views_of
from symseg.phrases.learned.repeats import find_repeats
from symseg.phrases.learned.spans import find_spans
from symseg.piece import Floats

_LONGEST_PHRASE = 48
_ROUNDS = 2  # more would drift towards short phrases in music that has no usual length
_FITTED_NOTES = 8000
_FIRST_GUESS = 8.0  # notes
_LENGTHS = np.arange(1, _LONGEST_PHRASE + 1)


class PhraseRuleSettings(NamedTuple):
    """All that labels decide, chosen on validation by benchmarks/choose_phrase_settings.py.

    All but the last are log weights.
    """

    boundary: float = -0.33
    rest: float = 2.52
    common_rests: float = -2.12  # adds to that for each rest in ten notes of the corpus
    long_rest: float = 1.44
    long_note: float = 1.56
    downbeat: float = -0.77  # a note on the downbeat is long without ending anything
    repeat: float = 1.58
    even_bars: float = 0.59
    under_two_bars: float = -3.46
    uneven_corpus: float = 2.66  # adds to that where the songs favour no even number of bars
    odd_length: float = -3.0  # for each factor of e between a phrase's notes and the usual number
    twin: float = 0.79
    threshold: float = 0.35  # the probability above which a boundary is taught


class Habits(NamedTuple):
    rests: float  # in ten notes
    evenness: float  # the log odds that a song has an even number of bars
    phrase_notes: float = _FIRST_GUESS


class MelodyEvidence:
    """What the rules see in one melody."""

    def __init__(self, melody: HeardMelody) -> None:
        self.melody = melody
        self._spans = find_spans(melody.elapsed, _LONGEST_PHRASE)
        repeats = find_repeats(views_of(melody))
        returns = (repeats.opening + repeats.ending).mean(axis=0)
        self._rest = np.log2(1 + np.minimum(melody.rest / melody.gap * 2**melody.log_gap, 15))
        self._repeat = repeats.starts + repeats.stops + returns

    def weigh(self, settings: PhraseRuleSettings, style: Habits) -> Marginals:
        melody, bars = self.melody, self._spans.bars
        closing = (
            settings.boundary
            + (settings.rest + settings.common_rests * style.rests) * (melody.rest > 0)
            + settings.long_rest * self._rest
            + settings.long_note * (melody.log_gap - 1)
            + settings.downbeat * at_whole(melody.bars[:-1])
        )
        boundary = np.roll(closing, 1) + settings.repeat * self._repeat
        even = np.maximum(1 - 2 * np.abs(np.abs(bars - 3) - 1), 0)  # near two bars or four
        short = settings.under_two_bars + settings.uneven_corpus / (1 + 2 * style.evenness)
        scores = (
            boundary[:, None]
            + settings.even_bars * style.evenness * even
            + short * np.maximum(2 - bars, 0)
            + _length_prior(settings, style.phrase_notes)[: bars.shape[1]]
        )
        return marginals(scores, Links(self._spans.twin, np.full(len(melody), settings.twin)))


def teach(songs: Sequence[MelodyEvidence], settings: PhraseRuleSettings) -> list[Floats]:
    """For each note of each song, the probability that it starts a phrase."""
    if not songs:
        return []
    style = fit_style(songs, settings)
    return [song.weigh(settings, style).starts for song in songs]


def fit_style(songs: Sequence[MelodyEvidence], settings: PhraseRuleSettings) -> Habits:
    melodies = [song.melody for song in songs]
    even = sum(melody.elapsed[-1] % 2 == 0 for melody in melodies)
    style = Habits(
        rests=float(10 * np.mean([np.mean(melody.rest > 0) for melody in melodies])),
        evenness=max(float(np.log((even + 1) / (len(songs) - even + 1))), 0.0),
    )
    candidates = np.geomspace(3, _LONGEST_PHRASE, 200)
    priors = np.array([_length_prior(settings, notes) for notes in candidates])
    for _ in range(_ROUNDS):
        counts = np.zeros(_LONGEST_PHRASE)
        for song in songs[:: 1 + sum(map(len, melodies)) // _FITTED_NOTES]:
            expected = song.weigh(settings, style).segments.sum(axis=0)
            counts[: len(expected)] += expected
        style = style._replace(phrase_notes=float(candidates[np.argmax(priors @ counts)]))
    return style


def _length_prior(settings: PhraseRuleSettings, usual: float) -> Floats:
    scores = settings.odd_length * np.abs(np.log(_LENGTHS / usual))
    return np.asarray(scores - np.log(np.exp(scores).sum()))
