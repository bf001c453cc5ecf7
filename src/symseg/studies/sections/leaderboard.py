"""Tables of scores under the SLMS protocol, beside the published figures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from symseg.corpora.entry import Entry
from symseg.evaluation.bar_scoring import TOLERANCES, count_bars
from symseg.evaluation.metrics import bootstrap_f, strict
from symseg.evaluation.predictions import Predictions
from symseg.piece import Ints

Row = dict[str, Any]
EVERY_GROUP = "all"

_THESIS = "quoted from the thesis: its own unpublished labels and tolerance"
THESIS_TABLE = [
    {"method": method, "source": _THESIS, "precision": precision, "recall": recall, "f": f}
    for method, precision, recall, f in (
        ("pelt", 39.63, 42.33, 40.95),
        ("binseg", 38.01, 17.22, 23.7),
    )
]
_SLMS_PAPER = "quoted from Eldeeb and Malandro 2025: the whole SLMS test split"
PUBLISHED_ON_SLMS = [
    {"method": method, "labels": labels, "source": _SLMS_PAPER, "group": group, "split": "test"}
    | {"files": files, "f_exact": f}
    for method, labels, scores in (
        ("CBM on rendered audio", "none", (37.2, 54.4)),
        ("ensemble of four CNNs", "training", (85.6, 71.6)),
    )
    for group, files, f in zip(("tubb", "non_tubb"), (236, 193), scores, strict=True)
]


class Tally:
    """Each piece's counts under each set of predictions that covers it."""

    def __init__(
        self, entries: Iterable[Entry], runs: Mapping[str, Predictions], margin: float
    ) -> None:
        self._counts: dict[tuple[str, str, str], dict[str, Ints]] = defaultdict(dict)
        groups = set()
        for entry in entries:
            if entry.reference is None:
                continue
            groups.add(entry.group)
            for run, predictions in runs.items():
                if found := predictions.get(entry.id):
                    counts = count_bars(entry.piece, found.quarters, entry.reference, margin)
                    for group in (entry.group, EVERY_GROUP):
                        for split in (entry.split, "all"):
                            self._counts[run, group, split][entry.id] = counts
        self.groups = sorted(groups, reverse=True)

    def counts(self, run: str, group: str, split: str) -> Ints:
        """Shaped (pieces, tolerances, 3), in an order that doesn't depend on the shards."""
        by_id = self._counts[run, group, split]
        return np.array([by_id[name] for name in sorted(by_id)]).reshape(-1, len(TOLERANCES), 3)

    def row(self, run: str, group: str, split: str) -> Row:
        counts = self.counts(run, group, split)
        row: Row = {"group": group, "split": split, "files": len(counts)}
        for column, name in enumerate(TOLERANCES):
            scores = strict(counts[:, column])
            low, high = bootstrap_f(counts[:, column], strict)
            row |= {f"f_{name}": scores.f_score, f"f_{name}_low": low, f"f_{name}_high": high}
            row |= {f"precision_{name}": scores.precision, f"recall_{name}": scores.recall}
        return row


def leaderboard_rows(tally: Tally, label_use: Mapping[str, str]) -> Iterator[Row]:
    """Test scores. A method that trains on no label is also scored over all files of a group."""
    for method, labels in label_use.items():
        for split in ("test",) if labels == "training" else ("test", "all"):
            for group in tally.groups:
                head = {"method": method, "labels": labels, "source": "measured"}
                yield head | tally.row(method, group, split)


def thesis_rows(tally: Tally, penalties: Mapping[str, float | None]) -> Iterator[Row]:
    """Table 7.1, on the test split."""
    groups = [EVERY_GROUP, *tally.groups] if len(tally.groups) > 1 else tally.groups
    for method, penalty in penalties.items():
        for group in groups:
            counts = tally.counts(method, group, "test")
            for column, tolerance in enumerate(TOLERANCES):
                precision, recall, f, _ = strict(counts[:, column])
                yield {
                    "method": method,
                    "source": "measured",
                    "penalty": penalty,
                    "group": group,
                    "split": "test",
                    "files": len(counts),
                    "tolerance": tolerance,
                    "precision": precision,
                    "recall": recall,
                    "f": f,
                }
