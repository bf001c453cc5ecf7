"""MIDI's row in the table of formats."""

from collections.abc import Sequence

from symseg.formats.lyrics import Syllable
from symseg.formats.marks import Marks
from symseg.formats.midi.cutting import cut_midi
from symseg.formats.midi.marking import mark_midi
from symseg.formats.midi.reader import read_marked_midi
from symseg.formats.reading import Reading
from symseg.piece import Floats, Piece

MARKS = {"phrases": "markers", "sections": "markers"}
read = read_marked_midi


def write(piece: Piece, lyrics: Sequence[Syllable] = ()) -> bytes:
    from symseg.formats.midi.writer import to_midi  # imports symusic

    return to_midi(piece, lyrics)


def mark(data: bytes, reading: Reading, marks: Marks) -> bytes:
    return mark_midi(data, marks.markers)


def cut(data: bytes, reading: Reading, starts: Floats, origins: Floats) -> list[bytes]:
    return cut_midi(data, starts.tolist(), origins.tolist())
