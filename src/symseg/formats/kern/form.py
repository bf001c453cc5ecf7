"""How kern writes a score's form: bar lines, labels with an expansion list, and text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from symseg.formats.form import WrittenForm
from symseg.formats.signs import Sign, SignKind, ending_numbers

EXPANSION_LIST = re.compile(r"\*>([^\[]*)\[([^\]]*)")
_NUMBER = re.compile(r"=+(\d{1,9})")
_REPEATS: dict[SignKind, re.Pattern[str]] = {
    "repeat end": re.compile(r":[|!:]"),
    "repeat start": re.compile(r"[|!:]:"),
}
_DOUBLE_BAR = re.compile(r"==|[|!]{2}")
_TEXT = re.compile(r"!!?LO:TX:(?:[^:]*:)*?t=([^:]*)|!!!OMD:(.*)|!!?(?!LO:)([^!:]{1,40})$")
_ENDING = re.compile(r"(.*\D)(\d)")


def read_bar_line(form: WrittenForm, time: float, token: str) -> None:
    number, kinds, is_final = parse_bar_line(token)
    if number is not None:
        form.bar_numbers[time] = number
    for kind in kinds:
        form.sign(time, kind)
    if is_final:
        form.direction(time, "final bar")


@lru_cache(maxsize=1024)
def parse_bar_line(token: str) -> tuple[int | None, tuple[SignKind, ...], bool]:
    """Its number, its signs, and whether it is a final bar."""
    digits = _NUMBER.match(token)
    kinds = [kind for kind, style in _REPEATS.items() if style.search(token)]
    is_double = not kinds and bool(_DOUBLE_BAR.search(token))
    number = int(digits[1]) if digits else None
    return number, ("double bar",) if is_double else tuple(kinds), is_double and "||" not in token


def words_in(comment: str) -> Iterator[str]:
    """The text of a layout comment, of a movement's heading, or of a short plain comment."""
    for token in comment.split("\t"):
        if match := _TEXT.match(token):
            yield match[match.lastindex or 0]


def endings_among(labels: Mapping[float, str]) -> Iterator[Sign]:
    """After the label A, the labels A1 and A2 are its endings."""
    strain = None
    for time, label in labels.items():
        if (match := _ENDING.fullmatch(label)) and match[1] == strain:
            yield Sign(time, "ending", ending_numbers(match[2]))
        else:
            strain = label
