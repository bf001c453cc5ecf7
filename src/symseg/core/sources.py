"""Find music in files, folders and archives. One file is in memory at a time, none goes to disk."""

import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import IO

from symseg.core.choices import MIDI_SUFFIXES
from symseg.core.errors import SymsegError
from symseg.core.limits import MAX_FILE_BYTES, MAX_TAR_MEMBER_BYTES, check_limit

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
ARCHIVE_SUFFIXES = (".zip", *_TAR_SUFFIXES)
# zipfile raises RuntimeError for a password or an unknown compression, ValueError for an offset.
READ_FAULTS = (
    *(OSError, EOFError, RuntimeError, ValueError, SymsegError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)


@dataclass(frozen=True)
class Source:
    """One file's bytes, or the reason why there are none."""

    name: str  # the path as the user would write it; a member is `archive.zip/member.mid`
    relative: str  # the part of `name` from below the folder that the user gave
    data: bytes = b""
    fault: str = ""


def path_list(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def find_sources(paths: Paths, suffixes: Collection[str] = MIDI_SUFFIXES) -> Iterator[Source]:
    """Every file with one of the suffixes, in any letter case. Never raises on bad input.

    Folders come in order of name, and archives in their own order. Hidden files and folders
    are passed over. A path that holds no music at all gives one fault.
    """
    wanted = tuple(suffixes)
    for path in (os.fspath(path) for path in path_list(paths)):
        files = list_files(path, wanted + ARCHIVE_SUFFIXES)
        sources = (source for file in files for source in _contents(file, wanted))
        if first := next(sources, None):
            yield first
            yield from sources
        else:
            yield Source(
                path, Path(path).name, fault=f"no music found; expected {', '.join(wanted)}"
            )


def list_files(path: StrPath, suffixes: Collection[str]) -> Iterator[Source]:
    """The files at or below a path that have one of the suffixes, unread. Links are followed."""
    path, name = os.fspath(path), Path(path).name
    if os.path.isdir(path):
        yield from _folder(path, "", tuple(suffixes), set())
    elif os.path.exists(path):
        yield from _file(path, name, tuple(suffixes))
    else:
        yield Source(path, name, fault="no such file or folder")


def _folder(
    path: str, relative: str, wanted: tuple[str, ...], visited: set[str]
) -> Iterator[Source]:
    real = os.path.realpath(path)
    if real in visited:  # a link back to a folder above
        return
    try:
        with os.scandir(path) as found:
            entries = sorted((e for e in found if not _is_hidden(e.name)), key=attrgetter("name"))
    except OSError as error:
        yield Source(path, relative, fault=_cause(error))
        return
    for entry in entries:
        is_plain = entry.is_file(follow_symlinks=False)  # known without asking the disk again
        if not is_plain and os.path.isdir(entry.path):
            yield from _folder(entry.path, f"{relative}{entry.name}/", wanted, visited | {real})
        else:
            yield from _file(entry.path, relative + entry.name, wanted, is_plain)


def _file(
    path: str, relative: str, wanted: tuple[str, ...], is_plain: bool = False
) -> Iterator[Source]:
    if path.lower().endswith(wanted):
        is_regular = is_plain or os.path.isfile(path)  # opening a pipe would wait for ever
        yield Source(
            path, relative, fault="" if is_regular else "a broken link, or not a regular file"
        )


def _contents(file: Source, wanted: tuple[str, ...]) -> Iterator[Source]:
    path, relative, lower = file.name, file.relative, file.name.lower()
    if file.fault:
        yield file
    elif lower.endswith(wanted):
        yield _read(path, relative, partial(io.FileIO, path))
    else:
        members = _tar_members if lower.endswith(_TAR_SUFFIXES) else _zip_members
        try:
            for member, open_member in members(path):
                inner = PurePosixPath(member.replace("\\", "/").lstrip("/"))
                if any(map(_is_hidden, inner.parts)):
                    continue
                names = f"{path}/{inner}", f"{relative}/{inner}"
                if member.lower().endswith(wanted):
                    yield _read(*names, open_member)
                elif member.lower().endswith(ARCHIVE_SUFFIXES):
                    yield Source(*names, fault="an archive inside an archive; unpack the outer one")
        except READ_FAULTS as error:
            yield Source(path, relative, fault=f"archive not read to its end: {_cause(error)}")


_Opener = Callable[[], IO[bytes]]


def _zip_members(path: str) -> Iterator[tuple[str, _Opener]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, partial(open_zip_member, archive, member, MAX_FILE_BYTES)


def open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> IO[bytes]:
    check_limit(member.file_size, limit, "bytes unpacked")
    if member.flag_bits & 1:
        raise SymsegError("protected by a password")
    return archive.open(member)


def _tar_members(path: str) -> Iterator[tuple[str, _Opener]]:
    for archive, member in walk_tar(path):
        if not member.isdir():
            yield member.name, partial(_open_tar_member, archive, member)


def walk_tar(path: StrPath) -> Iterator[tuple[tarfile.TarFile, tarfile.TarInfo]]:
    """Each member in turn, and then a check that the archive was whole."""
    if not tarfile.is_tarfile(path):
        raise SymsegError("not a tar archive")
    with tarfile.open(path) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it grows with the archive
            check_limit(member.size, MAX_TAR_MEMBER_BYTES, f"bytes, in {member.name}")
            yield archive, member
        # tarfile takes a cut or damaged header for the end. The true end is followed by zeros,
        # and reading them also makes the decompressor verify its checksum.
        padding = archive.fileobj.read(2**20)
        if not padding or any(padding):
            raise SymsegError("cut short or damaged")


def _open_tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    check_limit(member.size, MAX_FILE_BYTES, "bytes unpacked")
    if not (member.isfile() and (file := archive.extractfile(member))):
        raise SymsegError("a link inside an archive, which isn't followed")
    return file


def _read(name: str, relative: str, open_file: _Opener) -> Source:
    try:
        with open_file() as file:
            data = bytearray()
            while len(data) <= MAX_FILE_BYTES and (block := file.read(2**16)):
                data += block
        check_limit(len(data), MAX_FILE_BYTES, "bytes")
    except READ_FAULTS as error:
        return Source(name, relative, fault=_cause(error))
    return Source(name, relative, bytes(data))


def _is_hidden(name: str) -> bool:
    """Dot files, among them the `._song.mid` that macOS leaves beside each file."""
    return name.startswith(".") and not name.startswith("..")


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
