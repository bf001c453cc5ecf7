"""Kern's row in the table of formats."""

from collections.abc import Sequence

from symseg.core.garbage import collection_paused
from symseg.core.text import decode, encode_like
from symseg.formats.kern.reader import read_kern
from symseg.formats.kern.works import split_segments
from symseg.formats.lyrics import Syllable
from symseg.formats.marks import Marks
from symseg.formats.reading import Reading, score_source
from symseg.formats.signs import Passage, Sign
from symseg.piece import Floats, Piece

MARKS = {"phrases": "{ and }", "sections": "*>A labels"}


def contents(text: str) -> tuple[str, list[tuple[str, str]]]:
    return "", [("", work) for work in split_segments(text)]


@collection_paused()
def read(data: bytes) -> Reading:
    return read_kern(score_source(data))


def write(
    piece: Piece,
    signs: Sequence[Sign] = (),
    order: Sequence[Passage] | None = None,
    lyrics: Sequence[Syllable] = (),
) -> bytes:
    from symseg.formats.kern.writer import to_kern

    return to_kern(piece, signs, order, lyrics).encode()


def mark(data: bytes, reading: Reading, marks: Marks) -> bytes:
    from symseg.formats.kern.marker import mark_kern

    return encode_like(data, mark_kern(decode(data), reading, marks))


def cut(data: bytes, reading: Reading, starts: Floats) -> list[bytes | None]:
    from symseg.formats.kern.cutter import cut_kern

    scores = cut_kern(decode(data), reading, starts.tolist())
    return [score.encode() if score else None for score in scores]
