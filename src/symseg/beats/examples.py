"""The pieces from which the tracker learns, in seconds, and their compact file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from symseg.core.list_columns import row_arrays
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.entry import Entry
from symseg.corpora.retiming import annotated_pulse
from symseg.corpora.store import read_corpus
from symseg.prepare.grid.pulse import Pulse, written_beats
from symseg.prepare.grid.sounds import Sounds

_FEWEST_BEATS, _FEWEST_NOTES = 16, 24
_TICKS = 250  # to a second, in the file
_ROWS_IN_MEMORY = 128
_CODEC = pa.Codec("zstd")
_ARRAYS = ("gaps", "duration", "pitch", "velocity", "track", "beat_gaps", "numbers")
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("corpus", "split"), pa.string()),
        **dict.fromkeys(("is_played", "has_tempo"), pa.bool_()),
        **dict.fromkeys(_ARRAYS, pa.list_(pa.int32())),
    }
)


class BeatExample(NamedTuple):
    corpus: str
    split: str
    is_played: bool  # its beats were annotated; otherwise they are its own grid's
    has_tempo: bool
    sounds: Sounds
    pulse: Pulse


class PackedExample(NamedTuple):
    """Compressed, so that training can hold them all."""

    corpus: str
    split: str
    is_played: bool
    has_tempo: bool
    arrays: bytes  # those that `_ARRAYS` names, one after another
    ends: tuple[int, ...]  # of each of them

    def unpacked(self) -> BeatExample:
        values = np.frombuffer(_CODEC.decompress(self.arrays, 4 * self.ends[-1]), np.int32)
        arrays = np.split(values.astype(np.int64), self.ends[:-1])
        gaps, duration, pitch, velocity, track, beat_gaps, numbers = arrays
        sounds = Sounds(
            gaps.cumsum() / _TICKS,
            4 * duration / _TICKS,
            pitch & 127,
            2 * velocity,
            pitch > 127,
            track,
        )
        pulse = Pulse(beat_gaps.cumsum() / _TICKS, numbers)
        return BeatExample(self.corpus, self.split, self.is_played, self.has_tempo, sounds, pulse)


def collect_examples(corpora: Sequence[tuple[str, str, str | Path]]) -> Iterator[BeatExample]:
    """From each corpus's name, task and file. No twin of a test piece of any of them is taken."""
    held_out = HeldOutTunes(
        (corpus, entry) for corpus, _, path in corpora for entry in read_corpus(path, ["test"])
    )
    for corpus, task, path in corpora:
        for entry in read_corpus(path, ["train", "validation"]):
            if not held_out.match(entry) and (example := _example_of(corpus, task, entry)):
                yield example


def _example_of(corpus: str, task: str, entry: Entry) -> BeatExample | None:
    """None if the piece is too short, or has no meter."""
    piece = entry.piece
    if task == "beats":
        pulse = annotated_pulse(entry)
    elif piece.meters and not any(meter.is_free for meter in piece.meters):
        quarters, numbers = written_beats(piece)
        pulse = Pulse(piece.seconds_at(quarters), numbers)
    else:
        return None
    if len(pulse.seconds) < _FEWEST_BEATS or len(piece) < _FEWEST_NOTES:
        return None
    return BeatExample(
        corpus, entry.split, task == "beats", bool(piece.tempos), Sounds.of(piece), pulse
    )


def write_examples(path: str | Path, examples: Iterable[BeatExample]) -> None:
    def ticks(seconds: Any) -> Any:
        return np.round(seconds * _TICKS).astype(np.int32)

    def row(example: BeatExample) -> dict[str, Any]:
        sounds = example.sounds
        return example._asdict() | {
            "gaps": np.diff(ticks(sounds.onset), prepend=0),
            "duration": ticks(sounds.duration / 4),
            "pitch": sounds.pitch + 128 * sounds.is_drum,
            "velocity": sounds.velocity // 2,
            "track": sounds.track,
            "beat_gaps": np.diff(ticks(example.pulse.seconds), prepend=0),
            "numbers": example.pulse.numbers,
        }

    rows = map(row, examples)
    with pq.ParquetWriter(path, _SCHEMA, compression="zstd", compression_level=9) as writer:
        while some := list(islice(rows, _ROWS_IN_MEMORY)):
            writer.write_table(pa.Table.from_pylist(some, _SCHEMA))


def read_examples(path: str | Path) -> Iterator[PackedExample]:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        for batch in file.iter_batches(_ROWS_IN_MEMORY, use_threads=False):
            table = pa.Table.from_batches([batch])
            columns = [row_arrays(table[name]) for name in _ARRAYS]
            rows = table.drop_columns(list(_ARRAYS)).to_pylist()
            for facts, *arrays in zip(rows, *columns, strict=True):
                packed = _CODEC.compress(np.concatenate(arrays), asbytes=True)
                yield PackedExample(**facts, arrays=packed, ends=(*accumulate(map(len, arrays)),))
    pa.default_memory_pool().release_unused()
