"""Choose the ten settings of `unsupervised` on validation songs, none of them Asian.

    python benchmarks/choose_phrase_settings.py essen-folksong-collection.tar.gz

It prints the values for `PhraseRuleSettings` in src/symseg/phrases/learned/teacher.py.
"""

import argparse
from collections import defaultdict

import numpy as np

from symseg.evaluation.metrics import paper
from symseg.phrases.learned.melody import hear
from symseg.phrases.learned.model import likely_starts
from symseg.phrases.learned.shipping import distinct_songs, read_editions
from symseg.phrases.learned.teacher import MelodyEvidence, PhraseRuleSettings, teach
from symseg.phrases.references import count_phrases

MOVES = (0.4, 0.2, 0.1)
SMALLEST_GAIN = 0.05  # in F; less is noise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kern_archive")
    traditions = defaultdict(list)
    for song in distinct_songs(read_editions(parser.parse_args().kern_archive), "validation"):
        if song.group != "chinese" and not song.id.startswith("asia/"):
            traditions[song.group].append(song)
    songs = [song for group in traditions.values() for song in group]
    evidence = [
        [MelodyEvidence(hear(song.piece)) for song in group] for group in traditions.values()
    ]

    def f_score(settings: PhraseRuleSettings) -> float:
        """Averaged over nearby thresholds, which steadies the search."""
        found = [song for group in evidence for song in teach(group, settings)]
        scores = [
            paper(count_phrases(songs, [likely_starts(song, threshold) for song in found])).f_score
            for threshold in settings.threshold + np.array([-0.05, 0, 0.05])
        ]
        return float(np.mean(scores))

    best = PhraseRuleSettings()
    best_score = f_score(best)
    for move in MOVES:
        for name in PhraseRuleSettings._fields:
            for change in np.array([move, -move]) / (4 if name == "threshold" else 1):
                while True:
                    trial = best._replace(**{name: round(float(getattr(best, name) + change), 3)})
                    if (score := f_score(trial)) < best_score + SMALLEST_GAIN:
                        break
                    best, best_score = trial, score
        print(f"F {best_score:.2f} on {len(songs)} validation songs: {best}", flush=True)


if __name__ == "__main__":
    main()
