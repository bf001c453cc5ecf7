"""The words of a song, syllable by syllable. They stay in the reading, and never reach a piece."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

# Chinese, Japanese, Thai, Lao, Burmese and Khmer, with their punctuation.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
)
_HYPHENATED = re.compile(r"(-*) ?(.*?)((?<! )-+)?", re.DOTALL)
PUNCTUATION = tuple(",.;:!?)»”—…\u2013\u3001\u3002\uff0c\uff01\uff1f")  # after a word
FEWEST_SYLLABLES = 8  # that show a piece to be sung; fewer may be a title
LETTER = re.compile(r"[^\W_]")


class Syllable(NamedTuple):
    quarter: float
    text: str  # without the spaces and hyphens that join it to its neighbours
    starts_word: bool = True
    track: int | None = None  # None in MIDI, whose lyrics belong to no part
    verse: int = 1
    starts_line: bool = False  # on a karaoke screen


Lyrics = Callable[[], Sequence[Syllable]]  # in order of time


class Deferred:
    """Lyrics that are worked out once, when they are first asked for: sections need none."""

    def __init__(self, work: Lyrics) -> None:
        self._work = work
        self._syllables: Sequence[Syllable] | None = None

    def __call__(self) -> Sequence[Syllable]:
        if self._syllables is None:
            self._syllables, self._work = self._work(), tuple
        return self._syllables


def with_hyphens(text: str, first: str | None, last: str | None) -> str:
    """From MusicXML's names for the place in their words of a note's first and last syllable."""
    return "-" * (first in ("middle", "end")) + text + "-" * (last in ("begin", "middle"))


def from_hyphenated(written: Iterable[Syllable]) -> list[Syllable]:
    """A score's syllables, where a hyphen on either side joins two of one part and verse."""
    syllables = []
    latest: dict[tuple[int | None, int], tuple[str, str | None]] = {}
    for syllable in sorted(written, key=lambda syllable: syllable.quarter):
        parts = _HYPHENATED.fullmatch(" ".join(syllable.text.split()).strip("_"))
        if parts and LETTER.search(parts[2]):
            line = syllable.track, syllable.verse
            text, hyphen = latest.get(line, ("", None))
            is_joined = hyphen or (parts[1] and not text.endswith(PUNCTUATION))
            syllables.append(syllable._replace(text=parts[2], starts_word=not is_joined))
            latest[line] = parts[2], parts[3]
    return syllables


def words_go_on(syllables: Sequence[Syllable]) -> list[bool]:
    """For each syllable, whether the next of its part and verse belongs to the same word."""
    is_joined: dict[tuple[int | None, int], bool] = {}
    backwards = []
    for syllable in reversed(syllables):
        line = syllable.track, syllable.verse
        backwards.append(is_joined.get(line, False))
        is_joined[line] = not syllable.starts_word
    return backwards[::-1]


def is_unspaced(text: str) -> bool:
    """Whether it is in a script that puts no spaces between its words."""
    return not text.isascii() and bool(_UNSPACED.search(text))


def as_text(syllables: Iterable[Syllable]) -> str:
    text = ""
    for syllable in syllables:
        is_apart = syllable.starts_word and not (
            is_unspaced(text[-1:]) and is_unspaced(syllable.text[:1])
        )
        text += " " * is_apart + syllable.text
    return text.strip()
