"""Phrases from a few rules of thumb, fitted to a corpus without reading any of its labels.

Every song's last note ends a phrase, and every song is a whole number of phrases. So a corpus
shows how long its closing notes are, and how much it favours even numbers of bars. Its usual
phrase length is then found by expectation-maximisation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symseg.core.decoding import Links, Marginals, marginals
from symseg.phrases.learned.melody import HeardMelody, at_whole
from symseg.phrases.learned.repeats import find_repeats
from symseg.phrases.learned.spans import LONGEST_PHRASE, find_spans
from symseg.piece import Floats

_ROUNDS = 8
_FITTED_SONGS = 400
_FIRST_GUESS = 8.0  # notes
_LENGTHS = np.arange(1, LONGEST_PHRASE + 1)


class PhraseRuleSettings(NamedTuple):
    """All that labels decide, chosen on validation by benchmarks/choose_phrase_settings.py.

    The first nine are log weights.
    """

    boundary: float = -0.7
    rest: float = 3.7
    long_note: float = 1.8
    downbeat: float = -1.1  # a note on the downbeat is long without ending anything
    repeat: float = 1.5
    even_bars: float = 0.6
    under_two_bars: float = -2.5
    odd_length: float = -3.4  # for each factor of e between a phrase's notes and the usual number
    twin: float = 0.8
    threshold: float = 0.3  # the probability above which a boundary is taught


class Style(NamedTuple):
    closing_gap: float  # the mean `log_gap` of last notes
    evenness: float  # the log odds that a song has an even number of bars
    phrase_notes: float = _FIRST_GUESS


class MelodyEvidence:
    """What the rules see in one melody."""

    def __init__(self, melody: HeardMelody) -> None:
        self.melody = melody
        self._spans = find_spans(melody)
        repeats = find_repeats(melody)
        returns = (repeats.opening + repeats.ending).mean(axis=0)
        self._repeat = repeats.starts + repeats.stops + returns

    def weigh(self, settings: PhraseRuleSettings, style: Style) -> Marginals:
        melody, bars = self.melody, self._spans.bars
        closing = (
            settings.boundary
            + settings.rest * (melody.rest > 0)
            + settings.long_note * (melody.log_gap - style.closing_gap)
            + settings.downbeat * at_whole(melody.bars[:-1])
        )
        boundary = np.roll(closing, 1) + settings.repeat * self._repeat
        even = np.maximum(1 - 2 * np.abs(np.abs(bars - 3) - 1), 0)  # near two bars or four
        scores = (
            boundary[:, None]
            + settings.even_bars * style.evenness * even
            + settings.under_two_bars * np.maximum(2 - bars, 0)
            + _length_prior(settings, style.phrase_notes)[: bars.shape[1]]
        )
        return marginals(scores, Links(self._spans.twin, np.full(len(melody), settings.twin)))


def teach(songs: Sequence[MelodyEvidence], settings: PhraseRuleSettings) -> list[Floats]:
    """For each note of each song, the probability that it starts a phrase."""
    if not songs:
        return []
    style = fit_style(songs, settings)
    return [song.weigh(settings, style).starts for song in songs]


def fit_style(songs: Sequence[MelodyEvidence], settings: PhraseRuleSettings) -> Style:
    melodies = [song.melody for song in songs]
    even = sum(melody.elapsed[-1] % 2 == 0 for melody in melodies)
    style = Style(
        closing_gap=float(np.mean([melody.log_gap[-1] for melody in melodies])),
        evenness=max(float(np.log((even + 1) / (len(songs) - even + 1))), 0.0),
    )
    candidates = np.geomspace(3, LONGEST_PHRASE, 200)
    priors = np.array([_length_prior(settings, notes) for notes in candidates])
    for _ in range(_ROUNDS):
        counts = np.zeros(LONGEST_PHRASE)
        for song in songs[:: 1 + len(songs) // _FITTED_SONGS]:
            expected = song.weigh(settings, style).segments.sum(axis=0)
            counts[: len(expected)] += expected
        style = style._replace(phrase_notes=float(candidates[np.argmax(priors @ counts)]))
    return style


def _length_prior(settings: PhraseRuleSettings, usual: float) -> Floats:
    scores = settings.odd_length * np.abs(np.log(_LENGTHS / usual))
    return np.asarray(scores - np.log(np.exp(scores).sum()))
