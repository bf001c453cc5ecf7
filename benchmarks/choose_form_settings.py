"""Choose how sections get their letters, on a sample of SLMS's training files.

    python benchmarks/choose_form_settings.py slms-annotations.tar.gz lmd_full.tar.gz

The markers give the boundaries, so the choice depends on no model. A coordinate search raises the
mean pairwise F, in which each group counts the same. It starts from all views and no penalty.
It prints the values for `FormSettings` in src/symseg/sections/bars/form.py.
"""

import argparse
from collections import defaultdict
from functools import cache

import numpy as np

from symseg.corpora.corpus import Request, load_corpus
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.entry import Entry
from symseg.evaluation.form_scoring import form_scores
from symseg.sections.bars.form import FormSettings, deal_letters, section_likeness
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.sectioning import line_targets
from symseg.sections.bars.similarity import VIEWS, bar_vectors
from symseg.segmentation import Segmentation

NEUTRAL = FormSettings(VIEWS, bars_compared=8, length_penalty=0.0, same_above=0.5)
BARS_COMPARED = (2, 4, 8, 16, 32)
LENGTH_PENALTIES = (0.0, 0.25, 0.5, 0.75, 1.0)
THRESHOLDS = [step / 20 for step in range(1, 13)]
SMALLEST_GAIN = 0.1  # in F; less is noise
FILES_PER_GROUP = 200


class MarkedPiece:
    def __init__(self, entry):
        grid = bar_grid(entry.piece)
        self.vectors = bar_vectors(grid)
        self.lines = np.flatnonzero(line_targets(grid, entry.reference).is_boundary[1:]) + 1
        quarters = grid.starts[self.lines]
        self.f_score = cache(
            lambda letters: form_scores(entry, Segmentation(quarters, labels=letters))["letters"]
        )

    def f_scores(self, settings, thresholds):
        likeness = section_likeness(self.vectors, self.lines, settings)
        return [self.f_score(deal_letters(likeness, threshold)) for threshold in thresholds]


def sample(entries, split):
    """By group, the first files by md5 that name their sections and duplicate no test file."""
    tests = HeldOutTunes((entry.id, entry) for entry in entries if entry.split == "test")
    groups = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.id):
        is_wanted = entry.split == split and len(groups[entry.group]) < FILES_PER_GROUP
        if is_wanted and form_scores(entry, Segmentation(np.empty(0))) and not tests.match(entry):
            groups[entry.group].append(MarkedPiece(entry))
    return groups


def group_means(groups, settings, thresholds):
    return [
        np.mean([piece.f_scores(settings, thresholds) for piece in group], axis=0)
        for group in groups.values()
    ]


def choose(groups):
    @cache
    def at_best_threshold(settings):
        scores = np.mean(group_means(groups, settings, THRESHOLDS), axis=0)
        return scores.max(), settings._replace(same_above=THRESHOLDS[scores.argmax()])

    best = NEUTRAL
    while True:
        toggled = [tuple(v for v in VIEWS if (v in best.views) != (v == view)) for view in VIEWS]
        trials = [
            *(best._replace(views=views) for views in toggled if views),
            *(best._replace(bars_compared=bars) for bars in BARS_COMPARED),
            *(best._replace(length_penalty=penalty) for penalty in LENGTH_PENALTIES),
        ]
        trial = max(trials, key=lambda trial: at_best_threshold(trial)[0])
        if at_best_threshold(trial)[0] < at_best_threshold(best)[0] + SMALLEST_GAIN:
            return at_best_threshold(best)[1]
        best = trial


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slms_archive")
    parser.add_argument("lmd_full")
    args = parser.parse_args()
    request = Request("sections", {"slms": args.slms_archive, "lmd_full": args.lmd_full})
    entries = [item for item in load_corpus("slms").read(request) if isinstance(item, Entry)]
    chosen = choose(sample(entries, "train"))
    print(chosen)
    groups = sample(entries, "validation")
    for name, settings in (("these", chosen), ("the package's", FormSettings())):
        means = group_means(groups, settings, [settings.same_above])
        for (group, pieces), (mean,) in zip(groups.items(), means, strict=True):
            print(f"{name} settings: F {mean:.1f} on {len(pieces)} {group} validation files")


if __name__ == "__main__":
    main()
