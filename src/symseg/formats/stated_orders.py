"""Signs for an order of playing that a file states otherwise, as with `P:AABA`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symseg.formats.repeats import order_by_signs
from symseg.formats.signs import MOST_PASSES, Passage, Sign, in_order, repeat_end
from symseg.piece import Piece

_Jump = tuple[float, float]  # where it leaves and where it lands


def signs_for(order: Sequence[Passage], signs: Sequence[Sign], piece: Piece) -> Sequence[Sign]:
    """The written signs, unless they give another order and new ones can give this one."""
    if order_by_signs(signs, piece) == tuple(order):
        return signs
    jumps = Counter((earlier.end, later.start) for earlier, later in pairwise(order))
    double_bars = [sign for sign in signs if sign.kind == "double bar"]
    for reprise in (None, *(jump for jump in list(jumps)[:MOST_PASSES] if jump[1] < jump[0])):
        new = set(_repeats_and_skips(jumps - Counter([reprise] if reprise else [])))
        if reprise:
            new.update(_reprise(*reprise, order[-1].end, piece.end))
        if order_by_signs(tried := in_order([*double_bars, *new]), piece) == tuple(order):
            return tried
    return signs


def _repeats_and_skips(jumps: Counter[_Jump]) -> Iterator[Sign]:
    returns = {leaves: count for (leaves, lands), count in jumps.items() if lands < leaves}
    for (leaves, lands), count in jumps.items():
        if lands < leaves:
            yield from (Sign(lands, "repeat start"), repeat_end(leaves, count + 1))
        elif passes := returns.get(lands):
            yield Sign(leaves, "ending", tuple(range(1, passes + 1)))
            yield Sign(lands, "ending", (passes + 1,))
        else:
            yield from (Sign(leaves, "to coda"), Sign(lands, "coda"))


def _reprise(leaves: float, lands: float, stops: float, end: float) -> Iterator[Sign]:
    yield Sign(leaves, "dal segno" if lands else "da capo")
    if lands:
        yield Sign(lands, "segno")
    if stops < end:
        yield Sign(stops, "fine")
