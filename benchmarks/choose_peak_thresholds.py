"""Choose the thresholds of `lbdm` and `ioi` on the validation split of Essen's kern edition.

    python benchmarks/choose_peak_thresholds.py essen-folksong-collection.tar.gz

It prints each method's THRESHOLD, and the F that it gives on the test split.
"""

import argparse

from symseg.corpora import essen
from symseg.corpora.duplicates import HeldOutTunes
from symseg.evaluation.metrics import paper, strict
from symseg.evaluation.phrase_counts import count_phrases
from symseg.phrases.references import in_split
from symseg.studies.paper.baselines import predict_baselines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kern_archive")
    sources = essen.kern_sources(parser.parse_args().kern_archive)
    songs, _ = essen.read_sources("kern", (s for s in sources if s.group == essen.MAIN_GROUP))
    test = in_split(songs, "test")
    tests = HeldOutTunes((song.id, song) for song in test)
    songs = [song for song in songs if song.split == "test" or not tests.match(song)]
    for name, found in predict_baselines(songs).items():
        if found.settings:
            counts = count_phrases(test, (found.notes[song.id] for song in test))
            print(
                f"{name}: threshold {found.settings['all']['threshold']}; on {len(test)} test songs"
                f" paper F {paper(counts).f_score:.1f}, strict F {strict(counts).f_score:.1f}"
            )


if __name__ == "__main__":
    main()
