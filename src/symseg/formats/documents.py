"""From paths to single pieces: a file holds one, or is a book of several."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

from symseg.core.errors import UnreadableError
from symseg.core.sources import Paths, Source, StrPath, find_sources, path_list
from symseg.core.text import decode, encode_like
from symseg.formats.reading import Reading
from symseg.formats.table import FORMATS, load_format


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

    @property
    def module(self) -> Any:
        return load_format(self.format)


class Book:
    """The pieces of one file. Most files hold one."""

    def __init__(self, source: Source, wanted: str = "") -> None:
        """`wanted` picks one piece by its number."""
        self.source = source
        self.is_whole = not wanted
        contents = None if source.fault else getattr(Document(source).module, "contents", None)
        self._text = decode(source.data) if contents else ""
        header, pieces = contents(self._text) if contents else ("", [("", "")])
        self._header: str = header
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
            elif self._text and number in self._texts:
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
    reading: Reading = document.module.read(data)
    return reading
