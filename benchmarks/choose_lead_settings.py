"""Fit which part the section networks take for the singer, on songs whose melody is known.

    python benchmarks/choose_lead_settings.py results

The folder has the workflow's corpora lakh_lines, for phrases, and pop909, for sections, with their
tables of duplicates. It prints the weights for src/symseg/sections/bars/lead.py, and how often they
choose rightly on validation.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from symseg.corpora.store import read_corpus
from symseg.corpora.training_set import without_duplicates
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.lead import trait_terms
from symseg.sections.bars.parts import describe_parts

MOST_SONGS = {"phrases/lakh_lines": 1200, "sections/pop909": 200}


def cases(folder, corpus, split):
    """For each song, its parts' terms and the index of the part that has most of the melody."""
    entries = read_corpus(folder / "work" / corpus / "corpus.parquet", [split])
    entries = without_duplicates(entries, folder / corpus / "duplicates.csv")
    for entry in islice(entries, MOST_SONGS[corpus]):
        grid = bar_grid(entry.piece)
        traits = describe_parts(grid.pitched).traits
        sung = grid.track[entry.piece.track == entry.melody_track]
        notes = (sung[:, None] == np.unique(grid.pitched.track)[: len(traits)]).sum(axis=0)
        if notes.any():
            yield trait_terms(traits), notes.argmax()


def fit(songs):
    def loss_and_gradient(weights):
        loss, gradient = weights @ weights, 2 * weights
        for terms, melody in songs:
            chances = softmax(terms @ weights)
            loss -= np.log(chances[melody])
            gradient += chances @ terms - terms[melody]
        return loss, gradient

    start = np.zeros(songs[0][0].shape[1])
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x.round(2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    weights = fit([song for corpus in MOST_SONGS for song in cases(folder, corpus, "train")])
    print("_APPEAL:", weights.reshape(4, -1).tolist())
    for corpus in MOST_SONGS:
        songs = cases(folder, corpus, "validation")
        right = [(terms @ weights).argmax() == melody for terms, melody in songs]
        print(f"{corpus}: right in {np.mean(right):.0%} of {len(right)} validation songs")


if __name__ == "__main__":
    main()
