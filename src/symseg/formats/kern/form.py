"""How kern writes a score's form: bar lines, labels with an expansion list, and text."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, count, product
from string import ascii_uppercase

from symseg.formats.form import WrittenForm
from symseg.formats.repeats import order_by_signs
from symseg.formats.signs import Passage, Sign, SignKind, ending_numbers, in_order
from symseg.formats.stated_orders import signs_for
from symseg.formats.written_bars import WrittenBar
from symseg.piece import EPSILON, Piece

EXPANSION_LIST = re.compile(r"\*>([^\[]*)\[([^\]]*)")
_NUMBER = re.compile(r"=+(\d{1,9})")
_REPEATS: dict[SignKind, re.Pattern[str]] = {
    "repeat end": re.compile(r":[|!:]"),
    "repeat start": re.compile(r"[|!:]:"),
}
_DOUBLE_BAR = re.compile(r"==|[|!]{2}")
_TEXT = re.compile(r"!!?LO:TX:(?:[^:]*:)*?t=([^:]*)|!!!OMD:(.*)|!!?(?!LO:)([^!:]{1,40})$")
_ENDING = re.compile(r"(.*\D)(\d\d?)")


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


def words_in(comment: str) -> list[str]:
    """The text of a layout comment, of a movement's heading, or of a short plain comment."""
    return [match[match.lastindex or 0] for match in map(_TEXT.match, comment.split("\t")) if match]


def endings_among(labels: Mapping[float, str]) -> Iterator[Sign]:
    """After the label A, the labels A1 and A2 are its endings."""
    strain = None
    for time, label in labels.items():
        if (match := _ENDING.fullmatch(label)) and match[1] == strain:
            yield Sign(time, "ending", ending_numbers(match[2]))
        else:
            strain = label


def bar_style(before: Container[SignKind], after: Container[SignKind]) -> str:
    """What follows the number of a bar line, from the signs of the bars on its two sides."""
    if "repeat start" in after:
        return ":|!|:" if "repeat end" in before else "!|:"
    return ":|!" if "repeat end" in before else "||" if "double bar" in before else ""


def text_comment(text: str, opens: bool) -> str:
    """Words over the next note, or words that end at the next bar line."""
    return f"!!LO:TX:a:B{'' if opens else ':rj'}:t={text}"


def signs_and_list(
    piece: Piece, signs: Sequence[Sign], order: Sequence[Passage] | None
) -> tuple[Sequence[Sign], Sequence[Passage]]:
    """The signs to write and, where bar lines can't say how the piece is played, its order."""
    if order is not None:
        signs = signs_for(order, signs, piece)
    signed = order_by_signs(signs, piece)
    if order is None or signed == tuple(order):
        needs_list = any(sign.numbers or sign.times > 2 for sign in signs)
        return signs, signed if needs_list else ()
    labelled = (Sign(time, "double bar") for time in set(chain(*order)))
    return in_order({*signs, *labelled}), order


def labels_for(bars: Sequence[WrittenBar], order: Sequence[Passage]) -> dict[int, list[str]]:
    """The interpretations that open each bar, with an expansion list for the order."""
    if not order:
        return {}
    starts = [bar.start for bar in bars]
    spans = [[bisect_left(starts, time - EPSILON) for time in passage] for passage in order]
    edges = {0, *chain(*spans), *(i + 1 for i, bar in enumerate(bars) if bar.closes_ending)}
    letters = ("".join(name) for size in count(1) for name in product(ascii_uppercase, repeat=size))
    names, strain = {}, ""
    for index, bar in enumerate(bars):
        if ending := bar.signs.get("ending"):
            names[index] = f"{strain}{ending.numbers[0]}"
        elif index in edges or "repeat start" in bar.signs:
            names[index] = strain = next(letters)
    played = ",".join(names[bar] for span in spans for bar in range(*span) if bar in names)
    labels = {bar: [f"*>{name}"] for bar, name in names.items()}
    return labels | {0: [f"*>[{played}]", *labels[0]]}
