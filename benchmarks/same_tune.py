"""How far the phrases of a tune depend on its format, and on being played rather than written.

Usage: python benchmarks/same_tune.py essen-folksong-collection.tar.gz [--method NAME]

Takes the test split of Essen's kern edition, as far as a tune has one meter. Each row gives the
strict F between two results of the same method, and the share of tunes that are identical.
"""

import argparse
from dataclasses import replace

import numpy as np

from symseg.api.find import LevelFinder
from symseg.api.segmenters import ChosenMethod
from symseg.core.sources import Source
from symseg.corpora import essen
from symseg.evaluation.metrics import count_songs, strict
from symseg.formats.documents import Document
from symseg.formats.midi.writer import to_midi
from symseg.formats.musicxml.writer import to_musicxml
from symseg.prepare.music import from_document


def played(piece, generator):
    """Notes cut to 80-95%, and onsets moved by up to 0.03 of a quarter note."""
    onset = np.maximum(piece.onset + generator.uniform(-0.03, 0.03, len(piece)), 0)
    duration = piece.duration * generator.uniform(0.8, 0.95, len(piece))
    return replace(piece, onset=onset, duration=duration)


def forms(piece, generator):
    hidden = replace(piece, bar_starts=np.empty(0))  # one time signature, first note at 0
    return {
        "MusicXML": (".xml", to_musicxml(piece).encode()),
        "MIDI": (".mid", to_midi(piece)),
        "played MIDI": (".mid", to_midi(played(piece, generator))),
        "MIDI with its pickup hidden": (".mid", to_midi(hidden)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--method", default="supervised")
    args = parser.parse_args()
    segmenter = ChosenMethod("phrases", args.method)
    generator = np.random.default_rng(0)
    sources = {s.name: s for s in essen.kern_sources(args.archive) if s.group == essen.MAIN_GROUP}
    found = {}
    for entry in essen.read_sources("kern", sources.values())[0]:
        if entry.split != "test" or len(entry.piece.meters) != 1:
            continue
        files = {"kern": (".krn", sources[entry.id].text.encode())}
        for form, (suffix, data) in (files | forms(entry.piece, generator)).items():
            document = Document(Source(f"tune{suffix}", "", data))
            result = LevelFinder("phrases", segmenter)(from_document(document))
            found.setdefault(form, []).append(np.array([b.note for b in result.boundaries]))
    for form in list(found)[1:]:
        against = "MIDI" if form == "played MIDI" else "kern"
        counts = count_songs(found[form], found[against])
        same = np.mean(counts.min(axis=1) == counts.max(axis=1))
        f_score = strict(counts).f_score
        print(f"{form} against {against}: F {f_score:.1f}, {same:.1%} of {len(counts)} identical")


if __name__ == "__main__":
    main()
