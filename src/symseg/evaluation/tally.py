"""The one scorer, for the workflow and for `symseg evaluate`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from symseg.corpora.corpus import Protocol
from symseg.corpora.entry import Entry
from symseg.evaluation.conventions import CONVENTIONS, FORM_CONVENTIONS, Comparison
from symseg.evaluation.metrics import bootstrap_f
from symseg.piece import Ints
from symseg.segmentation import Segmentation

ALL = "all"


class Score(NamedTuple):
    """In percent, with a 95% bootstrap interval of F."""

    method: str
    convention: str
    pieces: int
    precision: float
    recall: float
    f_score: float
    f_low: float
    f_high: float


class Tally:
    """Each piece's counts under each run that covers it. A run is a method's answers by id."""

    def __init__(
        self,
        entries: Iterable[Entry],
        runs: Mapping[str, Mapping[str, Segmentation]],
        protocol: Protocol,
        group_of: Callable[[Entry], str] = lambda entry: entry.group,
    ) -> None:
        self.conventions = protocol.conventions
        self._form = protocol.form
        self._with_labels = {run for run in runs if any(x.labels for x in runs[run].values())}
        self._counts: dict[tuple[str, str, str], dict[str, list[int]]] = defaultdict(dict)
        self._places: dict[str, tuple[str, str]] = {}
        levels: dict[str, None] = {}
        for entry in entries:
            for level, wanted in entry.levels.items():
                levels[level] = None
                self._places[entry.id] = group_of(entry), entry.split
                spans = entry.reference_spans if level == entry.level else None
                for run, answers in runs.items():
                    if (found := answers.get(entry.id)) is not None:
                        if found.finer and "fine" in (level, entry.level):
                            found = found.finer
                        comparison = Comparison(entry.piece, found, wanted, spans, protocol.margin)
                        for name in self.conventions:
                            counts = CONVENTIONS[name].counts(comparison)
                            self._counts[run, level, name][entry.id] = counts
                        if level == entry.level:
                            self._add_form(run, entry, comparison, protocol)
        self.levels = list(levels) or [""]  # the corpus's main one first
        self.groups = sorted({group for group, _ in self._places.values()}, reverse=True)

    def _add_form(self, run: str, entry: Entry, given: Comparison, protocol: Protocol) -> None:
        for name in protocol.form:
            count = FORM_CONVENTIONS[name].counts
            if counts := count(entry.piece, given.found, given.wanted, protocol.known_names_only):
                self._counts[run, entry.level, name][entry.id] = counts

    def conventions_of(self, run: str, group: str = ALL, level: str | None = None) -> list[str]:
        """With letters and names, where both the run and the reference have them."""
        claims = {name: self.counts(run, name, group, level=level)[:, 1] for name in self._form}
        form = [name for name in claims if run in self._with_labels and claims[name].any()]
        return [*self.conventions, *form]

    def ids(self, group: str = ALL, split: str = ALL) -> list[str]:
        """In an order that doesn't depend on the corpus's, so neither do the intervals."""
        return sorted(
            name
            for name, place in self._places.items()
            if group in (ALL, place[0]) and split in (ALL, place[1])
        )

    def counts(
        self,
        run: str,
        convention: str,
        group: str = ALL,
        split: str = ALL,
        level: str | None = None,
    ) -> Ints:
        """Hits, predictions and references, shaped (pieces, 3)."""
        by_id = self._counts[run, self.levels[0] if level is None else level, convention]
        rows = [by_id[name] for name in self.ids(group, split) if name in by_id]
        return np.array(rows, np.int64).reshape(-1, 3)

    def score(
        self,
        run: str,
        convention: str,
        group: str = ALL,
        split: str = ALL,
        level: str | None = None,
    ) -> Score:
        counts = self.counts(run, convention, group, split, level)
        average = (FORM_CONVENTIONS.get(convention) or CONVENTIONS[convention]).average
        interval = bootstrap_f(counts, average)
        return Score(run, convention, len(counts), *average(counts)[:3], *interval)
