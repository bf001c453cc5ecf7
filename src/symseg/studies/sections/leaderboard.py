"""Tables of scores under the SLMS protocol, beside the published figures."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from symseg.corpora.corpus import Protocol, load_corpus
from symseg.corpora.entry import Entry
from symseg.evaluation.tally import ALL, Tally
from symseg.segmentation import Segmentation

Row = dict[str, Any]

_THESIS = "quoted from the thesis: its own unpublished labels and tolerance"
THESIS_TABLE = [
    {"method": method, "source": _THESIS, "precision": precision, "recall": recall, "f": f}
    for method, precision, recall, f in (
        ("pelt", 39.63, 42.33, 40.95),
        ("binseg", 38.01, 17.22, 23.7),
    )
]


def wide_row(tally: Tally, run: str, group: str, split: str) -> Row:
    """With columns for each convention."""
    scores = {name: tally.score(run, name, group, split) for name in tally.conventions}
    row: Row = {"group": group, "split": split, "files": scores[tally.conventions[0]].pieces}
    for name, (*_, precision, recall, f_score, low, high) in scores.items():
        row |= {f"f_{name}": f_score, f"f_{name}_low": low, f"f_{name}_high": high}
        row |= {f"precision_{name}": precision, f"recall_{name}": recall}
    return row


def leaderboard_rows(tally: Tally, label_use: Mapping[str, str], split: str) -> Iterator[Row]:
    """A method that trains on no label is also scored over all files of a group."""
    for method, labels in label_use.items():
        for scored in dict.fromkeys([split] if labels == "training" else [split, ALL]):
            for group in tally.groups:
                head = {"method": method, "labels": labels, "source": "measured"}
                yield head | wide_row(tally, method, group, scored)


def form_rows(
    entries: Iterable[Entry], runs: Mapping[str, Mapping[str, Segmentation]], protocol: Protocol
) -> Iterator[Row]:
    """Pairwise F of each method's letters, and of two baselines on the same sections."""
    labellings: dict[str, Callable[[Segmentation], tuple[str, ...] | None]] = {
        "letters": lambda found: found.labels,
        "one letter for all": lambda found: ("A",) * (len(found.quarters) + 1),
        "a new letter for each section": lambda _: None,
    }
    relabelled = {
        str((method, labelling)): {
            name: replace(found, labels=label(found), finer=None) for name, found in run.items()
        }
        for method, run in runs.items()
        for labelling, label in labellings.items()
    }
    tally = Tally(entries, relabelled, protocol._replace(conventions=(), form=("letters",)))
    for method, group, labelling in sorted(product(runs, tally.groups, labellings)):
        if (score := tally.score(str((method, labelling)), "letters", group)).pieces:
            place = {"method": method, "labelling": labelling, "group": group, "split": "test"}
            yield place | {"files": score.pieces, "pairwise_f": score.f_score}


def quoted_rows(corpus: str) -> Iterator[Row]:
    for figure in load_corpus(corpus).published:
        if figure.task == "sections":
            head = {"corpus": corpus, "method": figure.method, "labels": figure.labels}
            place = {"source": figure.source, "group": figure.group, "split": "test"}
            yield head | place | {"files": figure.pieces, f"f_{figure.convention}": figure.f_score}


def thesis_rows(tally: Tally, penalties: Mapping[str, float | None]) -> Iterator[Row]:
    """Table 7.1, on the test split."""
    groups = [ALL, *tally.groups] if len(tally.groups) > 1 else tally.groups
    for method, penalty in penalties.items():
        for group in groups:
            for tolerance in tally.conventions:
                score = tally.score(method, tolerance, group, "test")
                yield {
                    "method": method,
                    "source": "measured",
                    "penalty": penalty,
                    "group": group,
                    "split": "test",
                    "files": score.pieces,
                    "tolerance": tolerance,
                    "precision": score.precision,
                    "recall": score.recall,
                    "f": score.f_score,
                }
