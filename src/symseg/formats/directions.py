"""What the words and symbols over a score say about its order, such as "D.C. al Fine"."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from symseg.formats.signs import JUMPS, SIGN_KINDS, Sign, SignKind, in_order

# A final bar and the heading of a trio may stand for a Fine that isn't written.
Meaning = SignKind | Literal["final bar", "trio"]

_WORDS: dict[Meaning, str] = {
    "da capo": r".*?\b(?:d\. ?c\b|da ?capo\b).*|(?-i:DC)(?: al .*)?",
    "dal segno": r".*?\b(?:d\. ?s\b|d[ae]l? ?segno\b).*|(?-i:DS)(?: al .*)?|al segno",
    "to coda": r"(?:to|al|alla|da) ?(?:the )?(?:coda|\U0001d10c)\W*",
    "fine": r"(?:il )?fine?\W*",
    "segno": r"segno\W*|\U0001d10b",
    "coda": r"coda\W*|\U0001d10c",
    "trio": r"(?:trio|alternativo|m[ei]nuett?o? (?:ii|2))\b.{0,10}",
}
_PATTERNS = {meaning: re.compile(text, re.IGNORECASE) for meaning, text in _WORDS.items()}
_MARKUP = re.compile(r"</?[bi]>|\\n|[\s()\[\]<>]+")
_CLOSING = (*JUMPS, "fine", "to coda")


class Direction(NamedTuple):
    quarter: float
    meaning: Meaning
    opens_bar: bool = False  # it stands after the bar line of its time, over the next bar


@lru_cache(maxsize=1024)
def meaning_of(words: str) -> Meaning | None:
    text = " ".join(_MARKUP.sub(" ", words[:200]).split())
    return next((meaning for meaning, known in _PATTERNS.items() if known.fullmatch(text)), None)


def settled_signs(
    signs: Iterable[Sign], directions: Sequence[Direction], lines: Sequence[float]
) -> tuple[Sign, ...]:
    """All signs in order, each once, with directions at the places that they are meant for.

    `lines` are the written bar lines, with the end of the piece.
    """
    found = {(sign.quarter, sign.kind): sign for sign in signs}
    if any(direction.meaning in SIGN_KINDS for direction in directions):
        placed = _placed(sorted(set(directions)), found, lines)
        found |= {(time, kind): Sign(time, kind) for kind, own in placed.items() for time in own}
    return in_order(sign for sign in found.values() if sign.quarter <= lines[-1])


def _placed(
    marks: list[Direction], signs: Container[tuple[float, SignKind]], lines: Sequence[float]
) -> dict[SignKind, list[float]]:
    def closing(mark: Direction) -> float:
        """Words stand anywhere in the last bar that they close, or just past its double bar."""
        after = min(bisect_right(lines, mark.quarter), len(lines) - 1)
        if not after or lines[after - 1] != mark.quarter:
            return lines[after]
        here, then = (
            (time, "double bar") in signs or (time, "repeat end") in signs
            for time in (mark.quarter, lines[after])
        )
        is_late = here and not then and (mark.quarter, "ending") not in signs
        return lines[after] if mark.opens_bar and not is_late else mark.quarter

    def times(meaning: Meaning) -> list[float]:
        own = (mark for mark in marks if mark.meaning == meaning)
        return sorted({closing(mark) if meaning in _CLOSING else mark.quarter for mark in own})

    placed = {kind: times(kind) for kind in SIGN_KINDS}
    later_segnos = [m for m in marks if m.meaning == "segno" and m.quarter > placed["segno"][0]]
    if not placed["dal segno"]:  # older scores send the player back with a second segno
        placed["dal segno"] = sorted({closing(mark) for mark in later_segnos})
    backwards = set(placed["dal segno"])
    beside_jump = {mark.quarter for mark in later_segnos if closing(mark) in backwards}
    placed["segno"] = [time for time in placed["segno"] if time not in beside_jump]
    placed["da capo"] = [time for time in placed["da capo"] if time not in backwards]
    if jumps := placed["da capo"] + placed["dal segno"]:
        _add_stop(placed, min(jumps), times("trio") or times("final bar"), lines)
    return placed


def _add_stop(
    placed: dict[SignKind, list[float]], jump: float, hints: list[float], lines: Sequence[float]
) -> None:
    """Where a reprise ends that has no words for it: at a coda sign, a trio or a final bar."""
    if placed["to coda"]:
        return
    if placed["coda"] and placed["coda"][0] < jump:
        placed["to coda"] = [lines[bisect_left(lines, placed["coda"].pop(0))]]
    elif not placed["fine"]:
        starts = (lines[max(bisect_right(lines, hint) - 1, 0)] for hint in hints if hint < jump)
        placed["fine"] = [time for time in starts if time][-1:]
