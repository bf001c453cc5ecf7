"""Measure how many phrases lie across the start of a section, before and after they are fitted.

Usage: python benchmarks/nesting.py PATH... [--most N]

A PATH is music, or a `corpus.parquet` of phrases from the workflow. Of such a corpus the validation
split is used, and F is given too: strict, or within a quarter note for `classical`. `--most` takes
the first N pieces of each.
"""

import argparse
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from symseg.api.segmenters import ChosenMethod
from symseg.core.choices import DEFAULT_METHOD
from symseg.core.errors import SymsegError
from symseg.corpora.prepared import hearing_of
from symseg.corpora.store import read_corpus
from symseg.evaluation import metrics
from symseg.formats.documents import find_documents
from symseg.piece import EPSILON
from symseg.prepare.melody.style import Style
from symseg.prepare.music import from_document
from symseg.prepare.words import SungText
from symseg.results.nesting import CLOSE, UPBEAT, SectionLines

SECTIONS, PHRASES = (ChosenMethod(task, DEFAULT_METHOD) for task in ("sections", "phrases"))


def pieces_in(path):
    """The hearings for sections and for phrases, and the reference."""
    if path.endswith(".parquet"):
        for entry in read_corpus(path, ["validation"]):
            melody = hearing_of(entry, "phrases", textures=True)
            yield hearing_of(entry, "sections"), melody, entry.reference
        return
    for document in find_documents(path):
        with suppress(SymsegError):
            whole = from_document(document).for_task("sections")
            melody = whole.with_melody(Style.JUDGED)
            yield whole.hearing("sections"), melody.hearing("phrases"), None


def count(view, reference, tolerance, lines, found):
    phrase, before, after, _ = lines.reach(found)
    is_across = (before > EPSILON) & (after > -EPSILON)
    is_earlier = lines.sections_of(found)[phrase] <= np.arange(len(phrase))
    straddles = (before > UPBEAT) & (after >= CLOSE)
    kinds = {
        "straddle": straddles,
        "lead in": is_across & ~straddles & ~is_earlier,
        "close after the line": is_across & ~straddles & is_earlier,
    }
    counts = Counter({name: len(set(phrase[cases])) for name, cases in kinds.items()})
    counts.update(pieces=1, phrases=len(found.quarters) + 1)
    if reference is not None:
        quarters = view.to_file(found.quarters)
        hits, *sizes = metrics.count_songs([quarters], [reference], tolerance)[0]
        counts.update(hits=hits, compared=sum(sizes))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--most", type=int)
    args = parser.parse_args()
    for path in args.paths:
        totals = {name: Counter() for name in ("alone", "in sections", "in subsections")}
        for whole, melody, reference in islice(pieces_in(path), args.most):
            sections, view = whole.fold(SECTIONS([whole.heard.piece])[0]), melody.written
            text = SungText(view)
            found = text.between_words(melody.fold(PHRASES([melody.heard.piece])[0]))
            coarse, fine = (
                SectionLines(view, whole.written.to_file(level.quarters))
                for level in (sections, sections.finer)
            )
            counted = partial(count, view, reference, float(Path(path).parent.name == "classical"))
            totals["alone"].update(counted(coarse, found))
            totals["in sections"].update(counted(coarse, coarse.cut(found, text)))
            totals["in subsections"].update(counted(fine, fine.cut(found, text)))
        print(f"{path}: {totals['alone']['pieces']} pieces")
        for name, n in totals.items():
            kinds = ("straddle", "lead in", "close after the line")
            shares = ", ".join(f"{n[kind] / n['phrases']:.1%} {kind}" for kind in kinds)
            score = f"; F {200 * n['hits'] / n['compared']:.1f}" if n["compared"] else ""
            print(f"  {name}: of {n['phrases']} phrases, {shares}{score}")


if __name__ == "__main__":
    main()
