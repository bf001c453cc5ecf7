"""Fit how sections get their letters, on validation pieces, which the shipped networks never saw.

    python benchmarks/choose_form_settings.py results/work/sections

The folder has the stored corpora slms, lakh_sections and pop909. For every two sections that the
default method finds, the target is the chance that a moment of each has the same reference label.
It prints the two logistic models for src/symseg/sections/bars/form.py.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from symseg.corpora.prepared import as_seen
from symseg.corpora.section_names import read_labels
from symseg.corpora.store import read_corpus
from symseg.sections.bars.form import BarMusic, pair_cues, stacked
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.model_files import load_model
from symseg.sections.bars.naming import section_means
from symseg.sections.bars.network import build_scorer
from symseg.sections.bars.sectioning import choose_lines, scored
from symseg.sections.bars.similarity import bar_vectors
from symseg.sections.methods.supervised import SHIPPED

# The share of each kind of piece in the fit. POP909 has letters but no names.
SHARES = {"pop": 0.6, "tubb": 0.15, "pop909": 0.25}
MOST_PIECES = 80  # of each kind


def kinds_by_bar(entry, grid, is_pop909):
    """One column for each kind of section. POP909's x is a section like no other."""
    if is_pop909:
        kinds = [x if x not in "xX" else str(n) for n, x in enumerate(entry.reference_labels)]
    else:
        kinds = [label.kind or "" for label in read_labels(entry.reference_labels, True)]
    own = np.array(kinds)[np.searchsorted(entry.reference, grid.starts + grid.lengths / 2)]
    return (own[:, None] == np.setdiff1d(own, [""])).astype(float)


def pairs(entry, scorer, is_pop909):
    """The cues, the target and the weight of every two sections."""
    grid = bar_grid(entry.piece)
    vectors = bar_vectors(grid)
    scores = scored(grid, vectors, scorer)
    lines = choose_lines(scores.lines[:, int(is_pop909)])
    cues = stacked(pair_cues(BarMusic.of(grid, vectors), lines), section_means(scores.names, lines))
    bars = np.add.reduceat(kinds_by_bar(entry, grid, is_pop909), np.append(0, lines))
    weights = np.triu(np.outer(bars.sum(axis=1), bars.sum(axis=1)), 1)
    known = weights > 0
    return cues[known], (bars @ bars.T)[known] / weights[known], weights[known] / len(grid) ** 2


def fit(by_kind, columns):
    parts = [
        (cues[:, columns], targets, weights * SHARES[kind] / len(pieces))
        for kind, pieces in by_kind.items()
        for cues, targets, weights in pieces
    ]
    cues, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    weights *= 1000 / weights.sum()
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(
        np.vstack([cues, cues]),
        np.repeat([1, 0], len(cues)),
        np.append(weights * targets, weights * (1 - targets)),
    )
    return model.coef_[0].round(2).tolist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    scorer, by_kind = build_scorer(load_model(SHIPPED, "supervised")), defaultdict(list)
    for corpus in ("slms", "lakh_sections", "pop909"):
        for entry in read_corpus(folder / corpus / "corpus.parquet", ["validation"]):
            kind = next((name for name in (corpus, entry.group) if name in SHARES), "pop")
            if entry.reference is not None and len(by_kind[kind]) < MOST_PIECES:
                by_kind[kind].append(pairs(as_seen(entry, "sections"), scorer, kind == "pop909"))
    print({kind: len(pieces) for kind, pieces in by_kind.items()})
    print("_BY_NOTES:", fit(by_kind, slice(-1)))
    del by_kind["pop909"]
    print("_WITH_NAMES:", fit(by_kind, slice(None)))


if __name__ == "__main__":
    main()
