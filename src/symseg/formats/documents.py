"""From paths to single pieces: each format's suffixes, its reader, and its books of tunes."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path, PurePosixPath

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_TEXT_BYTES, check_limit
from symseg.core.sources import MIDI_SUFFIXES, Paths, Source, StrPath, find_sources, path_list
from symseg.core.text import decode, encode_like
from symseg.formats.abc.book import book_contents
from symseg.formats.abc.reader import read_abc
from symseg.formats.kern.reader import read_kern
from symseg.formats.kern.works import split_segments
from symseg.formats.musicxml.container import parse_xml, score_text
from symseg.formats.musicxml.reader import read_musicxml
from symseg.formats.reading import Reading

FORMATS = {
    **dict.fromkeys(MIDI_SUFFIXES, "midi"),
    **dict.fromkeys((".musicxml", ".xml", ".mxl"), "musicxml"),
    **dict.fromkeys((".krn", ".kern", ".hum"), "kern"),
    ".abc": "abc",
}


@dataclass(frozen=True)
class Document:
    """The bytes of one piece: a whole file, or one tune of a book."""

    source: Source
    number: str = ""  # in its book

    @property
    def name(self) -> str:
        return self.source.name + (self.number and f"#{self.number}")

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.source.name).suffix.lower()

    @property
    def format(self) -> str:
        return FORMATS.get(self.suffix, "")


class Book:
    """The pieces of one file. Most files hold one."""

    def __init__(self, source: Source, wanted: str = "") -> None:
        """`wanted` picks one piece by its number."""
        self.source = source
        self.is_whole = not wanted
        notation = Document(source).format
        self._text = decode(source.data) if notation in ("abc", "kern") else ""
        self._header, pieces = _split(self._text, notation)
        numbers = [number for number, _ in pieces]
        if len(set(numbers) - {""}) < len(numbers):
            numbers = [str(place) for place in range(1, len(numbers) + 1)]
        self._texts = {number: text for number, (_, text) in zip(numbers, pieces, strict=True)}
        self._numbers = [wanted] if wanted else numbers if len(numbers) > 1 else [""]

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Document]:
        for number in self._numbers:
            if not number or self.source.fault:
                yield Document(self.source, number)
            elif number in self._texts:
                data = (self._header + self._texts[number]).encode()
                yield Document(replace(self.source, data=data), number)
            else:
                known = [*self._texts]
                held = ", ".join(known if len(known) < 8 else [*known[:3], "...", known[-1]])
                fault = f"the file has no piece with that number; it has {held or 1}"
                yield Document(replace(self.source, data=b"", fault=fault), number)

    def with_edits(self, edited: Mapping[str, bytes]) -> bytes:
        """The file, with new content for the documents of these numbers."""
        parts, reached = [], 0
        for number, text in self._texts.items():
            start = self._text.index(text, reached)
            new = edited[number].decode().removeprefix(self._header) if number in edited else text
            parts += [self._text[reached:start], new]
            reached = start + len(text)
        return encode_like(self.source.data, "".join(parts) + self._text[reached:])


def _split(text: str, notation: str) -> tuple[str, list[tuple[str, str]]]:
    if notation != "abc":
        return "", [("", segment) for segment in split_segments(text)]
    return book_contents(text)


def split_number(path: StrPath) -> tuple[str, str]:
    """`book.abc#2` is a file and the number of a piece in it, unless a file has that very name."""
    file, _, number = os.fspath(path).rpartition("#")
    is_numbered = number.isdecimal() and Path(file).suffix.lower() in FORMATS
    return (file, number) if is_numbered and not os.path.lexists(path) else (os.fspath(path), "")


def find_books(paths: Paths) -> Iterator[Book]:
    for file, number in map(split_number, path_list(paths)):
        for source in find_sources(file, FORMATS):
            yield Book(source, number)


def find_documents(paths: Paths) -> Iterator[Document]:
    return chain.from_iterable(find_books(paths))


def read_document(document: Document) -> Reading:
    data = document.source.data
    if document.source.fault or not data:
        raise UnreadableError(document.source.fault or "the file is empty")
    if document.format == "midi":
        from symseg.formats.midi.reader import read_marked_midi

        return read_marked_midi(data)
    if document.format == "musicxml":
        return read_text(score_text(data), document.format)
    check_limit(len(data), MAX_TEXT_BYTES, "bytes of kern or ABC for one piece")
    return read_text(decode(data), document.format)


def read_text(text: str, notation: str) -> Reading:
    if notation == "musicxml":
        return read_musicxml(parse_xml(text))
    return read_kern(text) if notation == "kern" else read_abc(text)
