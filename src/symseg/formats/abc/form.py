"""How ABC writes a tune's form: in bar lines, in words, and as an order of parts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symseg.core.limits import MAX_BARS
from symseg.formats.directions import Meaning, meaning_of
from symseg.formats.signs import MOST_PASSES, Sign, ending_numbers

_BAR_LINE = re.compile(r"(:*)([|\[\]:]*?)(:*)(\d[\d,-]*)?")
_SYMBOLS: dict[str, Meaning] = {"S": "segno", "O": "coda"}
_ORDER = re.compile(r"(?:[A-Z)]\d{0,3}|[(.\s,-])+")
_PART_NAME = re.compile(r"[A-Z](?![\w'.])")


def bar_signs(time: float, text: str) -> Iterator[Sign]:
    """What a bar line such as `:|2`, `::` or `|]` says, or an ending such as `[1,3`."""
    if not (match := _BAR_LINE.fullmatch(text[:40])):
        return
    before, lines, after, numbers = match.groups()
    if not lines:  # "::", or a lone colon, which is a dotted bar line
        before = after = ":" * (len(before) > 1)
    if before or "]:" in lines or lines == "|:|":
        yield Sign(time, "repeat end", times=min(max(len(before), 1) + 1, MOST_PASSES))
    if after:
        yield Sign(time, "repeat start")
    if numbers:
        yield Sign(time, "ending", ending_numbers(numbers))
    elif not before and not after and lines not in ("", "|", "[|]"):
        yield Sign(time, "double bar")


def with_implied_starts(signs: Sequence[Sign]) -> Iterator[Sign]:
    """In ABC, a repeat that has no start goes back no further than the last double bar."""
    double_bar: float | None = None
    is_open = False
    for sign in signs:
        if sign.kind in ("repeat end", "ending"):
            if double_bar is not None and double_bar < sign.quarter and not is_open:
                yield Sign(double_bar, "repeat start")
            is_first_ending = sign.kind == "ending" and 1 in sign.numbers
            double_bar, is_open = None, is_first_ending
        elif sign.kind == "repeat start":
            is_open = True
        elif sign.kind == "double bar":
            double_bar = sign.quarter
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
