"""Write files whole or not at all, and never over anything that the user wants to keep."""

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from symseg.core.errors import SymsegError
from symseg.core.sources import ARCHIVE_SUFFIXES, StrPath
from symseg.formats.documents import split_number
from symseg.formats.table import FORMATS

_Identity = tuple[int, int]  # the same under any link, spelling or letter case


class Guard:
    """Knows the inputs, and whether the user allowed other files to be replaced."""

    def __init__(self, inputs: Iterable[StrPath], overwrite: bool) -> None:
        self.paths = [split_number(path)[0] for path in inputs]
        self._named = _identities(self.paths)
        self.overwrite = overwrite

    def is_named(self, path: Path) -> bool:
        return not self._named.isdisjoint(_identities([path]))

    def is_searched(self, path: Path) -> bool:
        """Whether a search of the input folders reaches this place, perhaps through a link."""
        real = Path(os.path.realpath(path))
        return not self._searched.isdisjoint(_identities([real, *real.parents]))

    def is_input(self, path: Path) -> bool:
        is_music = os.path.realpath(path).lower().endswith((*FORMATS, *ARCHIVE_SUFFIXES))
        return self.is_named(path) or (is_music and self.is_searched(path))

    @cached_property
    def _searched(self) -> set[_Identity]:
        """The input folders, and whatever the links inside them lead to."""
        found: set[_Identity] = set()
        pending = [path for path in self.paths if os.path.isdir(path)]
        while pending:
            top = pending.pop()
            if not _identities([top]) <= found:
                found |= _identities([top])
                for folder, folders, files in os.walk(top):
                    children = (os.path.join(folder, name) for name in folders + files)
                    pending += filter(os.path.islink, children)
        return found

    def check(self, path: Path) -> None:
        if not os.path.lexists(path):
            return
        if self.is_input(path):
            raise SymsegError(f"{path}: it is an input, and those are never overwritten")
        if not path.is_file():
            raise SymsegError(f"{path}: it exists, and is not a file")
        if not self.overwrite:
            raise SymsegError(f"{path}: it exists; pass --overwrite to replace it")

    @contextmanager
    def staged(self, path: Path) -> Iterator[Path]:
        """A hidden file to write, which takes the place of `path` if all goes well."""
        self.check(path)
        with writing_to(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft_in(path.parent, path.suffix) as draft:
                yield draft
                self.check(path)
                draft.replace(path)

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


def check_writable(folder: Path) -> None:
    """Try the folder, or the one that it would be made in, and leave nothing behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if nearest == folder and not folder.is_dir():
        raise SymsegError(f"{folder}: not a folder")
    with writing_to(folder), draft_in(nearest):
        pass


@contextmanager
def draft_in(folder: Path, suffix: str = "") -> Iterator[Path]:
    draft = folder / f".symseg-{secrets.token_hex(8)}{suffix}"
    try:
        draft.touch()
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SymsegError(f"{path}: can't be written: {error.strerror or error}") from error


def _identities(paths: Iterable[StrPath]) -> set[_Identity]:
    found = set()
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            found.add((status.st_dev, status.st_ino))
    return found
