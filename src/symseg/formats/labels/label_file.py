"""A table, or a folder of .lab or JAMS files, and which of its entries belongs to which piece."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from symseg.core.errors import SymsegError
from symseg.core.markup import legible
from symseg.formats.documents import Document
from symseg.formats.labels.cells import Positions
from symseg.formats.labels.intervals import INTERVAL_SUFFIXES, read_intervals
from symseg.formats.labels.tables import FRAME_NAME, Entries, read_frame, read_table

if TYPE_CHECKING:
    import pandas as pd

Labels: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
_Parts = tuple[str, ...]


class LabelFile:
    """Entries are matched to pieces by the end of their path, so the folder may have moved."""

    def __init__(
        self, labels: Labels, task: str, fine: bool = False, may_be_empty: bool = False
    ) -> None:
        """Of a table with levels, it takes the task's, or with `fine` any subsections."""
        self.name = str(Path(labels)) if isinstance(labels, str | os.PathLike) else FRAME_NAME
        self._entries: dict[_Parts, Positions] = {}
        self._claims: Counter[_Parts] = Counter()
        entries = _read_entries(labels, task)
        key_of = cache(_parts)
        try:
            rows = list(entries)
        except OSError as error:
            raise SymsegError(f"{error.filename or self.name}: {error.strerror or error}") from None
        self.levels = levels = {position.level for _, positions in rows for position in positions}
        wanted = ("", "subsections" if fine and "subsections" in levels else task)
        for source, positions in rows:
            own = [position for position in positions if position.level in wanted]
            if own or not positions:
                self._entries.setdefault(key_of(source), []).extend(own)
        if not (self._entries or may_be_empty):
            raise SymsegError(f"{self.name}: it holds no boundaries" + f" of {task}" * any(levels))
        self._longest_ending_in: dict[_Parts, list[_Parts]] = {}
        for key in sorted(self._entries, key=len, reverse=True):
            for ending in _endings(key):
                keys = self._longest_ending_in.setdefault(ending, [])
                if not keys or len(keys[0]) == len(key):
                    keys.append(key)

    def claim(self, document: Document) -> None:
        """Every piece claims its entry before any takes one, so none gets a namesake's."""
        if len(keys := self._keys(document)) == 1:
            self._claims[keys[0]] += 1

    def unclaimed(self) -> list[str]:
        return ["/".join(key) for key in self._entries if key not in self._claims]

    def __contains__(self, document: Document) -> bool:
        return bool(self._keys(document))

    def take(self, document: Document) -> Positions:
        if not (keys := self._keys(document)):
            raise SymsegError(f"it has no entry in {self.name}")
        if len(keys) > 1 or self._claims[keys[0]] > 1:
            raise SymsegError(f"its name is ambiguous in {self.name}; give more of its path")
        return self._entries[keys[0]]

    def _keys(self, document: Document) -> list[_Parts]:
        """The longest of the entries that end like its path."""
        for parts in map(_parts, _names(document)):
            if keys := self._longest_ending_in.get(parts):
                return keys
            if key := next((end for end in _endings(parts) if end in self._entries), None):
                return [key]
        return []


def _read_entries(labels: Labels, task: str) -> Entries:
    if not isinstance(labels, str | os.PathLike):
        return read_frame(labels)
    path = Path(labels)
    is_table = not path.is_dir() and path.suffix.lower() not in INTERVAL_SUFFIXES
    return read_table(path) if is_table else read_intervals(path, task)


def _names(document: Document) -> Iterator[str]:
    """What a piece may be called, with its suffix and then without."""
    paths = (os.path.abspath(document.source.name), document.source.name)
    stems = [os.path.splitext(path)[0] for path in paths]
    # A tune of a book is `book.abc#2` in a table, and its own files are named `book-2`.
    in_table, in_file = (document.number and mark + document.number for mark in "#-")
    yield from (path + in_table for path in paths)
    yield stems[0] + in_file + document.suffix
    yield from (stem + number for number in (in_table, in_file) for stem in stems)


def _parts(source: str) -> _Parts:
    # macOS gives the accents of file names as characters of their own.
    name = unicodedata.normalize("NFC", legible(source)).replace("\\", "/")
    return tuple(part for part in name.split("/") if part not in ("", ".", "..")) or ("",)


def _endings(parts: _Parts) -> Iterator[_Parts]:
    return (parts[start:] for start in range(len(parts)))
