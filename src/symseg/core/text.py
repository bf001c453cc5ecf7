"""The one place where bytes become text."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from symseg.core.postponed import postponed

with postponed("soupsieve", "chardet"):  # a tenth of a short run, for CSS and for guessing
    from bs4.dammit import EncodingDetector, UnicodeDammit

# Latin-1 is left out, since files that claim it are often in its superset, Windows-1252.
_ABC_CHARSET = re.compile(rb"abc-charset[ \t]+((?i:iso)-8859-(?:1\d|[2-9]))")


class Encoding(NamedTuple):
    name: str
    byte_order_mark: bytes

    def encode(self, text: str) -> bytes:
        return self.byte_order_mark + text.encode(self.name, "replace")

    def decode(self, data: bytes) -> str:
        return data.removeprefix(self.byte_order_mark).decode(self.name)


def decode_with_encoding(data: bytes) -> tuple[str, Encoding]:
    """A byte order mark decides. Otherwise the first encoding that fits does; Latin-1 fits all."""
    if not data.removeprefix(codecs.BOM_UTF8):  # the library logs empty text as a failure
        return "", Encoding("utf-8", data)
    read = UnicodeDammit(data, user_encodings=_likely_encodings(data))
    mark = data[: len(data) - len(read.markup)]
    return read.unicode_markup or "", Encoding(read.original_encoding or "utf-8", mark)


def _likely_encodings(data: bytes) -> Iterator[str]:
    yield "utf-8"
    abc = _ABC_CHARSET.search(data)  # ABC and XML may name their own
    yield abc[1].decode() if abc else EncodingDetector.find_declared_encoding(data) or "utf-8"
    yield from ("windows-1252", "latin-1")


def decode(data: bytes) -> str:
    return decode_with_encoding(data)[0]


def encode_like(original: bytes, text: str) -> bytes:
    """An edit of a file's text, in that file's encoding and with its byte order mark."""
    return decode_with_encoding(original)[1].encode(text)


def lines_of(text: str) -> list[str]:
    """The lines with their own endings. Unlike `splitlines`, only CR and LF end a line."""
    return io.StringIO(text, newline="").readlines()
