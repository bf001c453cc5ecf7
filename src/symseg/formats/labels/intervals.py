"""Boundaries from .lab and JAMS files, each named like its piece."""

import json
import os
import re
from pathlib import Path, PurePosixPath
from typing import Any

from symseg.core.choices import ANALYSIS, LEVEL_NAMES
from symseg.core.errors import SymsegError
from symseg.core.sources import list_files
from symseg.core.text import decode, lines_of
from symseg.formats.labels.cells import Positions, read_position
from symseg.formats.labels.sheets import cell_text
from symseg.formats.labels.tables import Entries

INTERVAL_SUFFIXES = (".lab", ".jams")
_TIME = r"[-+]?[\d.][\d:.{}]*(?:[eE][-+]?\d+)?"
# The start, perhaps an end, and the name. A comma is a decimal mark before it is a separator.
_LINES = [
    re.compile(rf"({time})(?:{gap}{time})?(?:{gap}(.*))?")
    for time, gap in ((_TIME.format(",") + "(?<!,)", r"[\s;]+"), (_TIME.format(""), r"\s*,\s*"))
]


def read_intervals(path: Path, task: str) -> Entries:
    for file in list_files(path, INTERVAL_SUFFIXES):
        if file.fault:
            raise SymsegError(f"{file.name}: {file.fault}")
        name, suffix = os.path.splitext(file.relative)
        kind = PurePosixPath(name).suffix[1:]
        if kind in LEVEL_NAMES and (kind == "phrases") != (task == "phrases"):
            continue
        read = _jams if suffix.lower() == ".jams" else _lab
        positions = read(decode(Path(file.name).read_bytes()), file.name)
        if kind in LEVEL_NAMES:
            positions = [position._replace(level=kind) for position in positions]
        yield name.removesuffix(f".{kind}") if kind in (*LEVEL_NAMES, ANALYSIS) else name, positions


def _lab(text: str, file: str) -> Positions:
    positions: Positions = []
    title = ""
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.replace('"', "").strip().strip(",;\ufeff")
        if not line or line[0] in "#\\":  # Audacity puts a label's frequencies after a backslash
            continue
        cells = next(filter(None, (pattern.fullmatch(line) for pattern in _LINES)), None)
        if not (cells or positions or re.match(r"[-+.]?\d", line)):
            title = title or f"row {number} is {line[:60]!r}"
            continue
        start, name = (cells[1], cells[2] or "") if cells else (line.split()[0], "")
        record = {"seconds": start, "label": name}
        try:
            positions.append(read_position(record, f"{file}, row {number}", ".,"))
        except ValueError as error:
            raise SymsegError(f"{file}: row {number}: {error}") from None
    if title and not positions:
        raise SymsegError(f"{file}: {title}; expected a start in seconds, an end and a name")
    return positions


def _jams(text: str, file: str) -> Positions:
    """The first segment annotation or, of an analysis, the first for each level."""
    try:
        firsts: dict[str, Any] = {}
        for annotation in json.loads(text)["annotations"]:
            if annotation["namespace"].startswith("segment"):
                level = (annotation.get("sandbox") or {}).get("level")
                firsts.setdefault(level if level in LEVEL_NAMES else "", annotation["data"])
        if not firsts:
            raise ValueError("it has no segment annotation")
        return [
            read_position(
                {
                    "seconds": cell_text(item["time"]),
                    "label": cell_text(item.get("value")),
                    "level": level if len(firsts) > 1 else "",
                },
                f"{file}, segment {number}",
            )
            for level, data in firsts.items()
            for number, item in enumerate(data, 1)
        ]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise SymsegError(f"{file}: not a list of timed segments ({error})") from None
