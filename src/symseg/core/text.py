"""The one place where bytes become text."""

import io

from bs4.dammit import EncodingDetector, UnicodeDammit


def _read(data: bytes) -> UnicodeDammit:
    """A byte order mark decides. Otherwise the first encoding that fits does; Latin-1 fits all."""
    declared = EncodingDetector.find_declared_encoding(data) or "utf-8"  # XML names its own
    return UnicodeDammit(data, user_encodings=["utf-8", declared, "windows-1252", "latin-1"])


def decode(data: bytes) -> str:
    return _read(data).unicode_markup or ""


def encode_like(original: bytes, text: str) -> bytes:
    """An edit of a file's text, in that file's encoding and with its byte order mark."""
    read = _read(original)
    mark = original[: len(original) - len(read.markup)]
    return mark + text.encode(read.original_encoding or "utf-8", "replace")


def lines_of(text: str) -> list[str]:
    """The lines with their own endings. Unlike `splitlines`, only CR and LF end a line."""
    return io.StringIO(text, newline="").readlines()
