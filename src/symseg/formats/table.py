"""The table of music formats. It imports none of them, so that `--help` is instant.

A format's module defines `read(data) -> Reading`, and whichever of these it can do:

- `mark(data, reading, marks) -> bytes`: the file with marks added;
- `cut(data, reading, starts) -> list[bytes | None]`: one file for each segment. A format that is
  `played` also takes `origins`, the time that is 0 in each file;
- `write(piece, lyrics=...) -> bytes`, for a piece from another format. One that isn't `played`
  also takes the piece's `signs`, and the `order` in which it is played, if that is known;
- `layout(piece, signs, order) -> Layout | None`, if `write` can't give every order: how to write
  the piece so that it can, or None if it can as it stands;
- `contents(text) -> (header, [(number, text)])`, if a file may hold several pieces;
- `MARKS`: for each task, the marks that are read, in words.
"""

import importlib
from functools import cache
from typing import Any, NamedTuple

from symseg.core.choices import MIDI_SUFFIXES


class MusicFormat(NamedTuple):
    module: str
    suffixes: tuple[str, ...]  # it is written with the first
    is_written: bool = False  # it has `write`
    played: bool = False  # it holds a performance rather than written rhythm
    containers: tuple[str, ...] = ()  # suffixes that only a copy of such a file can have


FORMAT_TABLE = {
    "midi": MusicFormat("symseg.formats.midi.format", MIDI_SUFFIXES, True, True, (".rmi",)),
    "musicxml": MusicFormat(
        "symseg.formats.musicxml.format", (".musicxml", ".xml", ".mxl"), True, False, (".mxl",)
    ),
    "kern": MusicFormat("symseg.formats.kern.format", (".krn", ".kern", ".hum"), True),
    "abc": MusicFormat("symseg.formats.abc.format", (".abc",)),
}
FORMATS = {suffix: name for name, row in FORMAT_TABLE.items() for suffix in row.suffixes}


@cache
def load_format(name: str) -> Any:
    return importlib.import_module(FORMAT_TABLE[name].module)
