"""Find the tunes in an ABC tune book."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symseg.formats.abc.prose import without_text_blocks

_NUMBER_FIELD = re.compile(r"X:(?![|:])[ \t]*(\d{0,20})")
_END = r"(?:\r\n?+|\n)"
_FIELD_LINE = rf"(?:[A-Za-z]:|%)[^\r\n]*{_END}"
_UNNUMBERED_START = re.compile(
    rf"(?:\A|{_END}[ \t]*{_END})((?:(?!T:){_FIELD_LINE})*+(?=T:)(?:(?!K:){_FIELD_LINE})*+K:)"
)
_MUSIC = re.compile(rf"(?<![^\r\n])K: *[A-G][^\r\n]*{_END}(?:{_FIELD_LINE}){{0,20}}+[^\r\n|]*\|")
_SETTING = re.compile(r"(?<![^\r\n])(?:[LMIUm]:|%%[A-Za-z])[^\r\n]{0,200}[\r\n]")
_LONGEST_HEADER = 20_000
_MOST_SETTINGS = 100


def numbered_starts(text: str) -> Iterator[tuple[int, str]]:
    """The offset and the number of each X: line."""
    for field in _NUMBER_FIELD.finditer(text):
        start = field.start()
        while start and text[start - 1] in " \t":
            start -= 1
        if text.endswith("\ufeff", 0, start):  # where files were joined, even in mid-line
            yield start - 1, field[1]
        elif not start or text[start - 1] in "\r\n":
            yield start, field[1]


def _tune_starts(text: str) -> dict[int, str]:
    """The offset and the X: number of each tune. The number is empty where it has none."""
    text = without_text_blocks(text)
    starts = dict(numbered_starts(text))
    if not starts:
        starts = {start.start(1): "" for start in _UNNUMBERED_START.finditer(text)}
    first = next(iter(starts), 0)
    return {0: ""} | starts if not starts or _MUSIC.search(text, 0, first) else starts


def book_contents(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The header that holds for all tunes, and each tune's number and text from its X: line on."""
    numbers = _tune_starts(text)
    starts = list(numbers)
    header = text[: starts[0]]
    if len(header) > _LONGEST_HEADER and len(starts) > 1:  # a preface, not worth repeating
        header = "".join(_SETTING.findall(without_text_blocks(header))[-_MOST_SETTINGS:])
    spans = pairwise([*starts, len(text)])
    return header, [(numbers[start], text[start:end]) for start, end in spans]


def split_tunebook(text: str) -> Iterator[str]:
    """Each tune's text, behind the book's header."""
    header, tunes = book_contents(text)
    return (header + tune for _, tune in tunes)
