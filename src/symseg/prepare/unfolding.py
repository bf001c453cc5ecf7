"""A score as it is played, with its repeats and jumps written out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeVar

import numpy as np

from symseg.formats.signs import Passage, Sign
from symseg.piece import DECIMALS, DEFAULT_TEMPO, EPSILON, Floats, Meter, Piece, Tempo
from symseg.prepare.bars import meter_lengths, printed_numbers
from symseg.prepare.time_map import TimeMap
from symseg.prepare.view import View

Change = TypeVar("Change", Meter, Tempo)
_USUAL_STRAIN = 8  # bars


def unfold(view: View, order: Sequence[Passage], signs: Sequence[Sign]) -> View:
    """Each bar keeps its printed number, and a note that is held over a jump ends there."""
    written = view.piece
    sources, ends = np.array(order).T
    edges = np.append(0.0, np.cumsum(ends - sources)).round(DECIMALS)
    time, end = TimeMap(edges[:-1], sources, np.ones(len(order))), float(edges[-1])
    onset, notes = time.passes(written.onset, end)
    room = edges[time.stretch_at(onset) + 1] - onset
    piece = replace(
        written.only(notes),
        onset=onset.round(DECIMALS),
        duration=np.minimum(written.duration[notes], room).round(DECIMALS),
        end=end,
        meters=_replayed(written.meters, Meter(0.0), time, end),
        tempos=_replayed(written.tempos, Tempo(0.0, DEFAULT_TEMPO), time, end),
        strain_starts=np.setdiff1d(
            _strain_starts(signs, time, end), list(_inner_returns(written, signs, time))
        ),
    )
    lines = _bar_lines(written, piece, time)
    numbers = printed_numbers(written)[written.bar_at(time.to_source(lines))]
    return view.derive(replace(piece, bar_starts=lines, bar_numbers=numbers), notes, time)


def _with_jumps(quarters: Sequence[float] | Floats, time: TimeMap, end: float) -> Floats:
    passes = time.passes(np.asarray(quarters, np.float64), end)[0]
    return np.union1d(passes.round(DECIMALS), time.starts)


def _replayed(
    changes: tuple[Change, ...], default: Change, time: TimeMap, end: float
) -> tuple[Change, ...]:
    """A jump restores the meter or tempo that holds where it lands."""
    quarters = [change.quarter for change in changes]
    times = _with_jumps(quarters, time, end)
    states = (default, *changes)
    current = np.searchsorted(quarters, time.to_source(times) + EPSILON)
    held: list[Change] = [
        states[i]._replace(quarter=at) for i, at in zip(current, times.tolist(), strict=True)
    ]
    return tuple(
        new for i, new in enumerate(held) if new[1:] != (held[i - 1] if i else default)[1:]
    )


def _bar_lines(written: Piece, played: Piece, time: TimeMap) -> Floats:
    """A jump is a bar line, unless the music on its two sides fits into one bar."""
    if not len(written.bar_starts):
        return written.bar_starts
    lines = _with_jumps(written.bar_starts, time, played.end)
    both_sides = np.append(lines[2:], played.end) - lines[:-1]
    fits = both_sides < meter_lengths(played, lines[:-1])[0] + EPSILON
    return np.delete(lines, 1 + np.flatnonzero(fits & np.isin(lines[1:], time.starts)))


def returns(time: TimeMap) -> Floats:
    """The times at which the playing jumps back."""
    return time.starts[1:][time.source_starts[1:] < time.source_ends()[:-1]]


def _strain_starts(signs: Sequence[Sign], time: TimeMap, end: float) -> Floats:
    """A strain's last ending belongs to it, and reaches to the next sign of any kind."""
    endings = {sign.quarter for sign in signs if sign.kind == "ending"}
    edges = {sign.quarter for sign in signs if sign.kind != "double bar"}
    edges |= {new.quarter for old, new in pairwise(signs) if old.kind == "ending"}
    passes = time.passes(np.array(sorted(edges - endings)), end)[0].round(DECIMALS)
    return np.setdiff1d(np.union1d(passes, returns(time)), 0.0)


def _inner_returns(written: Piece, signs: Sequence[Sign], time: TimeMap) -> Iterator[float]:
    """Where a short repeat only makes up a part that is itself repeated, as in `P:AAB`."""
    passes = {sign.quarter: sign.times for sign in signs if sign.kind == "repeat end"}
    sources = time.source_ends()[:-1].round(DECIMALS).tolist()
    jumps = zip(sources, time.source_starts[1:].tolist(), time.starts[1:].tolist(), strict=True)
    for (end, start), run in groupby(jumps, lambda jump: jump[:2]):
        times, own = [jump[2] for jump in run], passes.get(end, 1)
        is_short = end - start < _USUAL_STRAIN * written.meter_at(start).bar_length - EPSILON
        if is_short and len(times) + 1 >= 2 * own:
            yield from (at for count, at in enumerate(times, 1) if count % own)
