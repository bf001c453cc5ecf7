"""Taking Form's analyses, by printed bar, laid on a movement whose repeats are played."""

import csv
import re
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from symseg.corpora.distant_listening import Movement, PlayedMeasures
from symseg.piece import DECIMALS, EPSILON, Floats
from symseg.segmentation import Segmentation

_LEVELS = 2  # the first columns, of up to eight
_BARS = re.compile(r"(\d+)([a-z]?)(?:-(\d+))?(?:= *(\d+)([a-z]?)(?:-(\d+))?)?")
_REPEAT = re.compile(r"Repeat: \d+[a-z]?[-:](\d+)")
_BEAT = re.compile(r"-?\d(\.\d+)?")
_NAMELESS = "X"
# An exposition is often repeated from its second or third bar, which a first ending leads up to.
_LEAD_IN_BARS = 2
# Heard again after less than this share of its length, a section only repeats its first part.
_WHOLE_REPEAT = 0.75

_Bar = tuple[int, str]  # 65a is a second ending, or the second half of bar 65


class _Cells(NamedTuple):
    beat: float  # from 1, or negative for an upbeat to the bar
    names: tuple[str, ...]  # for each level; empty where no segment starts


class FormTable(NamedTuple):
    rows: dict[_Bar, _Cells]
    repeat_ends: list[int]


def read_form_table(text: str) -> FormTable:
    """A row such as 125-132=1-8 copies earlier rows, and its own cells override the first."""
    table = FormTable({}, [])
    for row in csv.reader(text.splitlines()):
        bars, beat, *names = (cell.strip() for cell in [*row, "", "", "", ""][: 2 + _LEVELS])
        if repeat := _REPEAT.fullmatch(bars):
            table.repeat_ends.append(int(repeat[1]))
        elif match := _BARS.fullmatch(bars):
            bar = int(match[1]), match[2]
            if match[4]:
                source, last = int(match[4]), int(match[6] or match[4])
                own_last = int(match[3] or match[1])
                for step in range((own_last - bar[0] if own_last >= bar[0] else last - source) + 1):
                    copied = table.rows.get((source + step, "" if step else match[5]))
                    copied = copied if source + step <= last else None
                    table.rows[bar[0] + step, "" if step else bar[1]] = copied or _Cells(1, ())
            known = table.rows.get(bar, _Cells(1, ()))
            table.rows[bar] = _Cells(
                float(beat) if _BEAT.fullmatch(beat) else known.beat,
                tuple(own or other for own, other in zip_longest(names, known.names, fillvalue="")),
            )
    return table


def numbering_fault(table: FormTable, measures: PlayedMeasures) -> str:
    """Why the analyst's edition seems to count bars differently, or nothing."""
    theirs, ours = max(table.rows, default=(0,))[0], int(measures.number.max())
    repeated_from = measures.number[:-1][np.diff(measures.place) < 0]
    if table.repeat_ends and table.repeat_ends[0] not in repeated_from:
        return f"the analysis repeats from bar {table.repeat_ends[0]}, and the score doesn't"
    # A last bar of rest leaves no row among the notes, but only a repeat can confirm the count.
    if not 0 <= theirs - ours <= bool(table.repeat_ends):
        return f"the analysis has {theirs} bars, and the score {ours}"
    return ""


def played_level(table: FormTable, movement: Movement, level: int) -> Segmentation:
    """A segment starts at each of the level's names, and at each of a level above."""
    piece, measures, _ = movement
    heard = []
    for bar, (beat, names) in table.rows.items():
        if name := next(filter(None, reversed(names[: level + 1])), ""):
            heard += [(time, bar, name) for time in _times(table, bar, beat, measures).tolist()]
    heard.sort()
    first_downbeat = piece.bar_starts[np.searchsorted(piece.bar_starts, piece.pickup - EPSILON)]
    opening = max(first_downbeat, piece.onset[0]) + EPSILON
    name_at = {0.0: ""}
    for index, (time, bar, name) in enumerate(heard):
        if time >= piece.end:
            break
        before, bar_before, name_before = heard[index - 1] if index else (0.0, (-1, ""), "")
        bars_since = np.diff(piece.bar_at(np.array([before, time])))[0]
        if name == name_before != _NAMELESS and bars_since <= _LEAD_IN_BARS and bar < bar_before:
            continue
        end = next((later for later, other, _ in heard[index:] if other != bar), piece.end)
        if bar != bar_before or time - before >= _WHOLE_REPEAT * (end - time):
            name_at[time if time > opening else 0.0] = "" if name == _NAMELESS else name
    return Segmentation(np.array(list(name_at)[1:]).round(DECIMALS), labels=tuple(name_at.values()))


def _times(table: FormTable, bar: _Bar, beat: float, measures: PlayedMeasures) -> Floats:
    """Each time that a row's place is played."""
    number, letter = bar
    own = measures.number == number
    times = measures.downbeat + (beat - (beat > 0)) * measures.beat_length
    if own.any():
        reached = own & (measures.start <= np.maximum(times, measures.downbeat) + EPSILON)
        places = measures.place[own if letter or not reached.any() else reached]
        is_first_ending = not letter and (number, "a") in table.rows
        own &= measures.place == (places.min() if is_first_ending else places.max())
    if beat > 0:
        times = np.maximum(times, measures.start)
    is_target = np.append(False, np.diff(measures.place) < 0)
    past = measures.number - number
    resumed = is_target & (past > 0) & (past <= _LEAD_IN_BARS) & bool(table.rows[bar].names[0])
    return np.append(times[own], measures.start[resumed])
