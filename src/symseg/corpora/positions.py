"""Where in a piece the positions of a label file lie."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.corpora.edited_rows import OVERRUN, quarter_at, snapped, with_edits_alone
from symseg.formats.labels.cells import UNITS, Position, Positions, stated_style
from symseg.piece import EPSILON, Floats, Piece
from symseg.prepare.bars import bar_numbers, downbeats, first_downbeat, printed_numbers
from symseg.prepare.grid.laying import laid_beat
from symseg.prepare.melody.style import notes_wanted
from symseg.prepare.music import Music
from symseg.prepare.view import View

_ROUNDING = 1e-4  # of the times in a table


class Reference(NamedTuple):
    """Inner boundaries, in the time of what the method sees."""

    quarters: Floats
    spans: Floats | None = None  # the earliest and latest time of each, unless all are exact
    names: tuple[str, ...] | None = None  # one for each segment


class _Mark(NamedTuple):
    """In the time of the file."""

    quarter: float
    name: str = ""
    until: float | None = None  # the end of its bar, if only the bar is known


def resolve(music: Music, positions: Positions) -> Reference:
    return _in_subject(music, _marks(_as_counted(music, stated_style(positions)), positions))


def _as_counted(music: Music, style: str | None) -> Music:
    """A table counts the notes of a line or the chords of a texture, whichever it was made for."""
    view = music.view
    if view.base is None or not view.is_melody or style in (None, view.style):
        return music
    return replace(music, view=view.base).with_melody(notes_wanted(None, style, True))


def _marks(music: Music, positions: Positions) -> list[_Mark]:
    positions = with_edits_alone(music.view, _with_typed_times(music.piece, positions))
    barred = music.view.barred.piece
    positions = _with_counted_bars(barred, positions)
    opening, counts_eighths = _opening(music, positions), _counts_eighths(barred, positions)
    marks = []
    for position in positions:
        try:
            is_start = position is opening or _is_start(position)
            start = _Mark(0.0, position.name)
            marks.append(start if is_start else _mark(music, position, counts_eighths))
        except SymsegError as error:
            raise SymsegError(f"{position.origin}: {error}") from None
    return marks


def at_quarters(music: Music, names: Mapping[float, str]) -> Reference:
    return _in_subject(music, [_Mark(*mark) for mark in names.items()])


def _with_counted_bars(piece: Piece, positions: Positions) -> Positions:
    """Of several bars with one printed number, a row means the first from the row above on."""
    bars: dict[float, list[int]] = {}
    for bar, number in enumerate(printed_numbers(piece).tolist(), not piece.pickup):
        bars.setdefault(number, []).append(bar)
    counted, reached = [], 0.0
    for position in positions:
        if position.measure is not None and not _is_start(position):
            own = bars.get(position.measure, [])
            if not own:
                raise SymsegError(
                    f"{position.origin}: it doesn't have a measure {position.measure:g}"
                )
            if position.bar is None:
                position = position._replace(bar=own[bisect_left(own, reached) % len(own)])
            elif position.bar not in own:
                raise SymsegError(
                    f"{position.origin}: bar {position.bar:g} is not measure "
                    f"{position.measure:g}; give only one of the two"
                )
        reached = position.bar or reached
        counted.append(position)
    return counted


def _is_start(position: Position) -> bool:
    """0 in any unit, whether or not there is a bar 0."""
    return position.beat in (None, 1) and not any(getattr(position, unit) for unit in UNITS)


def _goes_by_bar(position: Position) -> bool:
    is_exact = position.quarter is not None or position.note is not None
    return not is_exact and (position.seconds is None or position.beat is not None)


def _opening(music: Music, positions: Positions) -> Position | None:
    """Bar 1 opens the first segment, pickup and all, unless another row does."""
    if any(map(_is_start, positions)):
        return None
    first_note = music.view.to_barred(music.subject.onset[:1])
    first_bar = max(1, int(bar_numbers(music.view.barred.piece, first_note)[0]))
    early = (p for p in positions if _goes_by_bar(p) and (p.bar or 0) <= first_bar)
    opening = min(early, key=lambda position: (position.bar, position.beat or 1), default=None)
    return opening if opening and opening.beat in (None, 1) else None


def _with_typed_times(piece: Piece, positions: Positions) -> Positions:
    """A spreadsheet saves a typed 1:23 as 01:23:00, which shows by lying beyond the end."""
    clocks = [position.seconds or 0.0 for position in positions if position.has_hours]
    end = piece.seconds_at(np.array([piece.end + OVERRUN]))[0]
    if any(seconds % 60 for seconds in clocks) or max(clocks, default=0.0) <= end:
        return positions
    return [p._replace(seconds=(p.seconds or 0.0) / 60) if p.has_hours else p for p in positions]


def _mark(music: Music, position: Position, counts_eighths: bool) -> _Mark:
    piece, onsets, barred = music.piece, music.view.struck, music.view.barred
    if position.quarter is not None:
        quarter = position.quarter
    elif position.note is not None and (music.view.is_melody or position.bar is None):
        if position.note >= len(onsets):
            raise SymsegError(f"it doesn't have a note {position.note:g}")
        quarter = onsets[int(position.note)]
    elif position.seconds is not None and position.beat is None:
        quarter = snapped(music.view, quarter_at(piece, position.seconds))
    elif position.beat is not None:
        beat = _beat_time(barred, position.bar or 0, position.beat, counts_eighths)
        quarter = barred.to_file(np.array([beat]))[0]
    else:
        quarter, end = barred.to_file(np.array(_bar_times(barred.piece, position.bar or 0)))
        if music.view.is_melody:
            return _Mark(quarter, position.name, end)
    if quarter > piece.end + OVERRUN:
        unit = "quarter" if position.quarter is not None else "seconds"
        raise SymsegError(f"{unit} {getattr(position, unit):g} lies beyond its end")
    _check_agreement(music, position, quarter)
    return _Mark(float(quarter), position.name)


def _check_agreement(music: Music, position: Position, quarter: float) -> None:
    """Where it can't be told which of two columns was corrected."""
    unit, given = ("note", position.note) if music.view.is_melody else ("bar", position.bar)
    if given is None:
        return
    at = np.array([quarter])
    if music.view.is_melody:
        allowed = [music.view.notes_from(at)[0]]
    else:
        allowed = [bar_numbers(music.subject, music.view.from_file(at) + _ROUNDING)[0]]
        if position.measure is None and position.note is not None:
            allowed.append(_bar_in_version_1(music, quarter))
    if given not in allowed:
        raise SymsegError(
            f"{unit} {given:g} is not at quarter {quarter:g}; give only one of the two"
        )


def _bar_in_version_1(music: Music, quarter: float) -> int:
    """Tables without `measure` have the file's own bars, and count one that a sign splits twice."""
    signs = [sign.quarter for sign in music.reading.signs if sign.quarter < quarter + EPSILON]
    splits = np.setdiff1d(signs, [0.0, *music.piece.bar_starts])
    return int(bar_numbers(music.piece, np.array([quarter]))[0]) + len(splits)


def _bar_times(piece: Piece, bar: float) -> tuple[float, float]:
    lines, index = piece.bar_starts, int(bar) - (not piece.pickup)
    if not 0 <= index < len(lines):
        raise SymsegError(f"it doesn't have a bar {bar:g}")
    return float(lines[index]), float(lines[index + 1]) if index + 1 < len(lines) else piece.end


def _counts_eighths(piece: Piece, positions: Positions) -> bool:
    """6/8 has two beats, unless the labels count further."""
    for position in positions:
        index = int(position.bar or 0) - (not piece.pickup)
        if position.beat and 0 <= index < len(piece.bar_starts):
            meter = piece.meter_at(piece.bar_starts[index])
            if meter.is_compound and position.beat >= meter.numerator / 3 + 1:
                return True
    return False


def _beat_time(barred: View, bar: float, beat: float, counts_eighths: bool) -> float:
    piece = barred.piece
    start, end = _bar_times(piece, bar)
    meter = piece.meter_at(start)
    length = laid_beat(barred) or (4 / meter.denominator if counts_eighths else meter.beat_length)
    origin = float(downbeats(piece, np.array([start]))[0])
    if origin + (beat - 1) * length < start - 0.01 * length:  # counted from the pickup's start
        origin = start
    quarter = origin + (beat - 1) * length
    # 2.67 stands for two and two thirds.
    if abs((exact := origin + round((beat - 1) * 12) / 12 * length) - quarter) < 0.01 * length:
        quarter = exact
    if not start - EPSILON <= quarter < end - EPSILON:
        raise SymsegError(f"it doesn't have a beat {beat:g} in bar {bar:g}")
    return quarter


def _in_subject(music: Music, marks: list[_Mark]) -> Reference:
    subject = music.subject
    if music.view.is_melody:
        times, spans = _phrase_starts(music, marks)
    else:
        times = music.view.from_file(np.array([mark.quarter for mark in marks]))
        spans = np.stack([times, times], axis=1)
    downbeat = 0.0 if music.view.is_melody else first_downbeat(subject)
    is_first = times <= max(subject.onset[0], downbeat) + EPSILON
    inner = np.flatnonzero(~is_first & (times < subject.end - EPSILON))
    kept = inner[np.unique(times[inner], return_index=True)[1]]
    opening = sorted((marks[i] for i in np.flatnonzero(is_first)), key=lambda mark: mark.quarter)
    names = (opening[-1].name if opening else "", *(marks[index].name for index in kept))
    is_exact = np.array_equal(*spans[kept].T)
    return Reference(times[kept], None if is_exact else spans[kept], names if any(names) else None)


def _phrase_starts(music: Music, marks: list[_Mark]) -> tuple[Floats, Floats]:
    """A phrase starts at the next note that is struck or, given a bar, at any note in it.

    Where one note must stand for the bar, it is the one that follows the longest wait.
    """
    onsets = np.append(music.subject.onset, np.inf)
    waits = np.diff(onsets, prepend=onsets[0]).round(6)
    quarters = np.array([mark.quarter for mark in marks])
    written = music.view.grid_to_file(music.subject.onset) + EPSILON
    ends = np.searchsorted(written, [mark.until or 0.0 for mark in marks])
    is_bar = np.array([mark.until is not None for mark in marks], bool)
    in_bar = np.maximum(np.searchsorted(written, quarters), ends > 1)  # note 0 is no boundary
    firsts = np.where(is_bar, in_bar, music.view.notes_from(quarters))
    lasts = np.maximum(firsts, np.where(is_bar, ends - 1, 0))
    notes = firsts.copy()
    waits[firsts[~is_bar]] = -1  # taken
    for index in np.flatnonzero(is_bar):
        notes[index] += waits[firsts[index] : lasts[index] + 1].argmax()
        waits[notes[index]] = -1
    return onsets[notes], onsets[np.stack([firsts, lasts], axis=1)]
