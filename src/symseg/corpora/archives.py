"""The corpora's archives. Members are streamed into memory and never unpacked to disk."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from symseg.core.digest import file_digest
from symseg.core.errors import SymsegError
from symseg.core.sources import READ_FAULTS, walk_tar


class VerificationError(SymsegError):
    """A file isn't the archive that the config describes."""


@dataclass(frozen=True)
class Archive:
    """The config's `data.archives` can override each field."""

    file: str
    url: str
    sha256: str
    members: Sequence[str] = ()  # given these patterns, `sha256` covers the members that match


def github_archive(file: str, repository: str, commit: str, sha256: str, *members: str) -> Archive:
    """GitHub's archives aren't byte-stable, so the digest covers the members that are read."""
    return Archive(
        file, f"https://github.com/{repository}/archive/{commit}.tar.gz", sha256, members
    )


def read_members(path: str | Path, patterns: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Each file that matches a pattern, named without the archive's top folder.

    `*` also matches a slash. A pattern that starts with `!` leaves out what it matches.
    """
    unwanted = [glob[1:] for glob in patterns if glob.startswith("!")]
    try:
        for archive, member in walk_tar(path):
            name = member.name.removeprefix("./").partition("/")[2]
            wanted = member.isfile() and any(fnmatchcase(name, glob) for glob in patterns)
            wanted = wanted and not any(fnmatchcase(name, glob) for glob in unwanted)
            if wanted and (file := archive.extractfile(member)):
                yield name, file.read()
    except READ_FAULTS as error:
        raise VerificationError(f"{path}: not a whole .tar.gz archive ({error})") from error


def archive_digest(path: Path, members: Sequence[str] = ()) -> str:
    """The file's SHA-256 or, given patterns, that of a sorted listing of its members' digests."""
    if not members:
        return file_digest(path)
    listing = sorted(
        f"{hashlib.sha256(data).hexdigest()}  {name}\n"
        for name, data in read_members(path, members)
    )
    return hashlib.sha256("".join(listing).encode(errors="surrogateescape")).hexdigest()


def verify(archive: Archive, path: Path) -> None:
    found = archive_digest(path, archive.members)
    if found != archive.sha256:
        raise VerificationError(
            f"{path}: wrong checksum for {archive.file}: expected {archive.sha256}, found {found}"
        )
