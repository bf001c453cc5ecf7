"""The shipped phrase models on the test split of each tradition, as a Markdown table.

python benchmarks/shipped_phrases.py essen-folksong-collection.tar.gz
"""

import argparse

from symseg.corpora.essen import abc_sources, kern_sources, read_sources
from symseg.evaluation.metrics import paper, strict
from symseg.methods import build_segmenter
from symseg.studies.phrases.scoring import count_with

METHODS = ("supervised", "unsupervised")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kern_archive")
    editions = {"kern": kern_sources(parser.parse_args().kern_archive), "abc": abc_sources()}
    print("| Tradition | Edition | Songs | `supervised` | `unsupervised` |\n|---|---|---|---|---|")
    reported = set()
    for edition, sources in editions.items():
        new = (source for source in sources if source.group not in reported)
        test = [song for song in read_sources(edition, new)[0] if song.split == "test"]
        for group in sorted({song.group for song in test}):
            reported.add(group)
            songs = [song for song in test if song.group == group]
            counts = [count_with(build_segmenter("phrases", name), songs) for name in METHODS]
            scores = [f"{paper(one).f_score:.1f} / {strict(one).f_score:.1f}" for one in counts]
            print(f"| {group.title()} | {edition} | {len(songs)} | {' | '.join(scores)} |")


if __name__ == "__main__":
    main()
