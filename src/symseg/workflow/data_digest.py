"""A digest of a user's file or folder, so that a rule reruns when its content changes."""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from snakemake.exceptions import WorkflowError

from symseg.core.choices import MIDI_SUFFIXES
from symseg.core.digest import file_digest
from symseg.core.sources import ARCHIVE_SUFFIXES, Source, list_files
from symseg.formats.labels.intervals import INTERVAL_SUFFIXES
from symseg.formats.table import FORMATS

# What is read from a folder, by the config key that names it.
_SUFFIXES: dict[str, Collection[str]] = {
    "music": (*FORMATS, *ARCHIVE_SUFFIXES),
    "own_midi": (*MIDI_SUFFIXES, *ARCHIVE_SUFFIXES),
    "labels": INTERVAL_SUFFIXES,
}
_MEMO = Path(".snakemake/symseg/digests")


def data_digest(location: str | Path, key: str = "music") -> str:
    """The SHA-256 of the names and contents of the files that are read, wherever they lie.

    Reading gigabytes at each call would be slow, so the result is kept under the files' sizes
    and times. The change time is among them because no copy or restore can set it back.
    """
    root = Path(location)
    if not root.exists():
        raise WorkflowError(f"{root}: no such file or folder")
    files = list(list_files(root, _SUFFIXES[key])) if root.is_dir() else [Source(str(root), ".")]
    stamps = hashlib.sha256()
    for file in files:
        stamps.update(ascii((file, file.fault or _stamp(file.name))).encode())
    memo = _MEMO / stamps.hexdigest()
    if memo.exists() and (known := memo.read_text()):
        return known
    content = hashlib.sha256()
    for file in files:
        content.update(ascii((file.relative, file.fault or _content(file.name))).encode())
    _MEMO.mkdir(parents=True, exist_ok=True)
    memo.write_text(content.hexdigest())
    return content.hexdigest()


def _stamp(path: str) -> tuple[int, ...]:
    stat = os.stat(path)
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _content(path: str) -> str:
    try:
        return file_digest(path)
    except PermissionError:  # the job that reads the folder reports this file and goes on
        return ""
