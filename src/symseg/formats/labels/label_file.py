"""Boundaries that are kept apart from the music: a table, or a folder of .lab or JAMS files."""

import csv
import io
import json
import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from symseg.core.errors import SymsegError
from symseg.core.markup import legible
from symseg.core.text import decode, lines_of
from symseg.formats.documents import Document

UNITS = ("quarter", "note", "bar", "seconds")
# Each is one boundary, in one or more of the units.
Positions = list[dict[str, float]]
_INTERVAL_SUFFIXES = (".lab", ".jams")
_GUARD = re.compile(r"^'(?=[-+=@])")  # what our CSV puts before text that looks like a formula


class LabelFile:
    """Entries are matched to pieces by the end of their path, so the folder may have moved."""

    def __init__(self, path: str | os.PathLike[str], task: str) -> None:
        self.path = Path(path)
        self._by_name: dict[str, dict[tuple[str, ...], Positions]] = defaultdict(dict)
        self._claims: Counter[tuple[str, ...]] = Counter()
        self._has_stems = self.path.is_dir() or self.path.suffix.lower() in _INTERVAL_SUFFIXES
        entries = _interval_files(self.path, task) if self._has_stems else _table(self.path)
        try:
            for source, positions in entries:
                parts = _parts(source)
                self._by_name[parts[-1]].setdefault(parts, []).extend(positions)
        except OSError as error:
            raise SymsegError(f"{error.filename or path}: {error.strerror or error}") from None
        if not self._by_name:
            raise SymsegError(f"{path}: it holds no boundaries")

    def claim(self, document: Document) -> None:
        """Every piece claims its entry before any takes one, so none gets a namesake's."""
        self._claims.update(self._keys(document))

    def unclaimed(self) -> list[str]:
        keys = (key for entries in self._by_name.values() for key in entries)
        return ["/".join(key) for key in keys if key not in self._claims]

    def take(self, document: Document) -> Positions:
        if not (keys := self._keys(document)):
            raise SymsegError(f"it has no entry in {self.path}")
        if len(keys) > 1 or self._claims[keys[0]] > 1:
            raise SymsegError(f"its name is ambiguous in {self.path}; give more of its path")
        return self._by_name[keys[0][-1]][keys[0]]

    def _keys(self, document: Document) -> list[tuple[str, ...]]:
        """The longest of the entries that end like its path."""
        for name in self._names(document):
            parts = _parts(name)
            entries = self._by_name.get(parts[-1], {})
            if found := [key for key in entries if key[-len(parts) :] == parts[-len(key) :]]:
                return [key for key in found if len(key) == max(map(len, found))]
        return []

    def _names(self, document: Document) -> list[str]:
        if not self._has_stems:
            return [os.path.abspath(document.name), document.name]
        stem = os.path.splitext(os.path.abspath(document.source.name))[0]
        stem += document.number and f"-{document.number}"
        return [stem + document.suffix, stem]


def _parts(source: str) -> tuple[str, ...]:
    parts = PurePosixPath(legible(source).replace("\\", "/")).parts
    return tuple(part for part in parts if part not in ("/", "..")) or ("",)


def _position(record: Mapping[str, Any]) -> dict[str, float]:
    position = {unit: float(record[unit]) for unit in UNITS if record.get(unit) not in (None, "")}
    if not all(math.isfinite(value) and value >= 0 for value in position.values()):
        raise ValueError("a position must be a number of at least 0")
    return position


def _table(path: Path) -> Iterator[tuple[str, Positions]]:
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".csv", ".parquet"):
        raise SymsegError(
            f"{path}: expected a folder, or a .jsonl, .csv, .parquet, .lab or .jams file"
        )
    number = 0
    try:
        for number, row in _rows(path, suffix):  # noqa: B007
            if "source" not in row or {"boundaries", *UNITS}.isdisjoint(row):
                raise ValueError(f"expected 'source' and one of {', '.join(UNITS)}")
            positions = [_position(record) for record in row.get("boundaries", [row])]
            if not all(positions):
                raise ValueError(f"a boundary needs one of {', '.join(UNITS)}")
            yield _GUARD.sub("", str(row["source"]).strip()), positions
    except (ValueError, TypeError, AttributeError, csv.Error) as error:
        raise SymsegError(f"{path}: {f'row {number}: ' if number else ''}{error}") from None


def _rows(path: Path, suffix: str) -> Iterable[tuple[int, dict[str, Any]]]:
    if suffix == ".parquet":
        import pyarrow.parquet as pq

        yield from enumerate(pq.read_table(path).to_pylist(), 1)
        return
    text = decode(path.read_bytes())
    if suffix == ".jsonl":
        for number, line in enumerate(lines_of(text), 1):
            try:
                yield from [(number, json.loads(line))] if line.strip() else []
            except json.JSONDecodeError as error:
                raise SymsegError(f"{path}: row {number}: not JSON: {error.msg}") from None
        return
    # Spreadsheets in much of the world separate with semicolons.
    text = text.lstrip()
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, restval="")
    for row in reader:
        if any(row.pop(None, [])):
            raise ValueError(f"line {reader.line_num} has more cells than the header")
        if any(cell.strip() for cell in row.values()):
            yield (
                reader.line_num,
                {name.strip().lower(): cell.strip() for name, cell in row.items()},
            )


def _interval_files(path: Path, task: str) -> Iterator[tuple[str, Positions]]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        name = (file.relative_to(path) if path.is_dir() else Path(file.name)).with_suffix("")
        is_other_task = name.suffix in {".phrases", ".sections"} - {f".{task}"}
        if file.suffix.lower() not in _INTERVAL_SUFFIXES or is_other_task or file.name[0] == ".":
            continue
        text = decode(file.read_bytes())
        try:
            starts = _jams_starts(text) if file.suffix.lower() == ".jams" else _lab_starts(text)
            positions = [_position({"seconds": start}) for start in starts]
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise SymsegError(f"{file}: not a list of timed segments ({error})") from None
        yield name.as_posix().removesuffix(f".{task}"), positions


def _lab_starts(text: str) -> list[str]:
    return [line.split()[0] for line in lines_of(text) if line.strip() and line[0] != "#"]


def _jams_starts(text: str) -> list[float]:
    for annotation in json.loads(text)["annotations"]:
        if annotation["namespace"].startswith("segment"):
            return [observation["time"] for observation in annotation["data"]]
    raise ValueError("it has no segment annotation")
