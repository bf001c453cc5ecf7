"""A melody as frames on a time grid, each with a pitch and one of four note states."""

from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from symseg.core.list_columns import row_arrays
from symseg.corpora.entry import Entry
from symseg.piece import EPSILON, Ints, Piece

REST = 128
# Longer notes and rests are cut to this, so that a huge duration can't exhaust memory.
_MOST_FRAMES_PER_EVENT = 256
_ARRAYS = ("pitch", "state", "note_frames")


class State(IntEnum):
    BURST_AT_BAR = 0
    BURST_IN_BAR = 1
    HELD_AT_BAR = 2
    HELD_IN_BAR = 3


class Frames(NamedTuple):
    pitch: Ints  # MIDI pitch or REST
    state: Ints
    note_frames: Ints  # the frame at which each note is struck
    tonic: int  # the key's, or the last note's pitch class where the key is unknown


def tokenize(piece: Piece, grid: int) -> Frames:
    """Sample `grid` frames to a whole note.

    A note too short for the grid, such as a thirty-second, gets a frame of its own.
    """
    rest = np.append(piece.rest_before[1:], piece.end - piece.onset[-1] - piece.duration[-1])
    # Notes alternate with the rests after them, most of which are empty.
    ends = np.append(piece.onset[1:], piece.end)
    edges = np.append(np.column_stack([piece.onset, ends - rest]), piece.end)
    ticks = np.floor(edges * grid / 4 + 0.5 + EPSILON).astype(np.int64)
    lengths = np.clip(np.diff(ticks), np.tile([1, 0], len(piece)), _MOST_FRAMES_PER_EVENT)
    first_frames = np.cumsum(lengths) - lengths

    event = np.repeat(np.arange(len(lengths)), lengths)
    age = np.arange(len(event)) - first_frames[event]
    bar = piece.bar_at(edges[event] + age * 4 / grid)
    starts_on_bar = np.any(np.abs(piece.bar_starts - edges[0]) < EPSILON) and (
        edges[0] > 0 or not piece.pickup
    )
    at_bar = np.append(starts_on_bar, np.diff(bar) > 0)
    state = np.where(
        age == 0,
        np.where(at_bar, State.BURST_AT_BAR, State.BURST_IN_BAR),
        np.where(at_bar, State.HELD_AT_BAR, State.HELD_IN_BAR),
    )
    pitch = np.where(event % 2, REST, piece.pitch[event // 2])
    tonic = piece.key.tonic if piece.key else int(piece.pitch[-1]) % 12
    return Frames(pitch, state, first_frames[::2], tonic)


def write_frames(path: str | Path, entries: Iterable[Entry], grid: int) -> None:
    """Tokenize songs into a file that holds nothing of their references."""
    rows = [
        tokenize(entry.piece, grid)._asdict() | {"id": entry.id, "split": entry.split}
        for entry in entries
    ]
    arrays = dict.fromkeys(_ARRAYS, pa.list_(pa.int64()))
    schema = pa.schema(arrays | {"tonic": pa.int64(), "id": pa.string(), "split": pa.string()})
    pq.write_table(pa.Table.from_pylist(rows, schema), path)


def read_frames(paths: Iterable[str | Path], *splits: str) -> dict[str, Frames]:
    """The songs of the given splits, by id."""
    songs = {}
    for path in paths:
        table = pq.ParquetFile(path).read()
        columns = [
            row_arrays(table[name]) if name in _ARRAYS else table[name].to_pylist()
            for name in ("id", "split", *Frames._fields)
        ]
        for song_id, split, *fields in zip(*columns, strict=True):
            if split in splits:
                songs[song_id] = Frames(*fields)
    return songs
