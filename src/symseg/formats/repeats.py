"""The order in which a score is played, worked out from its signs, whatever its format.

Nothing here follows signs in a loop. Repeats divide the score into strains, and each jump adds
one reprise, so that any signs come to an end and no written music is left out.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from symseg.core.limits import MAX_BARS, MAX_NOTES
from symseg.formats.signs import JUMPS, MOST_PASSES, Passage, Sign, SignKind
from symseg.piece import DECIMALS, Piece


class Ending(NamedTuple):
    start: float
    end: float
    numbers: tuple[int, ...]


class Strain(NamedTuple):
    """Music that is played `times` times, each time with the ending of that number, if any.

    The last ending runs on into what follows, and so has no length here.
    """

    start: float
    end: float
    times: int = 1
    endings: tuple[Ending, ...] = ()

    def time_through(self, number: int) -> list[Passage]:
        if not self.endings:
            return [Passage(self.start, self.end)]
        own = [Passage(e.start, e.end) for e in self.endings if number in e.numbers]
        return [Passage(self.start, self.endings[0].start), *own[:1]]


def strains_of(signs: Sequence[Sign], start: float, end: float) -> list[Strain]:
    """The strains that fill a span. A repeat with no start goes back to the strain before."""
    strains: list[Strain] = []
    endings: list[Ending] = []
    opened: Sign | None = None  # an ending whose end is yet to come
    for sign in (*_repeat_signs(signs), Sign(end, "repeat start")):
        time, kind = sign.quarter, sign.kind
        if opened and time > opened.quarter and kind != "repeat start":
            endings.append(Ending(opened.quarter, time, opened.numbers))
            opened = sign if kind == "ending" else None
            continue
        if kind == "ending" and endings and time == endings[-1].end and sign.numbers != (1,):
            opened = sign
            continue
        if endings:
            last = [Ending(opened.quarter, opened.quarter, opened.numbers)] if opened else []
            strains.append(_with_endings(start, [*endings, *last]))
            start, endings = strains[-1].end, []
        opened = sign if kind == "ending" and time > start else None
        if kind != "ending" and time > start:
            strains.append(Strain(start, time, sign.times if kind == "repeat end" else 1))
            start = time
    return strains


def _repeat_signs(signs: Sequence[Sign]) -> Iterator[Sign]:
    """Repeats and endings, with a start for each repeat that follows on a last ending.

    That ending stops at a double bar, or else is as long as the one before it.
    """
    later_endings = {s.quarter for s in signs if s.kind == "ending" and 1 not in s.numbers}
    endings: list[float] = []
    double_bar = math.inf
    for sign in signs:
        time, kind = sign.quarter, sign.kind
        if kind == "double bar" and endings and time > endings[-1]:
            double_bar = min(double_bar, time)
        if kind not in ("repeat start", "repeat end", "ending"):
            continue
        if time in later_endings and kind != "repeat start":
            endings += [time] * (kind == "ending")
        else:
            if len(endings) > 1 and kind != "repeat start":
                length = endings[-1] - endings[-2]
                stop = double_bar if double_bar < time else round(endings[-1] + length, DECIMALS)
                if stop < time and (kind == "ending" or stop == double_bar or time > stop + length):
                    yield Sign(stop, "repeat start")
            endings = [time] * (kind == "ending")
        double_bar = math.inf
        yield sign


def _with_endings(start: float, endings: list[Ending]) -> Strain:
    if len(endings) > MOST_PASSES:
        return Strain(start, endings[-1].end)
    numbers = sorted(chain.from_iterable(ending.numbers for ending in endings))
    if numbers != list(range(1, len(numbers) + 1)) or not all(e.numbers for e in endings):
        numbers = list(range(1, len(endings) + 1))
        endings = [e._replace(numbers=(n,)) for n, e in zip(numbers, endings, strict=True)]
    # Where only a first ending is marked, what follows it is the second.
    return Strain(start, endings[-1].end, len(numbers) + (len(endings) == 1), tuple(endings))


def unfold(signs: Sequence[Sign], start: float, end: float) -> Iterator[Passage]:
    """The passages of a span as played. After a jump, repeats are not taken again."""
    first = bisect_left(signs, start, key=lambda sign: sign.quarter)
    own = signs[first : bisect_right(signs, end, key=lambda sign: sign.quarter)]
    strains = strains_of(own, start, end)
    route = [p for s in strains for n in range(1, s.times + 1) for p in s.time_through(n)]
    jumps = [sign for sign in own if sign.kind in JUMPS and sign.quarter > start]
    if not jumps:
        yield from route
        return
    reprises = _Reprises(own, strains)
    # A jump is taken the last time that it is reached.
    times = [jump.quarter for jump in jumps]
    reached = [range(bisect_right(times, p.start), bisect_right(times, p.end)) for p in route]
    last_visit = {jump: index for index, found in enumerate(reached) for jump in found}
    for index, (position, stop) in enumerate(route):
        for jump in (jumps[n] for n in reached[index] if last_visit[n] == index):
            yield Passage(position, jump.quarter)
            yield from reprises.after(jump)
            position = jump.quarter
        yield Passage(position, stop)


class _Reprises:
    def __init__(self, signs: Sequence[Sign], strains: list[Strain]) -> None:
        self._strains = strains
        self._times: dict[SignKind, list[float]] = {}
        for sign in signs:
            self._times.setdefault(sign.kind, []).append(sign.quarter)

    def after(self, jump: Sign) -> Iterator[Passage]:
        start, end = self._strains[0].start, jump.quarter
        segnos = self._times.get("segno", [])
        if jump.kind == "dal segno" and (before := bisect_left(segnos, end)):
            start = segnos[before - 1]
        for stops in (self._times.get("to coda", []), self._times.get("fine", [])):
            if (first := bisect_right(stops, start)) < len(stops):
                end = min(end, stops[first])
        first = bisect_right(self._strains, start, key=lambda strain: strain.end)
        last = bisect_left(self._strains, end, key=lambda strain: strain.start)
        for strain in self._strains[first:last]:
            stops_in = [e.numbers[0] for e in strain.endings if e.start < end <= e.end]
            number = stops_in[0] if stops_in and end < jump.quarter else strain.times
            for passage in strain.time_through(number):
                yield Passage(max(passage.start, start), min(passage.end, end))


def playing_order(passages: Iterable[Passage], piece: Piece) -> tuple[Passage, ...]:
    """Passages joined where no jump parts them. Empty if they would outgrow the limits."""
    order: list[Passage] = []
    remaining = iter(passages)
    for passage in islice(remaining, 4 * MAX_BARS):
        if passage.end <= passage.start:
            continue
        if order and order[-1].end == passage.start:
            passage = Passage(order.pop().start, passage.end)
        order.append(passage)
    if next(remaining, None) or order in ([], [Passage(0.0, piece.end)]):
        return ()
    if len(order) * max(len(piece), len(piece.bar_starts) + 1) <= MAX_BARS:  # spares the counting
        return tuple(order)
    edges = np.array(order)
    notes = np.diff(piece.note_at(edges)).sum()
    bars = np.diff(piece.bar_at(edges)).sum() + len(order)
    return tuple(order) if notes <= MAX_NOTES and bars <= MAX_BARS else ()


def order_by_signs(signs: Sequence[Sign], piece: Piece) -> tuple[Passage, ...]:
    return playing_order(unfold(signs, 0.0, piece.end), piece)
