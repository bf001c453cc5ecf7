"""MusicXML's row in the table of formats."""

from collections.abc import Sequence

from symseg.core.garbage import collection_paused
from symseg.formats.layouts import Layout, layout_for
from symseg.formats.lyrics import Syllable
from symseg.formats.marks import Marks
from symseg.formats.musicxml.container import packed_like, parse_unindented, score_text
from symseg.formats.musicxml.cutter import cut_musicxml
from symseg.formats.musicxml.marker import mark_musicxml
from symseg.formats.musicxml.reader import read_musicxml
from symseg.formats.musicxml.writer import to_musicxml
from symseg.formats.reading import Reading
from symseg.formats.repeats import order_by_signs
from symseg.formats.signs import Passage, Sign
from symseg.formats.stated_orders import signs_for
from symseg.piece import Floats, Piece

MARKS = {"phrases": "breath marks, or slurs over the whole melody", "sections": "rehearsal marks"}


@collection_paused()
def read(data: bytes) -> Reading:
    return read_musicxml(parse_unindented(score_text(data)))


def write(
    piece: Piece,
    signs: Sequence[Sign] = (),
    order: Sequence[Passage] | None = None,
    lyrics: Sequence[Syllable] = (),
) -> bytes:
    signs = signs if order is None else signs_for(order, signs, piece)
    return to_musicxml(piece, signs, lyrics).encode()


def layout(piece: Piece, signs: Sequence[Sign], order: Sequence[Passage]) -> Layout | None:
    if not order or order_by_signs(signs_for(order, signs, piece), piece) == tuple(order):
        return None
    return layout_for(order, signs)


def unpacked(data: bytes) -> bytes:
    return score_text(data).encode()


def mark(data: bytes, reading: Reading, marks: Marks) -> bytes:
    return packed_like(data, mark_musicxml(score_text(data), reading, marks).encode())


@collection_paused()
def cut(data: bytes, reading: Reading, starts: Floats) -> list[bytes | None]:
    scores = cut_musicxml(score_text(data), reading, starts.tolist())
    return [score.encode() if score else None for score in scores]
