"""Boundaries from a table: one row for each, or in JSON Lines one line for each piece."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from symseg.core.choices import LEVEL_NAMES
from symseg.core.errors import SymsegError
from symseg.core.text import decode, lines_of
from symseg.formats.labels.cells import (
    NUMERIC,
    Position,
    Positions,
    decimal_mark,
    label_text,
    read_position,
)
from symseg.formats.labels.sheets import (
    Sheet,
    cell_text,
    describe_columns,
    find_columns,
    is_header,
    no_header,
    read_csv,
    read_workbook,
)

Entries = Iterator[tuple[str, Positions]]
FRAME_NAME = "the DataFrame"
_GUARD = re.compile(r"^'(?=[-+=@])")  # what our CSV puts before text that looks like a formula


def read_table(path: Path) -> Entries:
    """Each source with some of its positions."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".jsonl":
            yield from _json_lines(path)
        elif suffix in _READERS:
            yield from _entries(path, _READERS[suffix](path))
        else:
            path.stat()  # a mistyped folder is missing, and not of the wrong kind
            kinds = ", ".join([*_READERS, ".jsonl", ".lab"])
            raise SymsegError(f"expected a folder, or a {kinds} or .jams file")
    except (SymsegError, ValueError, csv.Error) as error:
        raise SymsegError(f"{path}: {error}") from None


def _read_parquet(path: Path) -> Iterator[Sheet]:
    import pyarrow.parquet as pq

    table = pq.read_table(path)
    yield _sheet(table.column_names, (row.values() for row in table.to_pylist()))


def read_frame(frame: Any) -> Entries:
    """As `read_table`, for a DataFrame of pandas. A named index counts among its columns."""
    if not hasattr(frame, "itertuples"):
        raise TypeError(f"expected a path or a DataFrame of labels, not {type(frame)}")
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    try:
        yield from _entries(FRAME_NAME, [_sheet(list(map(str, frame.columns)), rows)])
    except SymsegError as error:
        raise SymsegError(f"{FRAME_NAME}: {error}") from None


def _sheet(header: list[str], rows: Iterable[Iterable[Any]]) -> Sheet:
    if not is_header(header):
        raise no_header([header])
    return Sheet(header, list(enumerate((list(map(cell_text, row)) for row in rows), 1)))


_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_csv),
    ".xlsx": read_workbook,
    ".parquet": _read_parquet,
}


def _entries(path: Path | str, sheets: Iterable[Sheet]) -> Entries:
    sheet_of: dict[str, str] = {}
    for sheet in sheets:
        for source, positions in _sheet_entries(path, sheet):
            if (first := sheet_of.setdefault(source, sheet.name)) != sheet.name:
                raise SymsegError(f"{source} is on two sheets, {first!r} and {sheet.name!r}")
            yield source, positions


def _sheet_entries(path: Path | str, sheet: Sheet) -> Entries:
    columns = find_columns(sheet.header)
    found = describe_columns(sheet.header)
    if twice := [column for column, places in columns.items() if len(places) > 1]:
        raise SymsegError(f"more than one column gives the {twice[0]} ({found})")
    records = [
        {column: row[place] for column, (place,) in columns.items() if place < len(row)}
        for _, row in sheet.rows
    ]
    seen = set(map(decimal_mark, {record.get(unit, "") for record in records for unit in NUMERIC}))
    marks = "".join(seen) or (".," if sheet.has_semicolons else ".")
    source = ""
    for (number, row), record in zip(sheet.rows, records, strict=True):
        is_remark = not any(map(record.get, NUMERIC)) and "".join(row).startswith("#")
        if not any(row) or is_remark or row == sheet.header:
            continue
        where = f"sheet {sheet.name!r}, " * bool(sheet.name) + f"row {number}"
        source = _GUARD.sub("", record.get("source", "")) or source
        try:
            if extra := "".join(row[len(sheet.header) :]):
                raise ValueError(
                    f"{extra[:40]!r} lies beyond the last column; is a comma unquoted?"
                )
            if not source:
                raise ValueError("it has no source, and neither has a row above it")
            record |= {text: _GUARD.sub("", record.get(text, "")) for text in ("label", "name")}
            yield source, [read_position(record, f"{path}, {where}", marks)]
        except ValueError as error:
            raise SymsegError(f"{where}: {error} ({found})") from None


def _json_lines(path: Path) -> Entries:
    for number, line in enumerate(lines_of(decode(path.read_bytes())), 1):
        try:
            if line.strip():
                yield _json_entry(json.loads(line), f"{path}, row {number}")
        except json.JSONDecodeError as error:
            raise SymsegError(f"row {number}: not JSON: {error.msg}") from None
        except ValueError as error:
            raise SymsegError(f"row {number}: {error}") from None


def _json_entry(line: Any, origin: str) -> tuple[str, Positions]:
    match line:
        case {"source": source, "boundaries": [*records]}:
            pass
        case {"source": source, "sections": [*sections]}:  # an analysis
            holders = [line, *(own for own in sections if isinstance(own, dict))]
            records = [
                own | {"level": level} if isinstance(own, dict) else own
                for level in LEVEL_NAMES
                for holder in holders
                if isinstance(holder.get(level), list)
                for own in holder[level]
            ]
        case {"source": source}:
            records = [line]
        case _:
            keys = describe_columns(line if isinstance(line, dict) else ())
            raise ValueError(f"expected 'source' and 'boundaries' ({keys})")
    positions = []
    if first := label_text(*(cell_text(line.get(key)) for key in ("first_label", "first_name"))):
        positions.append(Position(origin, first, quarter=0.0))
    for record in records:
        if not isinstance(record, dict):
            raise ValueError(f'a boundary is {record!r}; expected such as {{"note": 12}}')
        shared = {key: line.get(key) for key in ("style", "melody")}
        cells = {key: cell_text(value) for key, value in (shared | record).items()}
        try:
            positions.append(read_position(cells, origin))
        except ValueError as error:
            raise ValueError(f"{error} ({describe_columns(record)})") from None
    return cell_text(source), positions
