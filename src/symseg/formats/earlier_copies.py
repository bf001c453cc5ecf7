"""Tell the copies that symseg wrote among a user's files from the user's own music.

A name can't tell them apart, so the output folder keeps a record of each copy's digest and of its
original. A copy that has been edited or renamed is the user's.
"""

import json
import logging
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from symseg.core.sources import StrPath

RECORD = ".symseg_copies"
_FORMAT = {"format": 1}
_log = logging.getLogger(__name__)


class EarlierCopies:
    def __init__(self, inputs: Iterable[StrPath]) -> None:
        self._inputs = {_real(path) for path in inputs}
        self._records: dict[Path, dict[str, str]] = {}
        self._is_recorded: dict[str, bool] = {}
        self.passed_over = 0

    def is_copy(self, path: StrPath, data: bytes) -> bool:
        """Only where its original is an input too, and it wasn't asked for by name."""
        if not (self._has_record_above(os.path.dirname(path)) or os.path.islink(path)):
            return False
        real = _real(path)
        for folder in () if real in self._inputs else real.parents:
            record = self._record(folder)
            if record and (relative := record.get(_digest(folder, real, data))):
                original = _real(folder / relative)
                is_read = not self._inputs.isdisjoint([original, *original.parents])
                return is_read and any(map(os.path.isfile, [original, *original.parents]))
        return False

    def note(self, folder: Path, original: StrPath, copies: Mapping[Path, bytes]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        folder = _real(folder)
        record, relative = self._record(folder), os.path.relpath(_real(original), folder)
        digests = [_digest(folder, _real(path), data) for path, data in copies.items()]
        if new := {digest: relative for digest in digests if record.get(digest) != relative}:
            with open(folder / RECORD, "a", encoding="ascii") as file:
                print(json.dumps(_FORMAT | {"copies": new}), file=file)
            record |= new
            self._is_recorded.clear()

    def report(self) -> None:
        if count := self.passed_over:
            files = "1 file" if count == 1 else f"{count:,} files"
            _log.warning("%s that an earlier run wrote among the inputs: not read as music", files)

    def _has_record_above(self, folder: str) -> bool:
        """Asked once for a folder, which spares resolving the path of each file in it."""
        if folder not in self._is_recorded:
            real = _real(folder)
            self._is_recorded = {folder: any(map(self._record, [real, *real.parents]))}
        return self._is_recorded[folder]

    def _record(self, folder: Path) -> dict[str, str]:
        if folder not in self._records:
            self._records[folder] = {}
            with suppress(OSError), open(folder / RECORD, "rb") as file:
                for line in file:
                    with suppress(ValueError, KeyError, TypeError):  # cut short by a kill
                        self._records[folder] |= json.loads(line)["copies"]
        return self._records[folder]


def _real(path: StrPath) -> Path:
    return Path(os.path.realpath(path))


def _digest(folder: Path, path: Path, data: bytes) -> str:
    name = Path(os.path.relpath(path, folder)).as_posix()
    return sha256(os.fsencode(name) + b"\0" + data).hexdigest()
