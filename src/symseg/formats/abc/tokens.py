"""The grammar of a line of ABC music."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

# \"o is an umlaut, and word processors curl quotation marks.
QUOTED = r'(?<!\\)"(?:[^"\\]+|\\"(?=[AEIOUaeiouy])|\\)*+"|"[^"]*"|“[^“”]*”'
INLINE_FIELD = r"\[[A-Za-z]:[^\]]{0,500}+\]"
# A lone "!" ends a line in old books, so spaces may stand only in a decoration made of words.
DECORATION = r"![^!\s|]+!|!(?=[^!|]{0,40}(?:[h-tw]|D\.[CS]\.))[\w.,'() -]{1,40}(?<!\ )!"
_PLUS_DECORATION = r"\+[\w.<>()/][\w.,'<>()/ -]{0,40}\+"
# "=3D" is a natural sign that once went by mail.
_SIGN = r"(?:\^\^?|__?)(?:\d{0,3}/\d{0,3})?|=(?:3D)?"
_PITCH = rf"(?:(?P<sign>{_SIGN})|)(?P<name>[A-Ga-g][,']*|[zx])"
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

_TOKEN = rf"""(?:
      (?P<note>(?:{_PITCH}|(?P<chord>{_CHORD}))(?P<length>\d*/*\d*)
          (?:(?=[\ ().~uv]*+[A-Ga-g|^_=])|(?=(?:{_BEFORE_BROKEN}(?P<broken>>+|<+))?)))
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
    )"""
# Slurs, bowings and the like change nothing that is read, and many tunes have one at every note.
_PASSED_OVER = r"[\ ).~uv]{0,20}+(?:\((?![\d&,'])[.~uv]?+)?+"
TELLING_TOKEN = re.compile(_PASSED_OVER + _TOKEN, re.VERBOSE)
# The numbers of groups, by which they are found faster than by name.
NOTE, SIGN, NAME, CHORD, LENGTH, BROKEN = (
    TELLING_TOKEN.groupindex[part] for part in ("note", "sign", "name", "chord", "length", "broken")
)
_GROUP_NOTE = re.compile(rf"{_PITCH}(?P<length>\d*/*\d*)(?P<tie>-?)")
_GROUP_SILENT = re.compile(rf"{_PLUS_DECORATION}|{_GRACES}|{_SILENT}", re.VERBOSE)


@cache
def _any_token() -> re.Pattern[str]:
    return re.compile(rf"\ *+{_TOKEN}", re.VERBOSE)


def all_tokens(line: str) -> Iterator[re.Match[str]]:
    """With the slurs and signs that `TELLING_TOKEN` passes over, in the same groups."""
    return _any_token().finditer(line)


@lru_cache(maxsize=1024)
def notes_within(group: str) -> Sequence[tuple[str, str, str, str]]:
    """The accidental, name, length and tie of each note in a chord or a run of grace notes."""
    return _GROUP_NOTE.findall(_GROUP_SILENT.sub("", group[1:-1]))
