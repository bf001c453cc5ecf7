"""Write files whole or not at all, and never over anything that the user wants to keep."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import blake2b
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import IO

from symseg.core.errors import SymsegError
from symseg.core.markup import legible
from symseg.core.sources import ARCHIVE_SUFFIXES
from symseg.formats.documents import FORMATS, Document

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"\\|?*]|^\.+')
_COPY_NAME = re.compile(r"\.(?:phrase|section)(?:s|-\d+(?:-\w+)?)(?:\.melody)?\.\w+$")
_LONGEST_STEM = 200  # bytes; file systems allow 255 for the whole name


class Guard:
    """Knows the inputs, and whether the user allowed other files to be replaced."""

    def __init__(
        self,
        inputs: Iterable[str | os.PathLike[str]],
        overwrite: bool,
        copies: str | os.PathLike[str] | None = None,
    ) -> None:
        """`copies` is the folder that marked copies go to, which may lie in an input folder."""
        self._inputs = {Path(os.path.realpath(path)) for path in inputs}
        self._overwrite = overwrite
        self._copies = None if copies is None else Path(os.path.realpath(copies))
        if self._copies and self._inputs.isdisjoint([self._copies, *self._copies.parents]):
            self._copies = None  # no copy lands among the inputs, so whatever is there is music

    def is_earlier_copy(self, path: str | Path) -> bool:
        """Whether an earlier run wrote this file, so that it isn't taken for new music."""
        if self._copies is None or not _COPY_NAME.search(str(path)):
            return False
        real = Path(os.path.realpath(path))
        return real not in self._inputs and self._copies in real.parents and real.is_file()

    def check(self, path: Path) -> None:
        if not os.path.lexists(path):
            return
        if self._is_input(path):
            raise SymsegError(f"{path}: it is an input, and those are never overwritten")
        if not path.is_file():
            raise SymsegError(f"{path}: it exists, and is not a file")
        if not self._overwrite:
            raise SymsegError(f"{path}: it exists; pass --overwrite to replace it")

    def _is_input(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        if real in self._inputs:
            return True
        is_music = real.name.lower().endswith((*FORMATS, *ARCHIVE_SUFFIXES))
        is_found = is_music and not self._inputs.isdisjoint(real.parents)
        return is_found and not self.is_earlier_copy(real)

    @contextmanager
    def staged(self, path: Path) -> Iterator[Path]:
        """A hidden file to write, which takes the place of `path` if all goes well."""
        self.check(path)
        draft = path.with_name(f".symseg-{secrets.token_hex(8)}{path.suffix}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.touch()
            try:
                yield draft
                self.check(path)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise SymsegError(f"{path}: can't be written: {error.strerror or error}") from error

    @contextmanager
    def open(self, path: Path) -> Iterator[IO[bytes]]:
        with self.staged(path) as draft, draft.open("wb") as file:
            yield file

    def write(self, files: Mapping[Path, bytes]) -> None:
        """Write none of the files if one of them is in the way."""
        for path in files:
            self.check(path)
        for path, data in files.items():
            with self.open(path) as file:
                file.write(data)


class Stems:
    """Gives each piece a path of its own below the output folder, mirroring the input's."""

    def __init__(self) -> None:
        self._taken: set[bytes] = set()

    def assign(self, document: Document) -> str:
        *folders, name = PurePosixPath(document.source.relative or "piece").parts
        # A folder named like an archive would collide with that archive, if they lay side by side.
        folders = [
            part.replace(".", "_") if part.lower().endswith(ARCHIVE_SUFFIXES) else part
            for part in folders
        ]
        stem = PurePosixPath(name).stem + (document.number and f"-{document.number}")
        plain = "/".join(_safe(part) for part in (*folders, stem))
        alternatives = (f"{plain}{document.suffix}-{copy}" for copy in count(2))
        for candidate in chain([plain, plain + document.suffix], alternatives):
            # Some file systems ignore case. Digests keep the memory small for a large corpus.
            key = blake2b(os.fsencode(candidate.casefold()), digest_size=10).digest()
            if key not in self._taken:
                break
        self._taken.add(key)
        return candidate


def _safe(part: str) -> str:
    """A name from an archive can't climb out of the output folder, or hide."""
    cleaned = _UNSAFE_IN_NAMES.sub("_", legible(part))
    return cleaned.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore") or "_"
