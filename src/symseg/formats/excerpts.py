"""Which of a score's signs still make sense in a part of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from symseg.formats.repeats import Strain, strains_of
from symseg.formats.signs import JUMPS, LANDMARKS, Sign, in_order
from symseg.piece import DECIMALS, EPSILON


def signs_by_span(signs: Sequence[Sign], edges: Sequence[float]) -> list[tuple[Sign, ...]]:
    """For each span between two edges, the signs of the repeats and jumps that lie wholly in it.

    The edges run from 0 to the piece's end. Each repeat that is kept has its start. A span that
    holds all the endings of one, but not its start, repeats from its own start.
    """
    kept: list[list[Sign]] = [[] for _ in edges[1:]]

    def keep(group: Sequence[Sign], start: float, end: float) -> None:
        span = bisect_right(edges, start + EPSILON, hi=len(kept)) - 1
        if end < edges[span + 1] + EPSILON:
            kept[span] += group

    for strain in strains_of(signs, 0.0, edges[-1]):
        if strain.times > 1:
            if strain.endings:
                opens = edges[max(bisect_left(edges, strain.endings[0].start - EPSILON) - 1, 0)]
                strain = strain._replace(start=max(strain.start, opens))
            runs_on = bool(strain.endings) and strain.endings[-1].start == strain.end
            end = min(strain.end + 3 * EPSILON * runs_on, edges[-1])
            keep(list(_signs_of(strain)), strain.start, end)
    landmarks = [sign for sign in signs if sign.kind in LANDMARKS]
    if any(sign.kind in JUMPS for sign in landmarks):
        from_segno = landmarks[0].kind == "segno" and all(s.kind != "da capo" for s in landmarks)
        keep(landmarks, landmarks[0].quarter if from_segno else 0.0, landmarks[-1].quarter)
    for sign in signs:
        if sign.kind == "double bar" and sign.quarter > 0:
            kept[bisect_left(edges, sign.quarter - EPSILON, 1, len(kept)) - 1].append(sign)
    return [in_order(own) for own in kept]


def shifted(signs: Sequence[Sign], start: float, length: float) -> tuple[Sign, ...]:
    """With `start` as time 0. A sign that falls outside moves to the nearer end."""
    times = (min(max(round(sign.quarter - start, DECIMALS), 0.0), length) for sign in signs)
    return in_order(sign._replace(quarter=t) for sign, t in zip(signs, times, strict=True))


def _signs_of(strain: Strain) -> Iterator[Sign]:
    yield Sign(strain.start, "repeat start")
    if not strain.endings:
        yield Sign(strain.end, "repeat end", times=strain.times)
    for ending in strain.endings:
        yield Sign(ending.start, "ending", ending.numbers)
        if ending.numbers[0] < strain.times and ending.end > ending.start:
            yield Sign(ending.end, "repeat end")
