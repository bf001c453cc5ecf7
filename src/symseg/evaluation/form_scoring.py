"""Letters and names are compared ten times a second, as in mir_eval.

Both sides' labels lose their numbering and primes first, so "Verse 1" and "verse 2" are the same,
and so are A and A'. Time for which the reference has no label is left out.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from symseg.corpora.section_names import SectionLabel, read_labels
from symseg.piece import Piece
from symseg.segmentation import Segmentation

_FRAME = 0.1  # seconds
_MOST_FRAMES = 1_000_000
_FEWEST_MARKED = 3  # sections


def letter_counts(
    piece: Piece, found: Segmentation, wanted: Segmentation, from_markers: bool = False
) -> list[int] | None:
    """Of all pairs of moments: those alike on both sides, in the answer, and in the reference.

    None without labels. Markers must name three sections, some of them alike and some not.
    """
    kinds = [label.kind for label in read_labels(wanted.labels or (), from_markers)]
    known = list(filter(None, kinds))
    is_telling = len(known) >= _FEWEST_MARKED and 1 < len(set(known)) < len(known)
    if not known or (from_markers and not is_telling):
        return None
    # A section without a letter is like no other.
    letters: list[Hashable] = [*range(len(found.quarters) + 1)]
    if found.labels:
        letters = [x.kind or n for n, x in enumerate(read_labels(found.labels))]
    both: Counter[tuple[Hashable, str]] = Counter()
    for ours, theirs, frames in _overlaps(piece, found, wanted):
        if kind := kinds[theirs]:
            both[letters[ours], kind] += frames
    sides: list[Counter[Hashable]] = [Counter(), Counter()]
    for pair, frames in both.items():
        for side, label in zip(sides, pair, strict=True):
            side[label] += frames
    groupings = [both.values(), *(side.values() for side in sides)]
    return [sum(count * (count - 1) // 2 for count in counts) for counts in groupings]


def name_counts(
    piece: Piece, found: Segmentation, wanted: Segmentation, from_markers: bool = False
) -> list[int] | None:
    """Of the moments that the reference names: the rightly named, the named, and all.

    None where it names none, or where markers name fewer than three sections.
    """
    truth = _names(read_labels(wanted.labels or (), from_markers))
    if sum(map(bool, truth)) < (_FEWEST_MARKED if from_markers else 1):
        return None
    texts = [name or "" for name in found.names] if found.names else found.labels
    given = _names(read_labels(texts or [""] * (len(found.quarters) + 1)))
    counts = np.zeros(3, np.int64)
    for ours, theirs, frames in _overlaps(piece, found, wanted):
        if truth[theirs]:
            counts += frames * np.array([given[ours] == truth[theirs], bool(given[ours]), 1])
    return list(counts.tolist())


def _names(labels: Iterable[SectionLabel]) -> list[str]:
    return [label.name or (label.own_name or "").lower() for label in labels]


def _overlaps(piece: Piece, found: Segmentation, wanted: Segmentation) -> Sequence[list[int]]:
    """A segment of each, and the number of frames that lie in both."""
    end = round(float(piece.seconds_at(np.array([piece.end]))[0]), 6)
    frame = max(_FRAME, end / _MOST_FRAMES)
    times = np.arange(int(end / frame), dtype=np.float32) * frame  # rounded as mir_eval's are
    ours, theirs = (
        np.searchsorted(piece.seconds_at(side.quarters).round(6), times, "right")
        for side in (found, wanted)
    )
    width = len(wanted.quarters) + 1
    pairs, frames = np.unique(ours * width + theirs, return_counts=True)
    return list(np.column_stack([*np.divmod(pairs, width), frames]).tolist())
