"""What a user gets for a piece's beats."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

import numpy as np

from symseg.core.markup import printable
from symseg.formats.midi.regridding import regrid_midi
from symseg.formats.table import load_format
from symseg.prepare.grid.laying import beats_of
from symseg.prepare.music import Music
from symseg.prepare.view import FILE_GRID
from symseg.results.shapes import as_dataframe, as_text

if TYPE_CHECKING:
    import pandas as pd

_BEYOND_NOTES = 0.1  # seconds


@dataclass(frozen=True)
class Beats:
    """Times are seconds from the start of the file. Every downbeat is also a beat."""

    source: str
    beats: tuple[float, ...]
    downbeats: tuple[float, ...]
    meter: str | None  # the commonest signature, such as "6/8"
    grid: str  # whose bars these are: file, moved or tracked
    files: tuple[str, ...] = ()  # that were written for it

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each beat."""
        columns = {
            "source": [as_text(self.source)] * len(self.beats),
            "seconds": list(self.beats),
            "is_downbeat": np.isin(self.beats, self.downbeats).tolist(),
        }
        return as_dataframe(
            columns, {"source": "string", "seconds": "double", "is_downbeat": "bool"}
        )


def describe_beats(music: Music) -> Beats:
    """Bars that were laid over a piece count only from its first note to its last."""
    view = music.view
    piece = view.piece
    quarters, numbers = beats_of(view)
    seconds = view.file.seconds_at(np.maximum(view.grid_to_file(quarters), 0)).round(4)
    first, last = view.file.seconds_at(view.file.onset[[0, -1]])
    is_kept = (seconds > first - _BEYOND_NOTES) & (seconds < last + _BEYOND_NOTES)
    is_kept |= view.grid == FILE_GRID
    meters = Counter(piece.meter_at(line)[1:] for line in piece.bar_starts.tolist())
    numerator, denominator = max(meters, key=meters.__getitem__, default=(0, 4))
    return Beats(
        music.name,
        tuple(seconds[is_kept].tolist()),
        tuple(seconds[is_kept & (numbers == 1)].tolist()),
        f"{numerator}/{denominator}" if numerator else None,
        view.grid,
    )


def gridded_midi(music: Music) -> bytes:
    """A MIDI file whose own bars are the ones that were found."""
    view, document = music.view, music.document
    if document is None or document.format != "midi":
        return bytes(load_format("midi").write(view.piece))
    return regrid_midi(document.source.data, view.piece, view.grid_from_file)


def write_beats_jsonl(answers: Iterable[Beats], file: IO[bytes]) -> None:
    for answer in answers:
        record = {name: value for name, value in vars(answer).items() if name != "files"}
        file.write(json.dumps(record).encode() + b"\n")
        file.flush()


def write_beats_text(answers: Iterable[Beats], file: IO[bytes]) -> None:
    for answer in answers:
        words = [f"{len(answer.beats):,} beats in {len(answer.downbeats):,} bars"]
        words += [f"of {answer.meter}"] * bool(answer.meter)
        if len(answer.beats) > 1:
            words.append(f"at about {60 / np.median(np.diff(answer.beats)):.0f} a minute")
        whose = "the file's own" if answer.grid == FILE_GRID else answer.grid
        file.write(printable(f"{answer.source}: {' '.join(words)} ({whose})").encode() + b"\n")
        file.flush()
