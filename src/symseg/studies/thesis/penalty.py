"""How the penalty moves the result from fine to coarse, and which one validation prefers."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from symseg.corpora.entry import Entry
from symseg.evaluation.conventions import CONVENTIONS, Comparison
from symseg.evaluation.metrics import strict
from symseg.sections.thesis.change_points import SEARCHES, Search
from symseg.sections.thesis.detector import DEFAULT_PENALTIES, Detector
from symseg.sections.thesis.tokens import Tokens

PENALTIES = (2, 3, 4, 6, 8, 11, 16, 23, 32, 38, 45, 54, 64, 90, 128, 256)


def sweep_penalties(
    tokenized: Iterable[tuple[Entry, Tokens]], margin: float, cost: str, engine: str
) -> list[dict[str, Any]]:
    """A row for each search and penalty, over the validation pieces."""
    detectors = [Detector(search, p, cost, engine) for search in SEARCHES for p in PENALTIES]
    counts = np.zeros((len(detectors), 2, 3), np.int64)
    sections = np.zeros(len(detectors), np.int64)
    files = bars = 0
    for entry, tokens in tokenized:
        if entry.split != "validation" or entry.reference is None:
            continue
        files += 1
        bars += len(entry.piece.bar_starts)
        for row, detector in enumerate(detectors):
            answer = detector.segment(entry.piece, tokens)
            comparison = Comparison(entry.piece, answer, entry.levels[entry.level], margin=margin)
            counts[row] += [CONVENTIONS[name].counts(comparison) for name in ("exact", "one_bar")]
            sections[row] += len(answer.quarters) + 1
    return [
        {
            "method": detector.search,
            "penalty": detector.penalty,
            "split": "validation",
            "files": files,
            "sections_per_piece": found / max(files, 1),
            "bars_per_section": bars / max(found, 1),
            "f_exact": strict(count[:1]).f_score,
            "f_one_bar": strict(count[1:]).f_score,
        }
        for detector, count, found in zip(detectors, counts, sections.tolist(), strict=True)
    ]


def configured_detector(
    search: Search, settings: dict[str, Any], sweep: Iterable[str | Path]
) -> Detector:
    """The config's detector. A penalty of "validation" is the best in `sweep`, which holds one
    table or none. Where no table tells, it is the one that SLMS's validation files chose."""
    if settings["penalty"] != "validation":
        return Detector(search, **settings)
    penalty = DEFAULT_PENALTIES[search]
    for table in map(pd.read_csv, sweep):
        rows = table[(table["method"] == search) & (table["f_exact"] > 0)]
        if len(rows):
            penalty = float(rows["penalty"][rows["f_exact"].idxmax()])
    return Detector(search, penalty, settings["cost"], settings["engine"])
