"""What a reader learns about a score's bars and their order, beside its notes."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from symseg.formats.directions import Direction, Meaning, meaning_of, settled_signs
from symseg.formats.repeats import order_by_signs, playing_order, unfold
from symseg.formats.signs import JUMPS, Passage, Sign, SignKind
from symseg.formats.split_bars import without_splits_at
from symseg.piece import DECIMALS, Floats, Ints, Piece


class WrittenForm:
    def __init__(self) -> None:
        self.bar_numbers: dict[float, int] = {}  # by the time of the bar line
        self.part_starts: dict[float, str] = {}
        self.part_order: Sequence[str] = ()
        self.order_is_complete = False  # or else each part takes its own repeats
        self._signs: list[Sign] = []
        self._directions: list[Direction] = []

    def add(self, signs: Iterable[Sign]) -> None:
        for time, kind, numbers, times in signs:
            self._signs.append(Sign(round(time, DECIMALS), kind, numbers, times))

    def sign(self, time: float, kind: SignKind) -> None:
        self.add([Sign(time, kind)])

    def direction(self, time: float, meaning: Meaning, opens_bar: bool = False) -> None:
        self._directions.append(Direction(round(time, DECIMALS), meaning, opens_bar))

    def words(self, time: float, text: str, opens_bar: bool = False) -> None:
        if meaning := meaning_of(text):
            self.direction(time, meaning, opens_bar)

    def finish(self, piece: Piece) -> tuple[Piece, tuple[Sign, ...], tuple[Passage, ...]]:
        """The piece with whole and numbered bars, its signs, and its playing order."""
        signs: tuple[Sign, ...] = ()
        order: tuple[Passage, ...] = ()
        if self._signs or self._directions:
            lines = [*piece.bar_starts.tolist(), piece.end]
            signs = settled_signs(self._signs, self._directions, lines)
            piece = without_splits_at(signs, piece)
        if self.part_order and self.part_starts:
            order = playing_order(self._by_parts(signs, piece.end), piece)
        elif any(sign.kind != "double bar" for sign in signs):
            order = order_by_signs(signs, piece)
        if self.bar_numbers and len(piece.bar_starts):
            piece = piece.but(bar_numbers=self._numbers(piece.bar_starts))
        return piece, signs, order

    def _by_parts(self, signs: Sequence[Sign], end: float) -> Iterator[Passage]:
        """Music before the first part is played first, and a part that the order omits, last."""
        starts = {round(time, DECIMALS): name for time, name in sorted(self.part_starts.items())}
        spans = dict(zip(starts.values(), pairwise([*starts, end]), strict=True))
        named = dict.fromkeys(self.part_order)
        if len(spans) < len(starts) or not named.keys() & spans.keys():
            yield from unfold(signs, 0.0, end)  # the order doesn't fit the score
            return
        own = [] if self.order_is_complete else [s for s in signs if s.kind not in JUMPS]
        played = {name: list(unfold(own, *span)) for name, span in spans.items()}
        yield from unfold(own, 0.0, min(starts))
        for name in chain(self.part_order, (name for name in spans if name not in named)):
            yield from played.get(name, ())

    def _numbers(self, bar_starts: Floats) -> Ints:
        """A bar without a number counts on from the last, as far as the next leaves room."""
        times = np.array([*self.bar_numbers]).round(DECIMALS).tolist()
        printed = dict(zip(times, self.bar_numbers.values(), strict=True))
        numbers = list(map(printed.get, bar_starts.tolist()))
        known = [(bar, number) for bar, number in enumerate(numbers) if number is not None]
        if not known:
            return np.empty(0, np.int64)
        first, number = known[0]
        numbers[:first] = [max(number - before, 0) for before in range(first, 0, -1)]
        for (bar, number), (later, following) in pairwise([*known, (len(numbers), sys.maxsize)]):
            if later > bar + 1:
                counted = range(number + 1, number + later - bar)
                numbers[bar + 1 : later] = [max(min(n, following - 1), number) for n in counted]
        return np.array(numbers, np.int64)
