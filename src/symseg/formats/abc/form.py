"""How ABC writes a tune's form: in bar lines, in words, and as an order of parts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symseg.core.limits import MAX_BARS
from symseg.formats.directions import Meaning, meaning_of
from symseg.formats.signs import Sign, ending_numbers, repeat_end
from symseg.piece import EPSILON

_BAR_LINE = re.compile(r"(:*)([|\[\]:]*?)(:*)(\d[\d,-]*)?")
_SYMBOLS: dict[str, Meaning] = {"S": "segno", "O": "coda"}
_ORDER = re.compile(r"(?:[A-Z)]\d{0,3}|[(.\s,-])+")
_PART_NAME = re.compile(r"[A-Z](?![\w'.])")


def bar_signs(time: float, text: str) -> list[Sign]:
    """What a bar line such as `:|2`, `::` or `|]` says, or an ending such as `[1,3`."""
    return [Sign(time, kind, numbers, times) for _, kind, numbers, times in _signs_of(text[:40])]


@lru_cache(maxsize=256)
def _signs_of(text: str) -> Sequence[Sign]:
    if not (match := _BAR_LINE.fullmatch(text)):
        return ()
    before, lines, after, numbers = match.groups()
    if not lines:  # "::", or a lone colon, which is a dotted bar line
        before = after = ":" * (len(before) > 1)
    signs = []
    if before or "]:" in lines or lines == "|:|":
        signs.append(repeat_end(0.0, len(before) + 1))
    if after:
        signs.append(Sign(0.0, "repeat start"))
    if numbers:
        signs.append(Sign(0.0, "ending", ending_numbers(numbers)))
    elif not before and not after and lines not in ("", "|", "[|]"):
        signs.append(Sign(0.0, "double bar"))
    return signs


def with_implied_starts(signs: Sequence[Sign], bar: float) -> Iterator[Sign]:
    """In ABC, a repeat that has no start goes back no further than the last double bar.

    It passes one that follows an upbeat, if the repeat's last bar leaves room for that upbeat.
    """
    start, double_bar = 0.0, None
    is_open = in_ending = False
    for sign in signs:
        time = sign.quarter
        if sign.kind == "repeat end":
            if double_bar is not None and double_bar < time and not is_open:
                room = -(time - double_bar) % bar if bar else 0.0
                if not (room > EPSILON and abs(double_bar - start - room) < EPSILON):
                    yield Sign(double_bar, "repeat start")
            start, double_bar, is_open, in_ending = time, None, False, False
        elif sign.kind == "ending":
            in_ending = 1 in sign.numbers
        elif sign.kind == "repeat start":
            is_open = True
        elif not in_ending:
            double_bar = time
        yield sign


@lru_cache(maxsize=1024)
def meaning_of_token(text: str) -> Meaning | None:
    """Of an annotation, a decoration or its one-letter symbol."""
    return _SYMBOLS.get(text) or meaning_of(text[1:-1].lstrip("^_<>@"))


def part_name(text: str) -> str | None:
    return match[0] if (match := _PART_NAME.match(text)) else None


def part_order(text: str) -> str:
    """The letters of a header's `P:A(AB)2C3` in full, or none if it holds other words."""
    if not _ORDER.fullmatch(text):
        return ""
    groups = [""]
    for symbol, count in re.findall(r"([A-Z()])(\d*)", text[:1000]):
        if symbol == "(":
            groups.append("")
            continue
        letters = groups.pop() if symbol == ")" and len(groups) > 1 else symbol.strip(")")
        groups[-1] += letters * int(count or 1)
        if len(groups[-1]) > MAX_BARS:
            return ""
    return "".join(groups)
