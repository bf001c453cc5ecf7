"""Choose the ten settings of `unsupervised` on validation songs, none of them Asian.

    python benchmarks/choose_phrase_settings.py essen-folksong-collection.tar.gz

The weights start at 0 and move to the lowest log loss. A coordinate search then raises F.
It prints the values for `PhraseRuleSettings` in src/symseg/phrases/learned/teacher.py.
"""

import argparse
from collections import defaultdict
from functools import cache

import numpy as np
from scipy.optimize import minimize

from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.essen import abc_sources, kern_sources, read_sources
from symseg.evaluation.metrics import paper
from symseg.evaluation.phrase_counts import count_phrases
from symseg.phrases.learned.melody import hear
from symseg.phrases.learned.model import likely_starts
from symseg.phrases.learned.shipping import distinct_songs, merge_editions
from symseg.phrases.learned.teacher import (
    MelodyEvidence,
    PhraseRuleSettings,
    Style,
    fit_style,
    teach,
)
from symseg.phrases.references import reference_notes

NEUTRAL = PhraseRuleSettings(*[0.0] * 9, threshold=0.5)
MOVES = (0.8, 0.4, 0.2, 0.1)
SMALLEST_GAIN = 0.05  # in F; less is noise


class Validation:
    """The validation songs that duplicate no test song, by tradition."""

    def __init__(self, entries):
        tests = HeldOutTunes((song.id, song) for song in entries if song.split == "test")
        traditions = defaultdict(list)
        for song in distinct_songs(entries, "validation"):
            if song.group != "chinese" and "asia/" not in song.id and not tests.match(song):
                traditions[song.group].append(song)
        self.songs = [song for group in traditions.values() for song in group]
        self.evidence = [
            [MelodyEvidence(hear(song.piece)) for song in group] for group in traditions.values()
        ]

    def f_score(self, settings, nudges=(0.0,)):
        found = [song for group in self.evidence for song in teach(group, settings)]
        starts = [[likely_starts(song, settings.threshold + n) for song in found] for n in nudges]
        return float(np.mean([paper(count_phrases(self.songs, each)).f_score for each in starts]))


def likeliest_weights(validation):
    """A smooth loss finds the region: F is flat around 0. Phrases keep the first guess's length."""
    cases = []
    for group in validation.evidence:
        style = Style(*fit_style(group, NEUTRAL)[:2])
        cases += [(song, style) for song in group]
    marks = np.concatenate(
        [np.isin(np.arange(1, len(s.piece)), reference_notes(s)) for s in validation.songs]
    )

    def loss(weights):
        settings = PhraseRuleSettings(*weights, NEUTRAL.threshold)
        found = np.concatenate([song.weigh(settings, style).starts[1:] for song, style in cases])
        return -np.log(np.where(marks, found, 1 - found) + 1e-6).sum() / len(cases)

    bounds = [(0 if name == "twin" else None, None) for name in NEUTRAL._fields[:-1]]
    weights = minimize(loss, NEUTRAL[:-1], bounds=bounds, tol=1e-5).x
    return PhraseRuleSettings(*weights.round(1).tolist(), NEUTRAL.threshold)


def climb(validation, best):
    @cache
    def score(settings):
        """Averaged over nearby thresholds, which steadies the search."""
        return validation.f_score(settings, (-0.05, 0, 0.05)) if settings.twin >= 0 else 0.0

    for move in MOVES:
        for name in reversed(best._fields):
            for change in np.array([move, -move]) / (4 if name == "threshold" else 1):
                while True:
                    trial = best._replace(**{name: round(float(getattr(best, name) + change), 3)})
                    if score(trial) < score(best) + SMALLEST_GAIN:
                        break
                    best = trial
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kern_archive")
    kern, _ = read_sources("kern", kern_sources(parser.parse_args().kern_archive))
    validation = Validation(merge_editions(kern, read_sources("abc", abc_sources())[0]))
    chosen = climb(validation, likeliest_weights(validation))
    print(f"{chosen}\nF {validation.f_score(chosen):.2f} on {len(validation.songs)} songs")
    print(f"The package's settings are {'these' if chosen == PhraseRuleSettings() else 'others'}.")


if __name__ == "__main__":
    main()
