"""The karaoke lines of `lakh_lines` in whole files, where the melody has to be found first."""

from collections.abc import Iterator
from dataclasses import replace

from symseg.corpora.catalog import lakh_lines
from symseg.corpora.corpus import Request
from symseg.corpora.entry import Entry, LeftOut


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    for entry in lakh_lines.CORPUS.read(request):
        yield replace(entry, melody_track=None) if isinstance(entry, Entry) else entry


CORPUS = replace(
    lakh_lines.CORPUS,
    title="Lakh karaoke files",
    about="Whole karaoke MIDI files without their names and lyrics, where each line is a phrase.",
    read=_read,
)
