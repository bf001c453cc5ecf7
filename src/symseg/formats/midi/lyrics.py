"""Syllables from a MIDI file's lyric events, or from its text events as in .kar files."""

import re
from collections.abc import Sequence

from symseg.formats.lyrics import LETTER, PUNCTUATION, Syllable, is_unspaced
from symseg.formats.midi.texts import TimedText, read_words

_BREAK = re.compile(r"[\r\n/\\]")
_PARTS = re.compile(r"([\W_]*)(.*[^\W_])(.*)", re.DOTALL)
_HYPHEN = re.compile(r"[-_=]\s*$")
_NOT_SUNG = ("@", "%")  # a .kar file's headers, and chord symbols
_LEAST_SPACED = 0.15  # of the syllables inside lines, in a file that marks its words by spaces
_FEWEST_TEXTS = 16  # at different times; fewer text events are remarks


def midi_lyrics(data: bytes) -> list[Syllable]:
    """Of the two kinds of event, the one that times more syllables."""
    words = read_words(data)
    lyrics, texts = map(find_syllables, words)
    sung, timed = (len({syllable.quarter for syllable in found}) for found in (lyrics, texts))
    is_karaoke = any(text.startswith(("@", "/", "\\")) for _, text in words.texts)
    return texts if is_karaoke and timed > max(1.25 * sung, _FEWEST_TEXTS) else lyrics


def find_syllables(words: Sequence[TimedText]) -> list[Syllable]:
    """A space or a break may open a syllable, close the one before it, or stand between them.

    In a file or a script without spaces, only a hyphen joins two syllables.
    """
    quarters, texts, joints = [], [], ["\n"]
    for quarter, text in words:
        if text.startswith(_NOT_SUNG):
            continue
        if LETTER.search(text) and (parts := _PARTS.match(text)):
            joints[-1] += "\0" + parts[1]
            quarters.append(quarter)
            texts.append(parts[2])
            joints.append("\n" * bool(_BREAK.search(parts[2])) + parts[3])
        else:
            joints[-1] += text
    is_line = [bool(_BREAK.search(joint)) for joint in joints]
    is_spaced = [" " in joint and not line for joint, line in zip(joints, is_line, strict=True)]
    has_spaces = sum(is_spaced) > _LEAST_SPACED * is_line.count(False)
    syllables: list[Syllable] = []
    for index, (quarter, text) in enumerate(zip(quarters, texts, strict=True)):
        closing, _, opening = joints[index].partition("\0")
        is_joined = index > 0 and bool(_HYPHEN.search(closing) or opening.startswith("-"))
        is_parted = is_line[index] or is_spaced[index] or not has_spaces or is_unspaced(text)
        lacks_space = bool(syllables) and _is_new_word(syllables[-1].text, text)
        starts_word = (is_parted or lacks_space) and not is_joined
        written = _signs(opening) + " ".join(_BREAK.sub(" ", text).split())
        written += _signs(joints[index + 1].partition("\0")[0])
        syllables.append(Syllable(quarter, written, starts_word, starts_line=is_line[index]))
    return syllables


def _is_new_word(before: str, text: str) -> bool:
    return before.endswith(PUNCTUATION) or (before[-1].islower() and text[0].isupper())


def _signs(text: str) -> str:
    """Punctuation, without what only joins or parts syllables."""
    return re.sub(r"[-_=\s/\\<>^~\x00-\x1f]", "", text)
