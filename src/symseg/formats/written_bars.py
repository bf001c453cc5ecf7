"""A piece's bars as notation has them: numbered, and split where a sign stands inside one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.formats.excerpts import signs_by_span
from symseg.formats.signs import LANDMARKS, OPENING, Sign, SignKind
from symseg.piece import EPSILON, Piece


class WrittenBar(NamedTuple):
    start: float
    number: int
    is_counted: bool  # unlike a pickup, or the second part of a split bar
    signs: dict[SignKind, Sign]  # those that open it, and those that close it
    closes_ending: tuple[int, ...] = ()  # the numbers of the bracket that stops with it


def written_bars(piece: Piece, signs: Sequence[Sign]) -> tuple[Piece, list[WrittenBar]]:
    """Also returns the piece with a bar line for each of them."""
    (signs,) = signs_by_span(signs, [0.0, piece.end])
    whole = np.append(0.0, piece.bar_starts[1:])
    times = np.array([sign.quarter for sign in signs])
    inside = times - whole[piece.bar_at(times)] > EPSILON
    lines = np.union1d(whole, times[inside & (times < piece.end - EPSILON)])
    own: dict[int, dict[SignKind, Sign]] = defaultdict(dict)
    for sign, line in zip(signs, lines.searchsorted(times - EPSILON).tolist(), strict=True):
        if sign.kind != "repeat start" or line:  # none is printed at the start of a piece
            own[line - (sign.kind not in OPENING)][sign.kind] = sign
    numbers = piece.bar_numbers
    if len(numbers) != len(whole):
        numbers = np.arange(len(whole)) + (not piece.pickup)
    counted = np.isin(lines, whole[bool(piece.pickup) :])
    rows = zip(lines.tolist(), numbers[piece.bar_at(lines)].tolist(), counted.tolist(), strict=True)
    bars = [WrittenBar(*row, own.get(bar, {})) for bar, row in enumerate(rows)]
    _close_endings(bars)
    return replace(piece, bar_starts=lines), bars


def _close_endings(bars: list[WrittenBar]) -> None:
    """A bracket runs to its repeat sign. The last one covers a single bar."""
    opened: int | None = None
    for index, bar in enumerate(bars):
        if opened is not None and bar.signs.keys() & {"ending", "repeat start"}:
            opened = None
        if "ending" in bar.signs:
            opened = index
            bars[index] = bar._replace(closes_ending=bar.signs["ending"].numbers)
        if opened is not None and "repeat end" in bar.signs:
            numbers, bars[opened] = (
                bars[opened].closes_ending,
                bars[opened]._replace(closes_ending=()),
            )
            bars[index], opened = bar._replace(closes_ending=numbers), None


def printed_words(signs: Sequence[Sign]) -> dict[SignKind, str]:
    """How a piece's jumps and their landmarks are printed."""
    kinds = {sign.kind for sign in signs}
    goal = " al Coda" if "to coda" in kinds else " al Fine" if "fine" in kinds else ""
    words: dict[SignKind, str] = {kind: kind.title() for kind in LANDMARKS}
    return words | {"da capo": f"D.C.{goal}", "dal segno": f"D.S.{goal}"}
