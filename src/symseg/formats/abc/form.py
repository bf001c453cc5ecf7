"""How ABC writes a tune's form: bar lines with repeats and endings."""

import re
from collections.abc import Iterator

from symseg.formats.signs import MOST_PASSES, Sign, ending_numbers

_BAR_LINE = re.compile(r"(:*)([|\[\]:]*?)(:*)(\d[\d,-]*)?")


def bar_signs(time: float, text: str) -> Iterator[Sign]:
    """What a bar line such as `:|2`, `::` or `|]` says, or an ending such as `[1,3`."""
    if not (match := _BAR_LINE.fullmatch(text[:40])):
        return
    before, lines, after, numbers = match.groups()
    if not lines:  # "::", or a lone colon, which is a dotted bar line
        before = after = ":" * (len(before) > 1)
    if before or ":|" in lines:
        yield Sign(time, "repeat end", times=min(max(len(before), 1) + 1, MOST_PASSES))
    if after:
        yield Sign(time, "repeat start")
    if numbers:
        yield Sign(time, "ending", ending_numbers(numbers))
    elif not before and not after and lines not in ("", "|", "[|]"):
        yield Sign(time, "double bar")
