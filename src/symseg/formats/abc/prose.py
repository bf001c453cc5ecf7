"""Tell words from music where a tune has both, with nothing to mark the words."""

import re
from collections.abc import Container

from symseg.formats.abc.tokens import DECORATION, INLINE_FIELD, QUOTED, telling_tokens

_BLOCK = "(?:text|ps|svg|ml|js)"
_TEXT_BLOCK = re.compile(rf"%%begin{_BLOCK}(?:[^%]+|%(?!%(?:begin|end){_BLOCK}))*+%%end")
_ENCLOSED = re.compile(rf"{QUOTED}|{DECORATION}|\+[^+|]{{1,40}}\+|{INLINE_FIELD}")
# These letters name no note. In music they are rare signs, which stand singly before a note.
_FOREIGN = re.compile(r"[h-tw]|[^\W\x00-\x7f]")
_SURE_WORD = re.compile(r"\b(?=[A-Za-z]*?(?:[h-tw]{2}|[A-Za-z][h-tw]\b(?!['(~.^_=\[])))[A-Za-z]+\b")
_ALONE = r"(?<![^\s|:\]])"  # after a space or a bar line
_LIKELY_WORD = re.compile(
    rf"{_SURE_WORD.pattern}"
    rf"|{_ALONE}(?:(?=[A-Za-z][a-z]*[h-tw])[A-Za-z][a-z]{{2,}}\b|D\.[CS]\.(?![^\s|:]))"
)
# Before the last bar line, only a capital tells a word from notes with signs, such as `kaekbe`.
_INNER_WORD = re.compile(
    rf"{_SURE_WORD.pattern}|{_ALONE}(?:(?=[A-Z][a-z]*[h-jl-tw])[A-Z][a-z]{{2,}}|D\.[CS]\.)(?![^\s|:])"
)
_HINT = re.compile(r"[h-tw]|D\.[CS]\.")
_CLOSING_BARS = ("|]", "||", ":|")


def without_text_blocks(text: str) -> str:
    """Each block such as `%%begintext` turned into one comment of the same length."""
    return _TEXT_BLOCK.sub(lambda block: "%" * len(block[0]), text)


def _bare(line: str, symbols: Container[str]) -> str:
    """The line with the same offsets, but without what is rightly written in words."""
    line = _ENCLOSED.sub(lambda words: "~" * len(words[0]), line)
    return _FOREIGN.sub(lambda letter: "~" if letter[0] in symbols else letter[0], line)


def without_words(line: str, symbols: Container[str]) -> str:
    """A line of the tune with spaces for its stray words, such as "Fine" or "Play twice"."""
    if not _HINT.search(line) or not _HINT.search(bare := _bare(line, symbols)):
        return line
    last_bar = bare.rfind("|") + 1
    if word := _LIKELY_WORD.search(bare, last_bar):
        holds_notes = last_bar or re.search(r"[A-Ga-g][,']*[\d/]", bare[: word.start()])
        line = line[: word.start()] if holds_notes else ""
    letters = list(line)
    for word in _INNER_WORD.finditer(bare, 0, len(line)):
        letters[word.start() : word.end()] = " " * len(word[0])
    return "".join(letters).rstrip()


def is_free_text(line: str, symbols: Container[str], last_music: str) -> bool:
    """Judge a line where text may stand, as after a blank line, which people also leave in music.

    `last_music` is the line before it if no bar line comes later, and otherwise empty.
    """
    bare = _bare(line, symbols)
    if "|" in bare:
        return len(_SURE_WORD.findall(bare)) > 1
    if _FOREIGN.search(bare) or any(token.lastgroup == "stray" for token in telling_tokens(line)):
        return True
    # What is left, such as "AABB", could be notes, but not once the tune has come to its end.
    has_lengths = re.search(r"[A-Ga-g][,']*[\d/]", bare)
    return last_music.endswith(_CLOSING_BARS) or (last_music.endswith("|") and not has_lengths)
