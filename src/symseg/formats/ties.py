"""Which written notes only prolong an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from symseg.piece import EPSILON

_LONGEST_GAP = 4.0  # quarter notes; a broken chord is tied to a chord that comes later
_GRID = 5040 * 128  # steps in a quarter note
_MOST_OPEN_TIES = 64  # on one pitch; older ones lead nowhere


def tied_notes(
    notes: Sequence[Sequence[float]], starts: Set[int], ends: Set[int]
) -> Iterator[tuple[int, int]]:
    """In order of time, each note that is held, after the struck note that it prolongs.

    Notes begin with onset, duration, pitch and track. A tie leads to the same pitch right after it
    in its track. A note that says that it `ends` a tie has first claim, and may also be on another
    staff or follow a gap.
    """
    # Besides the marked notes, only one that starts where a tie ends can be held.
    reached = {int((notes[index][0] + notes[index][1]) * _GRID + 0.5) for index in starts}
    pitches = {notes[index][2] for index in starts}
    unmarked = [
        index
        for index, note in enumerate(notes)
        if note[2] in pitches and int(note[0] * _GRID + 0.5) in reached
    ]
    order = sorted(
        (round(notes[index][0], 6), index not in ends, index)
        for index in {*starts, *ends, *unmarked}
        if notes[index][2] in pitches
    )
    open_ties: dict[float, list[tuple[float, float, int]]] = defaultdict(list)
    for _, is_unmarked, index in order:
        onset, duration, pitch, track = notes[index][:4]
        waiting, options, struck = open_ties[pitch], [], index
        for place, (end, own_track, _) in enumerate(waiting):
            gap = onset - end
            if abs(gap) < EPSILON and (own_track == track or not is_unmarked):
                options.append((0.0, own_track != track, place))
            elif own_track == track and not is_unmarked and 0 < gap < _LONGEST_GAP:
                options.append((gap, False, place))
        if options:
            struck = waiting.pop(min(options)[2])[2]
            yield struck, index
        if index in starts:
            waiting.append((onset + duration, track, struck))
            del waiting[:-_MOST_OPEN_TIES]
