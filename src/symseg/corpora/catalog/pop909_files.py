"""POP909's sections in its files as they are, whose bar lines are false."""

from collections.abc import Iterator

import numpy as np

from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut
from symseg.corpora.pop909_songs import (
    ARCHIVES,
    SONGS,
    ArrangedSong,
    align,
    read_songs,
    with_sections,
)
from symseg.prepare.grid.retiming import along, quarters_at


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    return read_songs(request, _as_it_is)


def _as_it_is(song: ArrangedSong) -> Entry | LeftOut:
    if isinstance(alignment := align(song), LeftOut):
        return alignment
    piece, counted = song.entry.piece, np.arange(len(song.beats), dtype=np.float64)
    quarters = quarters_at(piece, song.beats)
    return with_sections(song, alignment, piece, lambda beats: along(beats, counted, quarters))


CORPUS = Corpus(
    title="POP909 files as they are",
    about="POP909's sections in its MIDI files as they are, whose bar lines are false.",
    read=_read,
    tasks={"sections": Protocol(("half_second",))},
    archives=ARCHIVES,
    size=SONGS,
)
