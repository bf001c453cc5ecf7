"""How far the default method's names for sections can be trusted, on validation pieces.

    python benchmarks/section_names.py results/work

It prints how often names of each confidence are right in pop songs, what the references call our
pre-choruses, and how many pieces of other music get a song's or a sonata's names.
"""

import argparse
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from symseg.corpora.prepared import as_seen
from symseg.corpora.section_names import CLASSICAL_NAMES, SONG_NAMES, read_labels
from symseg.corpora.store import read_corpus
from symseg.methods import build_segmenter

MOST_PIECES = 95  # of each corpus that has no songs' names


def validation(folder, task, corpus):
    return read_corpus(folder / task / corpus / "corpus.parquet", ["validation"])


def pop_sections(folder, segment):
    """Each section's name and confidence, and the reference's name at its middle."""
    for corpus in ("slms", "lakh_sections", "cocopops"):
        for entry in validation(folder, "sections", corpus):
            if entry.group == "tubb" or entry.reference is None:
                continue
            piece = as_seen(entry, "sections").piece
            (found,), labels = segment([piece]), read_labels(entry.reference_labels, True)
            edges = np.array([0, *found.quarters, piece.end])
            holders = np.searchsorted(entry.reference, (edges[:-1] + edges[1:]) / 2)
            if found.names:
                wanted = [labels[holder].name for holder in holders]
                yield from zip(found.names, found.name_confidence, wanted, strict=True)


def family(found):
    names = set(found.names or ())
    return "song" if names & {*SONG_NAMES} else "sonata" if names & {*CLASSICAL_NAMES} else "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, segment = parser.parse_args().folder, build_segmenter("sections", "supervised")
    sections = list(pop_sections(folder, segment))
    print(len(sections), "sections:", dict(Counter(name for name, *_ in sections)))
    by_band = defaultdict(list)
    for name, confidence, wanted in sections:
        if name and wanted:
            by_band[0.5 if confidence < 0.6 else 0.7 if confidence < 0.8 else 0.9] += [
                name == wanted
            ]
    for band, rights in sorted(by_band.items()):
        print(f"confidence near {band}: {np.mean(rights):.0%} of {len(rights)} are right")
    print("pre-choruses:", dict(Counter(x for name, _, x in sections if name == "pre-chorus")))
    families = defaultdict(Counter)
    for corpus in ("classical", "weimar", "essen_kern"):
        for entry in islice(validation(folder, "phrases", corpus), MOST_PIECES):
            kind = entry.id.partition("/")[0] if corpus == "classical" else corpus
            families[kind][family(segment([entry.piece])[0])] += 1
    for kind, counts in families.items():
        print(kind, dict(counts))


if __name__ == "__main__":
    main()
