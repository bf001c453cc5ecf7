"""Fit and score the small model that finds a melody's hidden pickup.

Usage: python benchmarks/pickup.py essen-folksong-collection.tar.gz

It learns from the training split of Essen, less the duplicates of test pieces, and is scored on the
test split. It prints freshly fitted weights, and then the accuracy of the weights in the package.
"""

import argparse

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit, softmax

from symseg.corpora import essen
from symseg.corpora.duplicates import HeldOutTunes
from symseg.prepare.melody import pickup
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
    parser.add_argument("archive")
    args = parser.parse_args()
    cases = list(pickup_cases(args.archive))
    held_out = HeldOutTunes((entry.id, entry) for _, entry, _ in cases if entry.split == "test")
    train = [
        case for _, entry, case in cases if entry.split == "train" and not held_out.match(entry)
    ]
    print(f"weights from {len(train)} pieces:", fit(train).round(1).tolist())
    share = np.mean([right > 0 for _, right in train])
    print(f"log odds of a pickup: {logit(share):.1f}")
    for group in sorted({group for group, _, _ in cases}):
        tests = [case for name, entry, case in cases if (name, entry.split) == (group, "test")]
        hits = [pickup.best_option(cues) == right for cues, right in tests]
        chance = np.mean([1 / len(cues) for cues, _ in tests])
        print(f"{group}: {np.mean(hits):.1%} of {len(tests)} (chance {chance:.0%})")


if __name__ == "__main__":
    main()
