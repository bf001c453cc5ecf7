"""Fit and score the two small models that prepare a melody: its track, and its hidden pickup.

Usage: python benchmarks/melody.py track clean_midi.tar.gz
       python benchmarks/melody.py pickup essen-folksong-collection.tar.gz

`track` learns from MIDI files in which exactly one track is named as the melody, and from the
sopranos of music21's Bach chorales; the names are hidden from it. Half of the files are held out.
`pickup` learns from the training split of Essen, and is scored on the test split.
Neither learns from a duplicate of a test piece. Each prints freshly fitted weights, and then the
accuracy of the weights in the package.
"""

import argparse
import zlib

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit, softmax

from symseg.core.errors import SymsegError
from symseg.corpora import essen
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.entry import Entry
from symseg.formats.documents import find_documents, read_document
from symseg.prepare.melody import choice, pickup
from symseg.prepare.melody.extract import extract_melody
from symseg.prepare.view import View


def fit(cases):
    """A conditional logit; each case is a row of cues for each option, and the right option."""

    def loss(weights):
        value, gradient = 0.05 * weights @ weights, 0.1 * weights
        for cues, right in cases:
            chances = softmax(cues @ weights)
            value -= np.log(chances[right] + 1e-300)
            gradient += chances @ cues - cues[right]
        return value, gradient

    return minimize(loss, np.zeros(cases[0][0].shape[1]), jac=True).x


def track_cases(archive):
    chorales = sorted((essen.abc_folder().parent / "bach").glob("*.mxl"))[::4]
    for document in find_documents([archive, *chorales]):
        try:
            piece = read_document(document).piece
        except SymsegError:
            continue
        tracks = choice.pitched_tracks(piece)
        named = [index for index, track in enumerate(tracks) if choice.is_named(piece, track)]
        if len(named) == 1 and len(tracks) > 1:
            # An artist's songs share a folder, and stay on one side.
            family = document.name.split("/")[-2 if document.format == "midi" else -1]
            split = "test" if zlib.crc32(family.encode()) % 2 else "train"
            entry = Entry(document.name, piece, split=split, melody_track=named[0])
            yield document.format, entry, (choice.track_cues(piece, tracks), named[0])


def pickup_cases(archive):
    for entry in essen.read_sources("kern", essen.kern_sources(archive))[0]:
        piece = extract_melody(View.whole(entry.piece)).piece
        if len(piece.meters) == 1 and len(piece.bar_starts) > 4 and entry.group == "essen":
            options, cues = pickup.pickup_cues(
                piece.onset, piece.duration, piece.pitch, piece.meters[0]
            )
            if piece.pickup in options:
                group = "with a pickup" if piece.pickup else "without"
                yield group, entry, (cues, options.tolist().index(piece.pickup))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["track", "pickup"])
    parser.add_argument("archive")
    args = parser.parse_args()
    find, module = (track_cases, choice) if args.model == "track" else (pickup_cases, pickup)
    cases = list(find(args.archive))
    held_out = HeldOutTunes((entry.id, entry) for _, entry, _ in cases if entry.split == "test")
    train = [
        case for _, entry, case in cases if entry.split == "train" and not held_out.match(entry)
    ]
    print(f"weights from {len(train)} pieces:", fit(train).round(1).tolist())
    if module is pickup:
        share = np.mean([right > 0 for _, right in train])
        print(f"log odds of a pickup: {logit(share):.1f}")
    for group in sorted({group for group, _, _ in cases}):
        tests = [case for name, entry, case in cases if (name, entry.split) == (group, "test")]
        hits = [module.best_option(cues) == right for cues, right in tests]
        chance = np.mean([1 / len(cues) for cues, _ in tests])
        print(f"{group}: {np.mean(hits):.1%} of {len(tests)} (chance {chance:.0%})")


if __name__ == "__main__":
    main()
