"""Choose the settings of `unsupervised` on songs and solos, none of them Asian or for testing.

    python benchmarks/choose_phrase_settings.py results

`results` is the folder of a run that has built the shipped phrase models. A seeded search starts
from round numbers, and moves towards the best of many random trials. It prints the values for
`PhraseRuleSettings` in src/symseg/phrases/learned/teacher.py.
"""

import argparse
from pathlib import Path

import numpy as np

from symseg.corpora.prepared import as_seen
from symseg.corpora.training_set import training_set
from symseg.evaluation.metrics import paper, strict
from symseg.evaluation.phrase_counts import count_phrases
from symseg.phrases.learned.melody import hear
from symseg.phrases.learned.model import likely_starts
from symseg.phrases.learned.teacher import MelodyEvidence, PhraseRuleSettings, habits_of

# Each corpus's weight, its average, and one song in how many is used.
CORPORA = {
    "essen_kern": (0.75, paper, 1),
    "lakh_lines": (0.1, strict, 3),
    "weimar": (0.15, strict, 6),
}
START = PhraseRuleSettings(-0.5, 2.5, -2, 1.5, 1.5, -1, 1.5, 0.5, -3.5, 2.5, -3, 1, 2, 0.35)
SPREAD = np.array([0.4, 0.4, 0.4, 0.3, 0.2, 0.3, 0.3, 0.2, 0.4, 0.5, 0.3, 0.15, 0.1, 0.04])
ROUNDS, TRIALS, KEPT = 12, 20, 5


def validation_songs(results, corpus):
    entries = training_set(
        results / f"work/phrases/{corpus}/corpus.parquet",
        results / f"phrases/{corpus}/duplicates.csv",
    )
    # The validation solos are by too few players, so training solos join them.
    own = [e for e in entries if e.split == "validation" or corpus == "weimar"]
    own = [e for e in own if e.group != "chinese"]
    songs = [as_seen(e, "phrases") for e in own[:: CORPORA[corpus][2]] if "asia/" not in e.id]
    melodies = [hear(song.piece) for song in songs]
    return songs, list(map(MelodyEvidence, melodies)), habits_of(melodies)


def f_scores(validation, settings):
    """Averaged over nearby thresholds, which steadies the search."""
    scores = []
    for (_, average, _), (songs, evidence, habits) in zip(
        CORPORA.values(), validation, strict=True
    ):
        found = [song.weigh(settings, habits).starts for song in evidence]
        starts = [[likely_starts(s, settings.threshold + n) for s in found] for n in (-0.05, 0.05)]
        scores.append(np.mean([average(count_phrases(songs, each)).f_score for each in starts]))
    return np.array(scores)


def search(validation):
    weights = np.array([weight for weight, *_ in CORPORA.values()])
    generator, middle = np.random.default_rng(0), np.array(START)
    for step in np.linspace(1, 0.3, ROUNDS):
        trials = middle + step * SPREAD * generator.normal(size=(TRIALS, len(middle)))
        trials[:, START._fields.index("twin")].clip(0, out=trials[:, START._fields.index("twin")])
        scores = [weights @ f_scores(validation, PhraseRuleSettings(*trial)) for trial in trials]
        middle = trials[np.argsort(scores)[-KEPT:]].mean(axis=0)
    return PhraseRuleSettings(*middle.round(2).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    results = parser.parse_args().results
    validation = [validation_songs(results, corpus) for corpus in CORPORA]
    chosen = search(validation)
    print(chosen, dict(zip(CORPORA, f_scores(validation, chosen).round(1).tolist(), strict=True)))
    print(f"The package's settings are {'these' if chosen == PhraseRuleSettings() else 'others'}.")


if __name__ == "__main__":
    main()
