"""A piano roll, in rows of whole bars."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from symseg.piece import Floats
from symseg.prepare.bars import printed_numbers
from symseg.prepare.view import View
from symseg.results.drawing.strips import MARGIN, Drawing, Strip
from symseg.results.style import FAINT, INK, clock

_NOTES, _AXIS = 170, 24
_DRUM_ROWS = 4
_ROOM_FOR_NUMBER = 64


def piano_roll(barred: View, melody: View | None, width: int, row_quarters: float) -> Drawing:
    """Drums lie in a few rows at the bottom. With a melody, all else is grey."""
    piece, lines = barred.file, barred.to_file(barred.piece.bar_starts)
    edges = _row_edges(barred, lines, row_quarters)
    usual = np.median(np.diff(edges)[: max(len(edges) - 2, 1)])
    is_drum = piece.is_drum
    pitched = piece.pitch[~is_drum]
    low, high = (pitched.min() - 2, pitched.max() + 2) if len(pitched) else (0, 1)
    level = np.where(is_drum, low - 1 - piece.pitch % _DRUM_ROWS, piece.pitch)
    step = (_NOTES - 4) / (high - min(level.min() - 1, low))
    y, release = (high - level) * step, piece.onset + np.where(is_drum, 0, piece.duration)
    in_front = np.isin(np.arange(len(piece)), melody.members) if melody else ~is_drum
    pen = f'stroke-width="{min(max(step, 1.5), 7):.1f}"'
    strips = []
    for start, end in pairwise(edges.tolist()):
        scale = (width - 2 * MARGIN) / max(end - start, usual * (end == edges[-1]))
        sounds = (piece.onset < end) & ((piece.onset >= start) | (release > start + 1e-3))
        paths = list(_axis(barred, lines, start, end, scale))
        for chosen, colour in ((sounds & ~in_front, "#98a2ad"), (sounds & in_front, INK)):
            first, last = np.maximum(piece.onset[chosen], start), np.minimum(release[chosen], end)
            xs, lengths = MARGIN + (first - start) * scale, (last - first) * scale - 0.6
            path = _strokes(xs, xs + lengths.clip(0.8), y[chosen], width)
            paths.append(f'<path d="{path}" stroke="{colour}" {pen}/>' * bool(path))
        times, reach = [round(start, 6), round(end, 6)], (0.0, _NOTES)
        right = round(MARGIN + (end - start) * scale, 1)
        strips.append(Strip("".join(paths), _NOTES + _AXIS, times, [MARGIN, right], reach, reach))
    return Drawing(width, strips)


def _strokes(lefts: Floats, rights: Floats, ys: Floats, width: int) -> str:
    """Notes that overlap, as where instruments double each other, become one stroke."""
    if not len(ys):
        return ""
    order = np.lexsort((lefts, ys))
    lefts, rights, ys = lefts[order], rights[order], ys[order]
    shift = 2 * width * np.append(0, np.cumsum(np.diff(ys) > 0))  # lays the pitches end to end
    reached = np.maximum.accumulate(rights + shift)
    firsts = np.flatnonzero(np.append(True, (lefts + shift)[1:] > reached[:-1]))
    lengths = np.maximum.reduceat(rights, firsts) - lefts[firsts]
    strokes = np.column_stack([lefts[firsts], ys[firsts], lengths])
    return "M%.1f %.1fh%.1f" * len(strokes) % tuple(strokes.ravel().tolist())


def _row_edges(barred: View, lines: Floats, row_quarters: float) -> Floats:
    rows = math.ceil(barred.piece.end / row_quarters)
    if len(lines) < 2 * rows:
        return np.linspace(0.0, barred.file.end, rows + 1)
    bars = 4 * math.ceil(len(lines) / rows / 4)
    inner = lines[bars + bool(barred.piece.pickup) : -1 : bars]
    return np.array([0.0, *inner[(inner > 0) & (inner < barred.file.end)], barred.file.end])


def _axis(barred: View, lines: Floats, start: float, end: float, scale: float) -> Iterator[str]:
    """Bar lines, and where there is room their numbers and times."""
    bars = np.flatnonzero((lines > start - 1e-6) & (lines < end - 1e-6))
    marked = lines[bars] if len(lines) > 1 else np.linspace(start, end, 8, endpoint=False)
    xs = (MARGIN + (marked - start) * scale).tolist()
    path = "".join(f"M{x:.1f} 0v{_NOTES}" for x in xs)
    yield f'<path d="{path}" stroke="#c9cfd6" stroke-width="0.6"/>'
    numbers = printed_numbers(barred.piece)[bars].tolist() if len(lines) > 1 else [None] * len(xs)
    right = MARGIN + (end - start) * scale
    every = 2 ** max(math.ceil(math.log2(1.3 * _ROOM_FOR_NUMBER * max(len(xs), 1) / right)), 0)
    rows = list(zip(xs, numbers, barred.file.seconds_at(marked).tolist(), strict=True))
    for x, number, seconds in rows[int(bool(barred.piece.pickup) and not start) :: every]:
        if x < right - _ROOM_FOR_NUMBER:
            text = f"bar {number} · " * (number is not None) + clock(seconds)[:-2]
            yield f'<text x="{x:.0f}" y="{_NOTES + 12}" font-size="10" fill="{FAINT}">{text}</text>'
