"""The signs that say in which order a score is played, and the words that stand for them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

# Of several at one time, those that close come before those that open.
SignKind = Literal[
    "repeat end",
    "fine",
    "to coda",
    "da capo",
    "dal segno",
    "double bar",
    "segno",
    "coda",
    "repeat start",
    "ending",
]
SIGN_KINDS: tuple[SignKind, ...] = get_args(SignKind)
OPENING = SIGN_KINDS[SIGN_KINDS.index("segno") :]
JUMPS: tuple[SignKind, ...] = ("da capo", "dal segno")
LANDMARKS: tuple[SignKind, ...] = (*JUMPS, "segno", "to coda", "coda", "fine")
MOST_PASSES = 32

_NUMBERS = re.compile(r"(\d+)(?:\.?\s*[-\u2013]\s*(\d+))?")


class Sign(NamedTuple):
    quarter: float
    kind: SignKind
    numbers: tuple[int, ...] = ()  # of an ending: the times through on which it is played
    times: int = 2  # of a repeat end: how often its music is played in all


class Passage(NamedTuple):
    """Written music that is played without a jump."""

    start: float
    end: float


def in_order(signs: Iterable[Sign]) -> tuple[Sign, ...]:
    return tuple(sorted(signs, key=lambda sign: (sign.quarter, SIGN_KINDS.index(sign.kind))))


def repeat_end(quarter: float, times: int | None) -> Sign:
    return Sign(quarter, "repeat end", times=min(max(times or 2, 2), MOST_PASSES))


@lru_cache(maxsize=256)
def ending_numbers(text: str) -> tuple[int, ...]:
    """The numbers of an ending, from "1", "1,3" or "1.-3."."""
    spans = [(int(first), int(last or first)) for first, last in _NUMBERS.findall(text[:80])]
    return tuple(n for n in range(1, MOST_PASSES + 1) if any(a <= n <= b for a, b in spans))
