"""Fit the model of a short tune's strains, on the training split of music21's fiddle tunes.

    python benchmarks/choose_tune_settings.py nottingham.tar.gz

It prints the values for src/symseg/sections/bars/tunes.py, and how often the values that stand
there give a validation tune its whole form. The tunes are played out, and show no repeat sign.
Nottingham only says which of them share their melody with one of its test tunes.
"""

import argparse

import numpy as np
from scipy.optimize import minimize

from symseg.core.decoding import marginals
from symseg.corpora.corpus import Request, load_corpus
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.entry import Entry
from symseg.methods import build_segmenter
from symseg.sections.bars.form import deal_letters
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.sectioning import whole_bars
from symseg.sections.bars.tunes import as_tune, strain_cues

DECAY = 1.0
NEARLY = 0.01
THRESHOLDS = [step / 20 for step in range(8, 20)]


def lessons(entries):
    """Each tune with the bars of its grid at which strains start, and their names."""
    for entry in entries:
        grid = bar_grid(entry.piece)
        if tune := as_tune(grid, whole_bars(entry.piece, grid)):
            lines = np.searchsorted(grid.starts, entry.reference - 1e-6)
            if lines[-1] < len(grid):
                yield tune, lines, entry.reference_labels


def fit_weights(tunes):
    cues, wanted = [], 0
    for tune, lines, _ in tunes:
        own, starts = strain_cues(tune), np.append(0, np.searchsorted(tune.bars, lines))
        lengths = np.diff(starts, append=len(own))
        if lengths.max() <= own.shape[1]:
            cues.append(own.astype(np.float32))
            wanted += own[starts, lengths - 1].sum(axis=0)

    def loss(weights):
        total, gradient = DECAY * weights @ weights / 2 - wanted @ weights, DECAY * weights - wanted
        for own in cues:
            paths = marginals(own @ weights)
            total += paths.log_total
            gradient += np.tensordot(paths.segments, own)
        return total, gradient

    return minimize(loss, np.zeros(len(wanted)), jac=True, method="L-BFGS-B", tol=1e-6).x


def choose_threshold(tunes):
    """The lowest that nearly equals the best, since players vary repeats and these tunes don't."""
    compared = [(tune.likeness(lines), names) for tune, lines, names in tunes]
    right = {t: np.mean([deal_letters(m, t) == names for m, names in compared]) for t in THRESHOLDS}
    return min(t for t in THRESHOLDS if right[t] > max(right.values()) - NEARLY)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nottingham_archive")
    archives = {"nottingham": parser.parse_args().nottingham_archive}
    request = Request("sections", archives, {"size": None, "meters": None})
    entries, others = (
        [entry for entry in load_corpus(name).read(request) if isinstance(entry, Entry)]
        for name in ("demo", "nottingham")
    )
    tests = HeldOutTunes((entry.id, entry) for entry in entries + others if entry.split == "test")
    entries = [entry for entry in entries if not tests.match(entry)]
    tunes = list(lessons(entry for entry in entries if entry.split == "train"))
    print(f"{len(tunes)} training tunes")
    print("_WEIGHTS:", fit_weights(tunes).round(2).tolist())
    print("_SAME_ABOVE:", choose_threshold(tunes))
    held_out = [entry for entry in entries if entry.split == "validation"]
    answers = build_segmenter("sections", "supervised")([entry.piece for entry in held_out])
    right = [a.labels == e.reference_labels for a, e in zip(answers, held_out, strict=True)]
    print(f"the whole form, in {len(right)} validation tunes: {np.mean(right):.1%}")


if __name__ == "__main__":
    main()
