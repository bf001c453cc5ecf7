"""The folder that takes the files for each piece. It may lie among the inputs."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from symseg.core.sources import Source, StrPath
from symseg.formats.earlier_copies import EarlierCopies
from symseg.formats.table import FORMATS
from symseg.results.names import parse_segment
from symseg.results.output import Guard, check_writable, writing_to


class OutputFolder(Guard):
    def __init__(self, path: StrPath, inputs: Sequence[StrPath], overwrite: bool) -> None:
        super().__init__(inputs, overwrite)
        self._path = Path(path)
        check_writable(self._path)
        self.copies = EarlierCopies(self.paths)
        self._homes = {os.path.dirname(os.path.realpath(path)) for path in self.paths}
        self._existed: dict[str, bool] = {}  # for each copy that this run wrote or removed
        self._segments: dict[Path, dict[str, dict[str, dict[Path, int]]]] = {}

    def passes_over(self, source: Source) -> bool:
        """Whether this run or an earlier one wrote this file."""
        existed = self._existed.get(os.path.realpath(source.name))
        if existed is None and not self.copies.is_copy(source.name, source.data):
            return False
        self.copies.passed_over += existed is not False
        return True

    def is_input(self, path: Path) -> bool:
        if not super().is_input(path):
            return False
        return not (path.is_file() and self.copies.is_copy(path, path.read_bytes()))

    def save(self, original: Source, stem: str, endings: Mapping[str, bytes]) -> tuple[str, ...]:
        """Write a piece's files. If they are segments, they take the place of the earlier ones."""
        files = {self._path / (stem + ending): data for ending, data in endings.items()}
        music = {path: data for path, data in files.items() if path.suffix in FORMATS}
        with writing_to(self._path / stem):
            outdated = self._outdated_segments(files)
            for path in (*files, *outdated):
                self.check(path)
            if music and self._is_among_inputs():
                # Before they are written, so that an interrupted run leaves none unrecorded.
                self._existed |= {os.path.realpath(p): p.exists() for p in (*music, *outdated)}
                self.copies.note(self._path, original.name, music)
            for path in outdated:
                path.unlink(missing_ok=True)
        self.write(files)
        return tuple(map(str, files))

    def _is_among_inputs(self) -> bool:
        return os.path.realpath(self._path) in self._homes or self.is_searched(self._path)

    def _outdated_segments(self, files: Mapping[Path, bytes]) -> list[Path]:
        segments = {path: parsed for path in files if (parsed := parse_segment(path.name))}
        if not segments:
            return []
        first, (family, _) = next(iter(segments.items()))
        written = {path.suffix for path in segments}
        outdated = []
        for suffix, numbers in self._segments_in(first.parent).pop(family, {}).items():
            if suffix in written:
                # A few segments may have no notes, and so no file. Far larger numbers aren't ours.
                outdated += [path for path, number in numbers.items() if number < len(numbers) + 99]
            elif self.overwrite and {1, 2} <= set(numbers.values()):  # a run in another format
                outdated += [path for path, number in numbers.items() if number <= len(numbers)]
        return [path for path in outdated if path not in files and not self.is_input(path)]

    def _segments_in(self, folder: Path) -> dict[str, dict[str, dict[Path, int]]]:
        """By family and suffix, from one listing for all the pieces that share the folder."""
        if folder not in self._segments:
            self._segments[folder] = defaultdict(lambda: defaultdict(dict))
            for path in folder.glob("*"):
                if parsed := parse_segment(path.name):
                    self._segments[folder][parsed[0]][path.suffix][path] = parsed[1]
        return self._segments[folder]
