"""Syllables from a MIDI file's lyric events, or from its text events as in .kar files."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from symseg.formats.lyrics import LETTER, PUNCTUATION, Syllable, is_unspaced
from symseg.formats.midi.texts import SungWords, TimedText, read_words

_BREAK = re.compile(r"[\r\n/\\]")
_PARTS = re.compile(r"([\W_]*)(.*[^\W_])(.*)", re.DOTALL)
_HYPHEN = re.compile(r"[-_=]\s*$")
_NO_SIGN = re.compile(r"[-_=\s/\\<>^~\x00-\x1f]")  # only joins or parts syllables
_NOT_SUNG = ("@", "%")  # a .kar file's headers, and chord symbols
_LEAST_SPACED = 0.15  # of the syllables inside lines, in a file that marks its words by spaces
_FEWEST_TEXTS = 16  # at different times; fewer text events are remarks


class _Joint(NamedTuple):
    """What stands between the letters of two syllables."""

    is_line: bool
    is_spaced: bool
    is_hyphen: bool
    closing: str  # the punctuation that goes with the first
    opening: str


def midi_lyrics(data: bytes) -> list[Syllable]:
    return sung_syllables(read_words(data))


def sung_syllables(words: SungWords) -> list[Syllable]:
    """Of the two kinds of event, the one that times more syllables."""
    lyrics = find_syllables(words.lyrics)
    if not any(text.startswith(("@", "/", "\\")) for _, text in words.texts):  # no .kar file
        return lyrics
    least = max(1.25 * _count_times(lyrics), _FEWEST_TEXTS)
    texts = find_syllables(words.texts) if len(words.texts) > least else []
    return texts if _count_times(texts) > least else lyrics


def find_syllables(words: Sequence[TimedText]) -> list[Syllable]:
    """A space or a break may open a syllable, close the one before it, or stand between them.

    In a file or a script without spaces, only a hyphen joins two syllables.
    """
    if not words:
        return []
    sung, joints = _letters_and_joints(words)
    inside = [joint.is_spaced for joint in joints if not joint.is_line]
    has_spaces = sum(inside) > _LEAST_SPACED * len(inside)
    syllables: list[Syllable] = []
    for (quarter, text), before, after in zip(sung, joints, joints[1:], strict=False):
        starts_word = not syllables or (
            not before.is_hyphen
            and (
                before.is_line
                or before.is_spaced
                or not has_spaces
                or is_unspaced(text)
                or _is_new_word(syllables[-1].text, text)
            )
        )
        written = before.opening + text + after.closing
        syllables.append(Syllable(quarter, written, starts_word, starts_line=before.is_line))
    return syllables


def _letters_and_joints(words: Sequence[TimedText]) -> tuple[list[tuple[float, str]], list[_Joint]]:
    """There is a joint before each syllable, and one after the last."""
    split, joint = cache(_split), cache(_joint)  # a song repeats itself
    sung, joints, between = [], [], ["\n"]
    for quarter, text in words:
        if text.startswith(_NOT_SUNG):
            continue
        opening, letters, closing = split(text)
        if letters:
            joints.append(joint("".join(between), opening))
            sung.append((quarter, letters))
            between = []
        between.append(closing)
    return sung, [*joints, joint("".join(between), "")]


def _split(text: str) -> tuple[str, str, str]:
    """What stands before its letters, those, and the rest. A break among them ends the line."""
    if not (parts := LETTER.search(text) and _PARTS.match(text)):
        return "", "", text
    letters, breaks = _BREAK.subn(" ", parts[2])
    return parts[1], " ".join(letters.split()), "\n" * bool(breaks) + parts[3]


def _joint(closing: str, opening: str) -> _Joint:
    return _Joint(
        is_line=bool(_BREAK.search(closing + opening)),
        is_spaced=" " in closing + opening,
        is_hyphen=bool(_HYPHEN.search(closing) or opening.startswith("-")),
        closing=_NO_SIGN.sub("", closing),
        opening=_NO_SIGN.sub("", opening),
    )


def _is_new_word(before: str, text: str) -> bool:
    return before.endswith(PUNCTUATION) or (before[-1].islower() and text[0].isupper())


def _count_times(syllables: Sequence[Syllable]) -> int:
    return len({syllable.quarter for syllable in syllables})
