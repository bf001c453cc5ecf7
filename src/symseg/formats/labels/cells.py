"""One boundary's position, from cells as people type them and spreadsheets save them."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from symseg.core.choices import STYLES
from symseg.core.markup import printable

UNITS = ("quarter", "note", "bar", "measure", "seconds")
NUMERIC = (*UNITS, "beat")
_LEVELS = {name: f"{name}s" for name in ("section", "subsection", "phrase")}
_BARS = ("bar", "measure")
_WHOLE = (*_BARS, "note")

_RANGE = re.compile(r"(.*?[^\se])\s*(?:[-\u2010-\u2015]+|\.\.+|to)\s*(\d.*)")
_BAR_WORD = re.compile(r"^(?:bars?|measures?|mm?|bb?|t)\.?\s*")
_BAR_AND_BEAT = re.compile(r"(\d+)\s*(?:[:|]|,?\s*b(?:eat)?\.?)\s*([\d.,]+)(?::00)?")
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)(?: ?(am))?")
_SECONDS_WORD = re.compile(r"\s*s(?:ec(?:ond)?s?)?\.?$")
_NUMBER = re.compile(r"\+?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<gap>[.,'\u2019\s])\d{3}(?:(?P=gap)\d{3})*(?:[.,]\d+)?")
_THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_LETTER = re.compile(r"[A-Za-z]{1,2}'*")
_EXPECTED = {
    **dict.fromkeys(_BARS, "a bar such as 9, a range such as 9-16, or a bar and beat such as 9:3"),
    "note": "a whole number of at least 0",
    "seconds": "a time such as 83.5 or 1:23",
}
_LONGEST_CELL = 60


class Position(NamedTuple):
    """One boundary, in one or more of the units."""

    origin: str = ""  # its file and row, for errors
    name: str = ""  # of the segment that starts here
    quarter: float | None = None
    note: float | None = None
    bar: float | None = None
    measure: float | None = None  # the bar's printed number
    beat: float | None = None
    seconds: float | None = None
    has_hours: bool = False  # written as h:mm:ss, which is also what a spreadsheet makes of m:ss
    level: str = ""  # in a table that holds several
    # As in our own tables, where they say what `note` counts.
    style: str = ""
    melody: str = ""


Positions = list[Position]


def stated_style(positions: Positions) -> str | None:
    """A row that somebody added may leave it blank."""
    return next((position.style for position in positions if position.style in STYLES), None)


def read_position(cells: Mapping[str, str], origin: str, decimal_marks: str = ".") -> Position:
    """`decimal_marks` are those that the file is known to use, which settles 1,234 and 1.234."""
    values: dict[str, float] = {}
    for unit in NUMERIC:
        if text := cells.get(unit):
            try:
                parsed = _read_cell(unit, text.lower(), decimal_marks)
            except ValueError as error:
                raise ValueError(f"{unit} is {text[:_LONGEST_CELL]!r}; {error}") from None
            if any(values.setdefault(key, value) != value for key, value in parsed.items()):
                bar = cells.get("bar") or cells["measure"]
                raise ValueError(f"bar {bar!r} and {unit} {text!r} disagree")
    if "beat" in values and values.keys().isdisjoint(_BARS):
        raise ValueError(f"beat {cells['beat']!r} has no bar")
    if not values:
        raise ValueError(f"it has no position; give one of {', '.join(UNITS)}")
    clock = _CLOCK.match(cells.get("seconds", ""))
    name = label_text(cells.get("label", ""), cells.get("name", ""))
    level = _LEVELS.get(cells.get("level", "").lower().removesuffix("s"), "")
    has_hours = bool(clock and clock[1])
    style, melody = cells.get("style", "").lower(), cells.get("melody", "")
    return Position(
        origin, name, has_hours=has_hours, level=level, style=style, melody=melody, **values
    )


def label_text(label: str, name: str) -> str:
    """A letter and a name go together, as in "B, chorus". Any other label stands alone."""
    label, name = (" ".join(printable(text).split()) for text in (label, name))
    return f"{label}, {name}" if name and _LETTER.fullmatch(label) else label or name


def decimal_mark(text: str) -> str:
    """The decimal mark of a number that can be read in only one way, or nothing."""
    found = re.search(r"\d([.,])\d+$", text[:_LONGEST_CELL])
    return found[1] if found and not _THOUSANDS_OR_FRACTION.fullmatch(text) else ""


def _read_cell(unit: str, text: str, marks: str) -> dict[str, float]:
    if len(text) > _LONGEST_CELL:
        raise _unexpected(unit)
    if text.isdecimal():
        return {unit: float(text)}
    text = _BAR_WORD.sub("", text) if unit in _BARS else text
    if span := _RANGE.fullmatch(text):
        first, last = (_read_point(unit, end, marks) for end in span.groups())
        if last[unit] < first[unit]:
            raise ValueError("the range ends before it starts")
        return first
    return _read_point(unit, text, marks)


def _read_point(unit: str, text: str, marks: str) -> dict[str, float]:
    if unit in _BARS and (both := _BAR_AND_BEAT.fullmatch(text)):
        return {unit: float(both[1]), "beat": _number(unit, both[2], ".,")}
    if unit == "seconds" and (clock := _CLOCK.fullmatch(text)):
        hours = int(clock[1] or 0)
        hours = hours % 12 if clock[4] else hours  # a spreadsheet shows 0:18 as 12:18:00 AM
        return {unit: 3600 * hours + 60 * int(clock[2]) + _number(unit, clock[3], ".,")}
    value = _number(unit, _SECONDS_WORD.sub("", text) if unit == "seconds" else text, marks)
    if unit in _WHOLE and not value.is_integer():
        raise _unexpected(unit)
    return {unit: value}


def _number(unit: str, text: str, marks: str) -> float:
    if unclear := _THOUSANDS_OR_FRACTION.fullmatch(text):
        whole, part = text.split(unclear[1])
        if unit in _WHOLE and int(part):
            return float(whole + part)
        if unclear[1] not in marks:
            raise ValueError(f"write {whole}{part} for thousands, or {text}0 for a fraction")
    elif grouped := _GROUPED.fullmatch(text):
        if re.search(rf"{re.escape(grouped['gap'])}(?!\d{{3}}\b)", text):
            raise _unexpected(unit)
        text = text.replace(grouped["gap"], "")
    if not _NUMBER.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
        raise _unexpected(unit)
    return value


def _unexpected(unit: str) -> ValueError:
    return ValueError(f"expected {_EXPECTED.get(unit, 'a number of at least 0')}")
