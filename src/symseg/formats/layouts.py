"""An order of playing that no signs can give, with some of the music written a second time.

A layout has only repeats and endings, since every notation program plays those.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from symseg.formats.signs import MOST_PASSES, Passage, Sign, in_order, repeat_end
from symseg.piece import DECIMALS

_LONGEST_REPEAT = 16  # cells; it bounds the search


class Layout(NamedTuple):
    passages: list[Passage]  # of the original, in the order in which they are written anew
    signs: tuple[Sign, ...]  # in the time of the new score


class _Block(NamedTuple):
    """Cells that are written once. A cell is music that no jump leaves or enters on the way."""

    body: Sequence[Passage]
    times: int = 1
    endings: Sequence[Passage] = ()  # one for all passes but the last, and one for the last

    @property
    def cells_played(self) -> int:
        return (len(self.body) + bool(self.endings)) * self.times

    @property
    def length(self) -> float:
        return sum(end - start for start, end in (*self.body, *self.endings))


def layout_for(order: Sequence[Passage], signs: Sequence[Sign]) -> Layout:
    """The shortest score that is played in this order."""
    edges = sorted(set(chain(*order)))
    spans = (edges[bisect_left(edges, start) : bisect_right(edges, end)] for start, end in order)
    cells = [Passage(*cell) for span in spans for cell in pairwise(span)]
    endings = {sign.quarter for sign in signs if sign.kind == "ending"}
    double_bars = [sign.quarter for sign in signs if sign.kind == "double bar"]
    passages: list[Passage] = []
    new: set[Sign] = set()
    time = 0.0
    for block in _shortest(cells, endings):
        times = [time]
        for start, end in (*block.body, *block.endings):
            own = double_bars[bisect_right(double_bars, start) : bisect_right(double_bars, end)]
            new.update(Sign(round(time + at - start, DECIMALS), "double bar") for at in own)
            if passages and passages[-1].end == start:
                passages[-1] = Passage(passages[-1].start, end)
            else:
                if passages and start not in endings:
                    new.add(Sign(time, "double bar"))
                passages.append(Passage(start, end))
            times.append(time := round(time + end - start, DECIMALS))
        new.update(_signs_of(block, times))
    return Layout(passages, in_order(new))


def _shortest(cells: list[Passage], endings: Container[float]) -> Iterator[_Block]:
    """Of two ways that are equally short, the one with fewer repeats."""
    costs = {len(cells): (0.0, 0)}  # of all that is played from each cell on
    best: dict[int, _Block] = {}
    for first in reversed(range(len(cells))):
        for block in _blocks_at(first, cells, endings):
            length, repeats = costs[first + block.cells_played]
            cost = round(length + block.length, DECIMALS), repeats + (block.times > 1)
            if first not in costs or cost < costs[first]:
                costs[first], best[first] = cost, block
    reached = 0
    while reached < len(cells):
        yield best[reached]
        reached += best[reached].cells_played


def _blocks_at(first: int, cells: list[Passage], endings: Container[float]) -> Iterator[_Block]:
    """A repeat stands only where the original jumps back, and an ending where it has one."""
    yield _Block(cells[first : first + 1])
    for size in range(1, _LONGEST_REPEAT + 1):
        body = cells[first : first + size]
        if body[-1].end <= body[0].start:
            continue
        for times in range(2, MOST_PASSES + 1):
            again = cells[first + (times - 1) * size : first + times * size]
            if again != body:
                if _differ_in_endings(body, again, endings):
                    yield _Block(body[:-1], times, (body[-1], again[-1]))
                break
            yield _Block(body, times)


def _differ_in_endings(one: list[Passage], other: list[Passage], endings: Container[float]) -> bool:
    if len(one) < 2 or len(other) < len(one) or one[:-1] != other[:-1]:
        return False
    return one[-2].end == one[-1].start and one[-1].start in endings and other[-1].start in endings


def _signs_of(block: _Block, edges: list[float]) -> Iterator[Sign]:
    """`edges` are those of its cells in the new score."""
    if block.times > 1:
        yield Sign(edges[0], "repeat start")
        yield repeat_end(edges[-2 if block.endings else -1], block.times)
    if block.endings:
        yield Sign(edges[-3], "ending", tuple(range(1, block.times)))
        yield Sign(edges[-2], "ending", (block.times,))
