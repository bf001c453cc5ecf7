"""Put marks into a kern score's own text."""

import re
from functools import partial

from symseg.core.markup import printable
from symseg.core.text import lines_of
from symseg.formats.kern.reader import MANIPULATORS, SECTION_COMMENT, split_tokens
from symseg.formats.marks import Marks, phrase_places, section_places
from symseg.formats.reading import Place, Reading

_SUBSECTION_COMMENT = "!!subsection:"
_KERN_PHRASE = re.compile(r"&*[{}][<>]?")


def one_line(text: str) -> str:
    """A tab or a line break in a name would end its token or its record."""
    return " ".join(printable(text).split())


def mark_kern(text: str, reading: Reading, marks: Marks) -> str:
    """Phrases go between `{` and `}`. Braces that were there move to a comment above their note,
    and earlier section comments to plain ones, so that the two analyses don't mix."""
    lines = lines_of(text)
    newline = "\r\n" if lines[0].endswith("\r\n") else lines[0][-1]
    above: dict[int, list[str]] = {}
    for index, column in reading.mark_places if marks.phrases else ():
        tokens = split_tokens(lines[index])
        comments = ["!"] * len(tokens)
        comments[column] = "!was: " + "".join(_KERN_PHRASE.findall(tokens[column]))
        above.setdefault(index, []).append("\t".join(comments))
        _replace_token(lines, (index, column), _KERN_PHRASE.sub("", tokens[column]))
    for first, last in phrase_places(reading, marks, partial(_rest_at, lines)):
        _replace_token(lines, first, "{" + split_tokens(lines[first[0]])[first[1]])
        _replace_token(lines, last, split_tokens(lines[last[0]])[last[1]] + "}")
    if marks.has_sections:
        lines = [re.sub("^!!(?=(sub)?section:)", "!!was ", line) for line in lines]
    levels = {SECTION_COMMENT: marks.sections, _SUBSECTION_COMMENT: marks.subsections}
    for opening, names in levels.items():
        for (index, _), name in section_places(reading, names):
            above.setdefault(index, []).append(f"{opening} {one_line(name)}")
    return "".join(
        "".join(comment + newline for comment in above.get(index, ())) + line
        for index, line in enumerate(lines)
    )


def _rest_at(lines: list[str], early: Place, note: Place) -> Place:
    """The note's own spine on the early line, if it has a rest there."""
    (index, _), (last, column) = early, note
    between = (split_tokens(line) for line in lines[index:last] if line.lstrip()[:1] == "*")
    is_same_spine = all(map(MANIPULATORS.isdisjoint, between))
    return (index, column) if is_same_spine and "r" in split_tokens(lines[index])[column] else None


def _replace_token(lines: list[str], place: Place, token: str) -> None:
    index, column = place
    old = list(re.finditer(r"\S(?:[^\t\r\n]*\S)?", lines[index]))[column]
    lines[index] = lines[index][: old.start()] + token + lines[index][old.end() :]
