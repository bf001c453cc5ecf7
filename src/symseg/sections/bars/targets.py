"""What is known of a piece's sections, and what the networks should make of it bar by bar."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.corpora.entry import Entry
from symseg.corpora.section_names import read_labels
from symseg.piece import Floats, Ints
from symseg.prepare.bars import nearest_lines
from symseg.sections.bars.grid import Grid
from symseg.sections.bars.naming import Vocabulary
from symseg.sections.bars.network import HINTS, LEVELS

COARSE, FINE = range(LEVELS)
_UNCHECKED_BARS = 8
_DOUBT = 0.4  # the trust in a label that may be wrong
_HYPERMETER = 4  # bars


class Annotation(NamedTuple):
    """Times are quarter notes, and None is a kind of line that nobody marked."""

    coarse: Floats | None = None
    fine: Floats | None = None
    second_opinion: Floats | None = None  # on the fine level
    hints: tuple[Floats | None, ...] = (None,) * HINTS
    name_starts: Floats = np.empty(0)
    # For the stretch before each of those and after the last: the names that it may have, if known.
    names: tuple[tuple[str, ...], ...] = ((),)
    is_coarse_inferred: bool = False  # from the fine level, so that it may lack some of those lines
    is_fine_sparse: bool = False  # its analysts left long stretches undivided

    def moved(self, move: Callable[[Floats], Floats]) -> "Annotation":
        def each(times: Floats | None) -> Floats | None:
            return None if times is None else move(times)

        return self._replace(
            coarse=each(self.coarse),
            fine=each(self.fine),
            second_opinion=each(self.second_opinion),
            hints=tuple(map(each, self.hints)),
            name_starts=move(self.name_starts),
        )


class Targets(NamedTuple):
    is_line: NDArray[np.bool_]  # (bars, LEVELS + HINTS)
    trust: Floats  # in each of those, from 0 to 1
    may_be: NDArray[np.bool_]  # (bars, classes): none where the name is unknown

    def successions(self) -> Ints:
        """The classes before and after each coarse line, where both are known: (2, lines)."""
        is_known = self.may_be.sum(axis=1) == 1
        lines = np.flatnonzero(self.is_line[1:, COARSE] & is_known[:-1] & is_known[1:])
        return np.asarray(self.may_be.argmax(axis=1)[[lines, lines + 1]])


Annotator = Callable[[Entry], Annotation]


def own_annotation(entry: Entry, spellings: Mapping[str, str] | None = None) -> Annotation:
    """A user's labels, with those of their names that have `spellings`."""
    if entry.reference is None or entry.reference_labels is None or not spellings:
        return Annotation(entry.reference)
    called = (
        spellings.get((x.own_name or "").lower()) for x in read_labels(entry.reference_labels)
    )
    names = tuple((name,) if name else () for name in called)
    return Annotation(entry.reference, name_starts=entry.reference, names=names)


def own_names(entries: Iterable[Entry]) -> dict[str, str]:
    """The names that are used more than once, each in lower case with its commonest spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        for label in read_labels(entry.reference_labels or ()):
            if label.own_name and entry.split != "test":
                spellings[label.own_name.lower()][label.own_name] += 1
    return {
        name: min(counts, key=lambda spelt: (-counts[spelt], spelt))
        for name, counts in sorted(spellings.items())
        if counts.total() > 1
    }


def marked_lines(grid: Grid, quarters: Floats) -> NDArray[np.bool_]:
    return np.isin(np.arange(len(grid)), _line_numbers(grid, quarters))


def coarse_trust(bars: int) -> Floats:
    """Lower near the ends, where sequencers mark count-ins and endings at whim."""
    trust = np.full(bars, _DOUBT)
    trust[_UNCHECKED_BARS:-_UNCHECKED_BARS] = 1
    trust[0] = 0
    return trust


def bar_targets(grid: Grid, known: Annotation, vocabulary: Vocabulary) -> Targets:
    is_line = np.zeros((len(grid), LEVELS + HINTS), bool)
    trust = np.zeros(is_line.shape)
    for column, quarters in enumerate((known.coarse, known.fine, *known.hints)):
        if quarters is not None:
            is_line[:, column], trust[1:, column] = marked_lines(grid, quarters), 1
    if known.second_opinion is not None:
        trust[is_line[:, FINE] != marked_lines(grid, known.second_opinion), FINE] *= _DOUBT
    if known.is_fine_sparse:
        trust[~is_line[:, FINE], FINE] *= _DOUBT
    if known.is_coarse_inferred:
        trust[is_line[:, FINE], COARSE] = _DOUBT * is_line[is_line[:, FINE], COARSE]
    elif known.coarse is not None:
        trust[:, COARSE] = coarse_trust(len(grid))
        if known.fine is None:
            is_line[:, FINE] = is_line[:, COARSE]
            trust[1:, FINE] = _DOUBT * ~_may_be_fine(is_line[:, COARSE])[1:]
    allowed = np.array([np.isin(vocabulary.classes, names) for names in known.names])
    stretch = np.searchsorted(_line_numbers(grid, known.name_starts), np.arange(len(grid)), "right")
    return Targets(is_line, trust, allowed[stretch])


def _line_numbers(grid: Grid, quarters: Floats) -> Ints:
    return nearest_lines(np.append(grid.starts, grid.starts[-1] + grid.lengths[-1]), quarters)


def _may_be_fine(is_coarse: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Inside a section, the lines that are a multiple of four bars from either of its ends."""
    bar, edges = np.arange(len(is_coarse)), np.flatnonzero([True, *is_coarse[1:], True])
    section = np.searchsorted(edges, bar, "right")
    since, until = bar - edges[section - 1], edges[section] - bar
    return np.asarray((since > 0) & ((since % _HYPERMETER == 0) | (until % _HYPERMETER == 0)))
