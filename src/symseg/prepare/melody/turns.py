"""Where another track takes the melody over, as in a duet or a chorus with a sound of its own.

Only a long rest of the melody's own track is handed over, so no note of that track is ever lost.
"""

from collections.abc import Callable, Sequence

import numpy as np

from symseg.piece import Floats, Ints
from symseg.prepare.melody.cues import Lines, Passages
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
    for _ in range(_ROUNDS):
        passages = find_passages(lines, is_taken)
        if not len(passages.first) or (scores := judge(passages)).max() <= 0:
            break
        ranked = np.argsort(-scores, kind="stable")
        notes = np.split(passages.notes, passages.first[1:])
        for best in ranked[np.unique(passages.rest[ranked], return_index=True)[1]]:
            is_taken[notes[best]] = scores[best] > 0
    taken = np.flatnonzero(is_taken)
    taken = taken[np.argsort(lines.onset[taken], kind="stable")]
    runs = np.split(taken, np.flatnonzero(np.diff(lines.option[taken])) + 1)
    return tuple(
        Turn(lines.tracks[lines.option[run[0]]], int(lines.note[run[0]]), int(lines.note[run[-1]]))
        for run in runs
        if lines.option[run[0]] != main
    )


def find_passages(lines: Lines, is_taken: Ints) -> Passages:
    """What the other tracks play where the notes that are taken so far leave a long rest."""
    order = np.argsort(lines.onset[is_taken], kind="stable")
    onset, end = lines.onset[is_taken][order], lines.end[is_taken][order]
    silent_from = np.maximum(np.maximum.accumulate(end), onset + 2 * TOLERANCE)
    starts, ends = np.append(lines.onset.min(), silent_from), np.append(onset, lines.end.max())
    rests = np.column_stack([starts, ends])[ends - starts >= _SHORTEST_REST]
    rest = _rest_at(rests, lines.onset)
    notes = np.flatnonzero((rest >= 0) & ~is_taken)
    sizes = np.unique(lines.option[notes] * len(rests) + rest[notes], return_counts=True)[1]
    notes, sizes = notes[np.repeat(sizes >= _FEWEST_NOTES, sizes)], sizes[sizes >= _FEWEST_NOTES]
    first = np.cumsum(sizes) - sizes
    return Passages(rests, notes, first, lines.option[notes[first]], rest[notes[first]])


def passage_fits(lines: Lines, passages: Passages, syllables: Sequence[Floats]) -> Floats:
    """How well each passage fits the syllables in its rest, which are given for each option."""
    fits = np.zeros(len(passages.first))
    onsets = np.split(lines.onset[passages.notes], passages.first[1:])
    for index, (option, rest) in enumerate(zip(passages.option, passages.rest, strict=True)):
        first, end = np.searchsorted(syllables[option], passages.rests[rest] - TOLERANCE)
        if end - first >= _FEWEST_NOTES:
            fits[index] = fit(onsets[index], syllables[option][first:end])
    return fits


def _rest_at(rests: Floats, times: Floats) -> Ints:
    """The rest that holds each time, or -1. A played note may be a little early."""
    edge = np.searchsorted(rests.ravel(), times + TOLERANCE)
    return np.where(edge % 2, edge // 2, -1)
