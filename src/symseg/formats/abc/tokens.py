"""The grammar of a line of ABC music."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from symseg.core.errors import UnreadableError

# \"o is an umlaut, and word processors curl quotation marks.
QUOTED = r'(?<!\\)"(?:[^"\\]+|\\"(?=[AEIOUaeiouy])|\\)*+"|"[^"]*"|“[^“”]*”'
INLINE_FIELD = r"\[[A-Za-z]:[^\]]{0,500}+\]"
# A lone "!" ends a line in old books, so spaces may stand only in a decoration made of words.
DECORATION = r"![^!\s|]+!|!(?=[^!|]{0,40}(?:[h-tw]|D\.[CS]\.))[\w.,'() -]{1,40}(?<!\ )!"
_PLUS_DECORATION = r"\+[\w.<>()/][\w.,'<>()/ -]{0,40}\+"
# "=3D" is a natural sign that once went by mail.
_SIGN = r"(?:\^\^?|__?)(?:\d{0,3}/\d{0,3})?|=(?:3D)?"
_NAME = r"[A-Ga-g][,']*+|[zx]"
_LENGTH = r"\d*+/*+\d*+"
# In brackets or, in old books, between plus signs, where "+ff+" means loud.
_CHORD = r"""
    \[ (?![A-Za-z]:|[\d|":\]]) [^\]|]* \]
  | \+ (?!f+\+) (?:[\^_=]*[A-Ga-g][,'\d/ -]*)++ \+
"""
_GRACES = r"\{[^{}]*\}"
_SILENT = rf"""
    {QUOTED} | {DECORATION} | \[r:[^\[\]]*\] | y[\d/]* | \([,'] | [\s().~`\\H-Wh-w\#*;?@\ufeff\x1a]
"""
_BEFORE_BROKEN = rf"(?:{_SILENT}|{_GRACES}|[-$]|\+[a-z]*[h-w][a-z]*\+)*+"

# A note, a rest or a chord, with the signs of a broken rhythm if they follow at once.
_NOTE = rf"(?:(?:|{_SIGN})(?:{_NAME})|{_CHORD}){_LENGTH}(?:>++|<++|)"
# Those signs may also follow later, where they are a silent token of their own.
_LATER_BROKEN = rf"(?:(?<=[<>|])|(?={_BEFORE_BROKEN}(?P<broken>>+|<+))|)"
_OTHER_TOKENS = rf"""
    | (?P<field>{INLINE_FIELD})
    | (?P<bar>(?!\](?![|:\[\]]|\s*$))(?:[|:\]]|\[(?=[|:\]]))+(?:\d[\d,-]*)?)
    | (?P<tuplet>\((?:[1-9]\d|[2-9])(?::\d{{0,3}}){{0,2}})
    | (?P<phrase_end>[!+](?:short|medium|long)phrase[!+])
    | (?P<section>"\^Section\ \d+[^"]*")
    | (?P<subsection>"_Subsection\ \d+[^"]*")
    | (?P<overlay>\(&|&\)|&+)
    | (?P<ending>\[\d[\d,-]*)
    | (?P<silent>{_SILENT}|{_PLUS_DECORATION}|\[(?=")|[<>]|=(?:20)?$)
    | (?P<graces>{_GRACES})
    | (?P<line_break>\$)
    | (?P<bang>!)
    | (?P<tie>-[,']?)
    | (?P<bars_rest>[ZX]\d{{0,6}})
    | (?P<stray>.)
"""
# Slurs, bowings and the like change nothing that is read, and many tunes have one at every note.
_PASSED_OVER = r"[\ ).~uv`]{0,20}+(?:\((?![\d&,'])[.~uv]?+)?+"
_IN_RUN = rf"{_PASSED_OVER}(?:{_NOTE}|\|(?![|:\]\d]|\[[|:\]]))"  # a note or a plain bar line
_RUN = rf"{_NOTE}(?:{_IN_RUN}){{0,999}}+"
_RUN_MEMBER = re.compile(_IN_RUN, re.VERBOSE)
_HEAD = re.compile(rf"({_SIGN}|)({_NAME})({_LENGTH})(-?)")
_GROUP_SILENT = rf"(?x){_PLUS_DECORATION}|{_GRACES}|{_SILENT}"
_NOTE_PARTS = re.compile(rf"(?s)({_PASSED_OVER})([\[+].*[\]+]|.*[A-Ga-g,'zx])({_LENGTH})(.*)")

# An accidental, a name, a length and a tie.
NoteHead = tuple[str, str, str, str]


@cache
def _grammar(before: str, notes: str) -> re.Pattern[str]:
    return re.compile(rf"{before}(?:(?P<note>{notes}{_LATER_BROKEN}){_OTHER_TOKENS})", re.VERBOSE)


def telling_tokens(line: str) -> Iterator[re.Match[str]]:
    """A token of the kind "note" is a run of notes and plain bar lines, often a whole line."""
    return _grammar(_PASSED_OVER, _RUN).finditer(line)


def all_tokens(line: str) -> Iterator[re.Match[str]]:
    """With each note alone, and with the slurs and signs that `telling_tokens` passes over."""
    return _grammar(r"\ *+", _NOTE).finditer(line)


def split_run(token: re.Match[str]) -> list[str]:
    """Each note or bar line, after what is passed over. A note has its broken rhythm."""
    return _RUN_MEMBER.findall(token["note"] + (token["broken"] or ""))


def note_parts(note: str) -> tuple[int, Sequence[NoteHead], str, str]:
    """Of a note from `split_run`: where it starts, its heads, its length and its broken rhythm."""
    passed_over, struck, length, broken = _NOTE_PARTS.findall(note)[0]
    heads = notes_within(struck) if struck[0] in "[+" else _HEAD.findall(struck)
    if not heads:
        raise UnreadableError(f"no note in the chord {struck[:40]!r}")
    return len(passed_over), heads, length, broken


@lru_cache(maxsize=1024)
def notes_within(group: str) -> Sequence[NoteHead]:
    """Those of a chord or of a run of grace notes."""
    return _HEAD.findall(re.sub(_GROUP_SILENT, "", group[1:-1]))
