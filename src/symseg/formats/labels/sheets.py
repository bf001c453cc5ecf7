"""The rows of a CSV file or a workbook, as text, from the header on."""

import csv
import datetime
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from symseg.core.errors import SymsegError
from symseg.core.limits import MAX_FILE_BYTES, check_limit
from symseg.core.sources import READ_FAULTS
from symseg.core.text import decode, lines_of
from symseg.formats.labels.cells import UNITS

_SYNONYMS = {
    "source": ("file", "file name", "filename", "path", "piece"),
    "quarter": ("quarters",),
    "note": (),
    "bar": ("bars", "start bar"),
    "measure": ("measures", "start measure"),
    "beat": (),
    "seconds": ("second", "time", "start time", "start seconds", "time s", "time seconds"),
    "label": (),
    "name": (),
    "level": (),
    "style": (),
    "melody": (),
}
_HEADER_WITHIN = 100  # rows

Rows = list[tuple[int, list[str]]]


class Sheet(NamedTuple):
    header: list[str]
    rows: Rows
    name: str = ""
    has_semicolons: bool = False  # as where the comma is the decimal mark


def find_columns(header: Sequence[str]) -> dict[str, list[int]]:
    """The places of the columns that we read. Our own name for one goes before a synonym."""
    places: dict[str, list[int]] = {}
    for place, cell in enumerate(header):
        places.setdefault(" ".join(re.findall(r"[^\W_]+", cell.lower())), []).append(place)
    found = {
        column: places.get(column) or [p for name in synonyms for p in places.get(name, ())]
        for column, synonyms in _SYNONYMS.items()
    }
    return {column: own for column, own in found.items() if own}


def is_header(cells: Sequence[str]) -> bool:
    columns = find_columns(cells)
    return "source" in columns and not columns.keys().isdisjoint(UNITS)


def describe_columns(header: Iterable[str]) -> str:
    names = ", ".join(repr(cell[:40]) for cell in islice(filter(None, header), 20))
    return f"columns found: {names or 'none'}"


def no_header(rows: Iterable[Sequence[str]]) -> SymsegError:
    likeliest = max(
        rows, key=lambda row: (len(find_columns(row)), sum(map(bool, row))), default=[""]
    )
    return SymsegError(
        f"expected a column 'source' and one of {', '.join(UNITS)} ({describe_columns(likeliest)})"
    )


def read_csv(path: Path) -> Iterator[Sheet]:
    """The delimiter is the one that gives a header. Titles and `sep=` lie above that."""
    lines = lines_of(decode(path.read_bytes()))
    tried = []
    for delimiter in ",;\t|":
        for start, line in enumerate(lines[:_HEADER_WITHIN]):
            tried.append(next(csv.reader([line], delimiter=delimiter), []))
            if is_header(tried[-1]):
                (_, header), *rows = _csv_rows(lines, start, delimiter)
                yield Sheet(header, rows, has_semicolons=delimiter == ";")
                return
    raise no_header(tried)


def _csv_rows(lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # Unless it is strict, a quote that is never closed swallows the rows below it.
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = start + reader.line_num + 1
    except csv.Error as error:
        row = lines[number - 1].strip()[:60]
        raise SymsegError(f"row {number}: check the quotes in {row!r} ({error})") from None


def read_workbook(path: Path) -> Iterator[Sheet]:
    """Every visible sheet that has a header."""
    sheets = _worksheets(path)
    found = False
    for name, rows in sheets.items():
        for place, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
            if is_header(cells):
                width = max(len(row) for _, row in rows)
                header = cells + [""] * (width - len(cells))
                yield Sheet(header, rows[place + 1 :], name if len(sheets) > 1 else "")
                found = True
                break
    if not found:
        raise no_header(cells for rows in sheets.values() for _, cells in rows[:_HEADER_WITHIN])


def _worksheets(path: Path) -> dict[str, Rows]:
    import zipfile

    import openpyxl

    sheets = {}
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about lost styles
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            check_limit(unpacked, MAX_FILE_BYTES, "bytes unpacked")
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
                    sheet.reset_dimensions()  # some programs state too few rows
                    rows = enumerate(([_text(cell) for cell in row] for row in sheet.rows), 1)
                    sheets[sheet.title] = [(number, row) for number, row in rows if any(row)]
        except (*READ_FAULTS, LookupError, SyntaxError, TypeError) as error:
            raise SymsegError(f"not a readable .xlsx workbook ({error})") from None
    return sheets


def cell_text(value: Any) -> str:
    """A number gets an exponent, so that 1.234 can't be taken for thousands."""
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        return f"{value}e0" if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", str(value)) else str(value)
    return "" if value is None else str(value).strip()


def _text(cell: Any) -> str:
    """What was typed. Excel takes 1:23 for an hour and 23 minutes, and then shows no seconds."""
    value = cell.value
    if isinstance(value, datetime.date):  # as Excel reads the range 9-16
        return f"the date {value:%Y-%m-%d} (format the cell as text)"
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if not isinstance(value, datetime.timedelta):
        return cell_text(value)
    minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
    shown = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
    if seconds or "ss" in cell.number_format.lower():
        return f"{shown}:{seconds:06.3f}".removesuffix(".000")
    return shown
