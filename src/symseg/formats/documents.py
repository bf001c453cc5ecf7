"""From paths to single pieces: a file holds one, or is a book of several."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from symseg.core.errors import UnreadableError
from symseg.core.sources import Paths, Source, StrPath, find_sources, path_list
from symseg.core.steps import Steps, in_steps, steps_of
from symseg.core.text import decode_with_encoding
from symseg.formats.earlier_copies import EarlierCopies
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
        return _suffix(self.source.name)

    @property
    def format(self) -> str:
        return FORMATS.get(self.suffix, "")

    @property
    def module(self) -> Any:
        return load_format(self.format)


@lru_cache(maxsize=64)  # each piece is asked several times
def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


class Book:
    """The pieces of one file. Most files hold one."""

    def __init__(self, source: Source, wanted: str = "") -> None:
        """`wanted` picks one piece by its number."""
        self.source = source
        self.is_whole = not wanted
        contents = None if source.fault else getattr(Document(source).module, "contents", None)
        self._text, self._encoding = decode_with_encoding(source.data if contents else b"")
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
                # Its own bytes, since a book may be joined from files in different encodings.
                data = self._encoding.encode(self._header + self._texts[number])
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
            new = text
            if number in edited:
                new = self._encoding.decode(edited[number]).removeprefix(self._header)
            parts += [self._text[reached:start], new]
            reached = start + len(text)
        return self._encoding.encode("".join(parts) + self._text[reached:])


def split_number(path: StrPath) -> tuple[str, str]:
    """`book.abc#2` is a file and the number of a piece in it, unless a file has that very name."""
    file, _, number = os.fspath(path).rpartition("#")
    is_numbered = number.isdecimal() and _suffix(file) in FORMATS
    return (file, number) if is_numbered and not os.path.lexists(path) else (os.fspath(path), "")


def find_books(paths: Paths) -> Iterator[Book]:
    for file, number in map(split_number, path_list(paths)):
        for source in find_sources(file, FORMATS):
            yield Book(source, number)


def find_documents(paths: Paths, quiet: bool = False) -> Iterator[Document]:
    """Without the copies that symseg made of these very files."""
    inputs = path_list(paths)
    copies = EarlierCopies(split_number(path)[0] for path in inputs)
    for book in find_books(inputs):
        if copies.is_copy(book.source.name, book.source.data):
            copies.passed_over += not quiet
        else:
            yield from book
    copies.report()


@in_steps
def read_document(document: Document) -> Steps[Reading]:
    data = document.source.data
    if document.source.fault or not data:
        raise UnreadableError(document.source.fault or "the file is empty")
    return steps_of(document.module.read, data)
