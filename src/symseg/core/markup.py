"""Users' text, made harmless for a terminal, a page or an XML file."""

import html
import re

from symseg.core.text import decode

# How Python keeps the bytes of a file name that aren't UTF-8.
_UNDECODED = re.compile("[\udc80-\udcff]+")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def legible(name: str) -> str:
    """A file name, with the letters that its undecoded bytes stand for."""
    return _UNDECODED.sub(lambda run: decode(run[0].encode(errors="surrogateescape")), name)


def printable(text: str) -> str:
    """One line without control characters."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", legible(text))


def escaped(text: str) -> str:
    return html.escape(printable(text))
