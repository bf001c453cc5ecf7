"""Where another track takes the melody over, as in a duet or a chorus with a sound of its own.

Only a long rest of the melody's own track is handed over, so no note of that track is ever lost.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from symseg.core.arrays import steps
from symseg.piece import Floats, Ints
from symseg.prepare.melody.cues import Lines, Passages
from symseg.prepare.melody.runs import run_edges
from symseg.prepare.melody.sung import TOLERANCE, fit
from symseg.prepare.view import Turn

SUNG_PASSAGE = 0.7  # the least fit to the syllables
_SHORTEST_REST = 3.5  # quarter notes
_FEWEST_NOTES = 4
_ROUNDS = 3  # a second guest may sing where the first one rests

Judge = Callable[[Passages], Floats]  # above 0 for a passage that is the melody


def find_turns(lines: Lines, main: int, judge: Judge) -> tuple[Turn, ...]:
    """`main` is the melody's own option among the lines."""
    is_taken = lines.option == main
    own = np.count_nonzero(is_taken)
    for _ in range(_ROUNDS):
        passages = find_passages(lines, is_taken)
        if not len(passages.rest) or (scores := judge(passages)).max() <= 0:
            break
        ranked = (-scores).argsort(kind="stable")[: np.count_nonzero(scores > 0)]
        for best in ranked[np.unique(passages.rest[ranked], return_index=True)[1]]:
            is_taken[passages.notes_of(best)] = True
    if np.count_nonzero(is_taken) == own:
        return ()
    taken = _in_order(lines, is_taken)
    option, note = lines.option[taken], lines.note[taken]
    return tuple(
        Turn(lines.tracks[option[first]], int(note[first]), int(note[end - 1]))
        for first, end in pairwise(run_edges(option).tolist())
        if option[first] != main
    )


def find_passages(lines: Lines, is_taken: NDArray[np.bool_]) -> Passages:
    """What the other tracks play where the notes that are taken so far leave a long rest."""
    taken = _in_order(lines, is_taken)
    onset = lines.onset[taken]
    silent_from = np.maximum(np.maximum.accumulate(lines.end[taken]), onset + 2 * TOLERANCE)
    gaps = np.empty((len(taken) + 1, 2))
    gaps[0, 0], gaps[1:, 0] = lines.opening, silent_from
    gaps[:-1, 1], gaps[-1, 1] = onset, lines.close
    rests = gaps[gaps[:, 1] - gaps[:, 0] >= _SHORTEST_REST]
    edge = rests.ravel().searchsorted(lines.onset + TOLERANCE)  # a played note may be early
    notes, rest = ((edge & 1 == 1) & ~is_taken).nonzero()[0], edge >> 1
    sizes = steps(run_edges(lines.option[notes] * len(rests) + rest[notes]))
    is_long = sizes >= _FEWEST_NOTES
    notes, edges = notes[is_long.repeat(sizes)], np.concatenate([[0], sizes[is_long].cumsum()])
    firsts = notes[edges[:-1]]
    return Passages(rests, notes, edges, lines.option[firsts], rest[firsts])


def passage_fits(lines: Lines, passages: Passages, syllables: Sequence[Floats]) -> Floats:
    """How well each passage fits the syllables in its rest, which are given for each option."""
    fits = np.zeros(len(passages.rest))
    spans = [times.searchsorted(passages.rests - TOLERANCE).tolist() for times in syllables]
    places = zip(passages.option.tolist(), passages.rest.tolist(), strict=True)
    for index, (option, rest) in enumerate(places):
        first, end = spans[option][rest]
        if end - first >= _FEWEST_NOTES:
            fits[index] = fit(lines.onset[passages.notes_of(index)], syllables[option][first:end])
    return fits


def _in_order(lines: Lines, is_taken: NDArray[np.bool_]) -> Ints:
    taken = is_taken.nonzero()[0]
    return taken[lines.onset[taken].argsort(kind="stable")]
