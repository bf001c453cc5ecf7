"""The syllables of a tune's `w:` fields, each under its note."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symseg.formats.abc.escapes import unescaped
from symseg.formats.lyrics import Syllable
from symseg.piece import EPSILON

# A syllable with the hyphen that closes it, or a sign that passes over a note or to a bar line.
_TOKEN = re.compile(r"(?P<text>(?:\\.|[^\s\-_*|\\])+)(?P<hyphen>-?)|[-_*|]")


@dataclass
class Underlay:
    """One voice's music, line by line, and the words that are written under it."""

    bar_starts: Sequence[float]  # which grow as the voice is read
    _unsung: list[list[tuple[float, int]]] = field(default_factory=list)  # times and tracks
    _verses: list[tuple[list[list[tuple[float, int]]], int, str]] = field(default_factory=list)

    def add_notes(self, notes: list[tuple[float, int]]) -> None:
        self._unsung.append(notes)

    def add_words(self, text: str) -> None:
        """Fields that follow each other are verses, unless a backslash joins them."""
        lines, verse, earlier = self._verses[-1] if self._verses else ([], 0, "")
        if earlier.endswith("\\") and not self._unsung:
            self._verses[-1] = lines, verse, f"{earlier[:-1]} {text}"
        else:
            self._verses.append(
                (self._unsung, 1, text) if self._unsung else (lines, verse + 1, text)
            )
        self._unsung = []

    def syllables(self) -> Iterator[Syllable]:
        """Words go under the last line of music, or under all since the last words if they are
        too many for it."""
        for lines, verse, text in self._verses:
            tokens = list(_TOKEN.finditer(text))
            steps = sum(token[0] != "|" for token in tokens)
            is_long = bool(lines) and steps > 1.25 * len(lines[-1])
            notes = [note for line in (lines if is_long else lines[-1:]) for note in line]
            yield from self._aligned(tokens, notes, verse)

    def _aligned(
        self, tokens: list[re.Match[str]], notes: list[tuple[float, int]], verse: int
    ) -> Iterator[Syllable]:
        bars = [bisect_right(self.bar_starts, time + EPSILON) for time, _ in notes]
        index, bar, joint = 0, bars[0] - 1 if bars else 0, ""
        for token in tokens:
            if token[0] == "|":
                bar += 1
                index = bisect_right(bars, bar - 1, lo=index)
            elif index < len(notes):
                if token["text"]:
                    # A hyphen that is to be printed must not be taken for a joint.
                    text = unescaped(token["text"]).replace("~", " ").replace("\\-", "\u2010")
                    time, track = notes[index]
                    yield Syllable(time, joint + text + token["hyphen"], True, track, verse)
                joint = "" if token["text"] else "-" if token[0] == "-" else joint
                index, bar = index + 1, bars[index]
