"""A score as it is played, with its repeats and jumps written out."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import TypeVar

import numpy as np

from symseg.formats.signs import Passage, Sign
from symseg.piece import DECIMALS, DEFAULT_TEMPO, EPSILON, Floats, Ints, Meter, Piece, Tempo
from symseg.prepare.bars import printed_numbers
from symseg.prepare.playing import Playing, Stretch
from symseg.prepare.time_map import TimeMap
from symseg.prepare.view import View

Change = TypeVar("Change", Meter, Tempo)
_USUAL_STRAIN = 8  # bars
_NO_METER, _USUAL_TEMPO = Meter(0.0), Tempo(0.0, DEFAULT_TEMPO)


def unfold(view: View, order: Sequence[Passage], signs: Sequence[Sign]) -> View:
    """Each bar keeps its printed number, and a note that is held over a jump ends there."""
    written = view.piece
    edges = accumulate([passage.end - passage.start for passage in order], initial=0.0)
    *starts, end = [round(edge, DECIMALS) for edge in edges]
    written_starts = np.array([passage.start for passage in order])
    time = TimeMap(np.array(starts), written_starts, np.array([1.0] * len(order)))
    playing = Playing(time, end)
    notes, onset, room = _played_notes(written, playing)
    piece = written.only(notes).but(meters=_replayed(written.meters, _NO_METER, playing))
    lines, bars = _bar_lines(written, piece, playing)
    piece = piece.but(
        onset=onset.round(DECIMALS),
        duration=np.minimum(piece.duration, room).round(DECIMALS),
        end=end,
        bar_starts=lines,
        bar_numbers=printed_numbers(written)[bars],
        tempos=_replayed(written.tempos, _USUAL_TEMPO, playing),
        strain_starts=_strain_starts(written, signs, playing),
    )
    return view.derive(piece, notes, time)


def _played_notes(written: Piece, playing: Playing) -> tuple[Ints, Floats, Floats]:
    """The index and the onset of each, and the time that is left before the next jump."""
    times = written.onset.tolist()
    spans = [stretch.reached(times) for stretch in playing.stretches]
    notes = np.concatenate([np.arange(span.start, span.stop) for span in spans])
    columns = np.array([*zip(*playing.stretches, strict=True)]).repeat([*map(len, spans)], axis=1)
    start, end, written_start = columns[0], columns[1], columns[2]  # unpacking is slower
    onset = start + (written.onset[notes] - written_start)
    return notes, onset, end - onset


def _in_force(quarters: Sequence[float], stretch: Stretch) -> tuple[int, list[float]]:
    """How many of the sorted written times come before a stretch or open it, and when it plays its
    start and each later one."""
    start, _, written_start, written_end = stretch
    begun = bisect_left(quarters, written_start + EPSILON)
    inner = quarters[begun : bisect_left(quarters, written_end - EPSILON)]
    return begun, [start, *[start + (quarter - written_start) for quarter in inner]]


def _replayed(changes: tuple[Change, ...], default: Change, playing: Playing) -> tuple[Change, ...]:
    """A jump restores the meter or tempo that holds where it lands."""
    if not changes or (len(changes) == 1 and not changes[0].quarter and changes[0] != default):
        return changes  # the same holds throughout
    quarters, held = [change.quarter for change in changes], [default]
    states = held + list(changes)
    for stretch in playing.stretches:
        begun, times = _in_force(quarters, stretch)
        for state, time in enumerate(times, begun):
            if states[state][1:] != held[-1][1:]:
                held.append(states[state]._replace(quarter=round(time, DECIMALS)))
    return tuple(held[1:])


def _bar_lines(written: Piece, played: Piece, playing: Playing) -> tuple[Floats, list[int]]:
    """With the index of the written bar that each opens.

    A jump is a bar line, unless the music on its two sides fits into one bar.
    """
    if not len(written.bar_starts):
        return written.bar_starts, []
    inner_lines = written.bar_starts[1:].tolist()
    lines: list[float] = []
    bars: list[int] = []
    before = None  # the last line or jump
    for stretch in playing.stretches:
        bar, own = _in_force(inner_lines, stretch)
        after = own[1] if len(own) > 1 else stretch.end
        fits = before is not None and after - before < played.meter_at(before).bar_length + EPSILON
        lines += own[fits:]
        bars += range(bar + fits, bar + len(own))
        before = own[-1]
    return np.array(lines).round(DECIMALS), bars


def _strain_starts(written: Piece, signs: Sequence[Sign], playing: Playing) -> Floats:
    """A strain's last ending belongs to it, and reaches to the next sign of any kind."""
    endings = {sign.quarter for sign in signs if sign.kind == "ending"}
    edges = {sign.quarter for sign in signs if sign.kind != "double bar"}
    edges |= {new.quarter for old, new in pairwise(signs) if old.kind == "ending"}
    starts = {*playing.times(sorted(edges - endings)), *playing.returns()}
    return np.array(sorted(starts - {0.0, *_inner_returns(written, signs, playing)}))


def _inner_returns(written: Piece, signs: Sequence[Sign], playing: Playing) -> Iterator[float]:
    """Where a short repeat only makes up a part that is itself repeated, as in `P:AAB`."""
    passes = {sign.quarter: sign.times for sign in signs if sign.kind == "repeat end"}
    jumps = [
        (round(old.written_end, DECIMALS), new.written_start, new.start)
        for old, new in pairwise(playing.stretches)
    ]
    for (end, start), run in groupby(jumps, lambda jump: jump[:2]):
        times, own = [jump[2] for jump in run], passes.get(end, 1)
        if len(times) + 1 >= 2 * own and (
            end - start < _USUAL_STRAIN * written.meter_at(start).bar_length - EPSILON
        ):
            yield from (at for count, at in enumerate(times, 1) if count % own)
