"""POP909 on its true bar lines for sections, and without any for beats."""

from collections.abc import Iterator
from dataclasses import replace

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
from symseg.corpora.retiming import FLAT_QUARTERS_PER_SECOND, on_beats, on_flat_grid
from symseg.piece import Meter
from symseg.prepare.grid.retiming import along


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    return read_songs(request, _with_beats if request.task == "beats" else _on_true_bars)


def _on_true_bars(song: ArrangedSong) -> Entry | LeftOut:
    """Time 0 becomes the start of the bar that holds the first note."""
    if isinstance(alignment := align(song), LeftOut):
        return alignment
    piece, (shift, beats_in_bar) = song.entry.piece, alignment
    counted = np.arange(len(song.beats), dtype=np.float64)
    # A first note that is played a little early moves onto its bar line.
    first = along(piece.seconds_at(piece.onset[:1]), song.beats, counted)[0] + 1 / 8
    origin = shift + (first - shift) // beats_in_bar * beats_in_bar
    barred = on_beats(piece, song.beats, counted - origin, Meter(0.0, beats_in_bar, 4))
    return with_sections(song, alignment, barred, lambda beats: beats - origin)


def _with_beats(song: ArrangedSong) -> Entry:
    downbeats = np.flatnonzero(song.is_downbeat)
    # An upbeat is the end of a bar that is as long as the first whole one, or longer if need be.
    opening = min(downbeats[0] - (downbeats[1] - downbeats[0]), -1)
    bar_starts, beats = np.append(opening, downbeats), np.arange(len(song.beats))
    numbers = beats - bar_starts[np.searchsorted(bar_starts, beats, side="right") - 1] + 1
    return replace(
        song.entry,
        piece=on_flat_grid(song.entry.piece),
        reference=FLAT_QUARTERS_PER_SECOND * song.beats,
        reference_labels=("", *map(str, numbers.tolist())),
    )


CORPUS = Corpus(
    title="POP909",
    about="Piano arrangements of Chinese pop songs, with sections of about 4 to 8 bars.",
    read=_read,
    tasks={"sections": Protocol(("exact", "one_bar")), "beats": Protocol(("beat", "downbeat"))},
    archives=ARCHIVES,
    size=SONGS,
)
