"""The folder that takes the files for each piece. It may lie among the inputs."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from symseg.core.sources import Source, StrPath
from symseg.results.names import segment_family
from symseg.results.output import Guard, check_writable, writing_to

# A name can't tell our copy from the user's music, so a digest of each copy is kept in this file.
_RECORD = ".symseg_copies"
_RECORD_HEADING = "# Format 1. The digests of the copies that symseg wrote among its inputs."


class OutputFolder(Guard):
    def __init__(
        self, path: StrPath, inputs: Iterable[StrPath], overwrite: bool, takes_music: bool
    ) -> None:
        super().__init__(inputs, overwrite)
        self._path = Path(path)
        check_writable(self._path)
        self._real = os.path.realpath(path)
        self._record = self._path / _RECORD
        self._is_among_inputs = takes_music and self.is_searched(self._path)
        self._copies: set[str] = set()
        if self._is_among_inputs and self._record.is_file():
            self._copies.update(self._record.read_text("latin-1").splitlines())
        self._existed: dict[str, bool] = {}  # for each copy that this run wrote or removed
        self._segments: dict[Path, dict[str | None, list[Path]]] = {}
        self.earlier_copies = 0

    def passes_over(self, source: Source) -> bool:
        """Whether symseg wrote this file here, and nobody has changed it since."""
        if not self._is_among_inputs:
            return False
        path = Path(source.name)
        existed = self._existed.get(os.path.realpath(path))
        if existed is None and not self._is_copy(path, source.data):
            return False
        self.earlier_copies += existed is not False
        return True

    def is_input(self, path: Path) -> bool:
        if not super().is_input(path):
            return False
        return not (path.is_file() and self._is_copy(path, path.read_bytes()))

    def save(self, stem: str, endings: Mapping[str, bytes]) -> tuple[str, ...]:
        """Write a piece's files. If they are segments, they take the place of all earlier ones."""
        files = {self._path / (stem + ending): data for ending, data in endings.items()}
        with writing_to(self._path / stem):
            outdated = self._outdated_segments(files)
            for path in (*files, *outdated):
                self.check(path)
            if self._is_among_inputs:
                self._note(files, outdated)
            for path in outdated:
                path.unlink(missing_ok=True)
        self.write(files)
        return tuple(map(str, files))

    def _outdated_segments(self, files: Mapping[Path, bytes]) -> list[Path]:
        segments = [path for path in files if segment_family(path.name)]
        if not segments:
            return []
        folder, suffixes = segments[0].parent, {path.suffix for path in segments}
        if folder not in self._segments:  # one listing for all the pieces that share the folder
            self._segments[folder] = defaultdict(list)
            for path in folder.glob("*"):
                self._segments[folder][segment_family(path.name)].append(path)
        earlier = self._segments[folder].pop(segment_family(segments[0].name), [])
        return [
            path
            for path in earlier
            if path not in files
            and (self.overwrite or path.suffix in suffixes)
            and not self.is_input(path)
        ]

    def _is_copy(self, path: Path, data: bytes) -> bool:
        return self._digest(path, data) in self._copies and not self.is_named(path)

    def _digest(self, path: Path, data: bytes) -> str:
        name = os.path.realpath(path).removeprefix(self._real).replace(os.sep, "/")
        return sha256(os.fsencode(name) + b"\0" + data).hexdigest()

    def _note(self, files: Mapping[Path, bytes], outdated: list[Path]) -> None:
        """Before the files are written, so that an interrupted run leaves none unrecorded."""
        for path in (*files, *outdated):
            self._existed[os.path.realpath(path)] = path.exists()
        lines = [_RECORD_HEADING, *(self._digest(*file) for file in files.items())]
        self._path.mkdir(parents=True, exist_ok=True)
        with self._record.open("a", encoding="latin-1") as record:
            record.writelines(f"{line}\n" for line in lines if line not in self._copies)
        self._copies.update(lines)
