"""ABC's row in the table of formats."""

from symseg.core.steps import Steps, in_steps
from symseg.core.text import decode, encode_like
from symseg.formats.abc.book import book_contents
from symseg.formats.abc.reader import read_abc
from symseg.formats.marks import Marks
from symseg.formats.reading import Reading, score_source

MARKS = {"sections": "P: fields"}
contents = book_contents


@in_steps
def read(data: bytes) -> Steps[Reading]:
    return read_abc.steps(score_source(data))


def mark(data: bytes, reading: Reading, marks: Marks) -> bytes:
    from symseg.formats.abc.marker import mark_abc

    return encode_like(data, mark_abc(decode(data), reading, marks))
