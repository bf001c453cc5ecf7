"""Any CSV file of results as a printed table, with headings in words."""

import re
from collections.abc import Iterable, Sequence

from symseg.workflow.report.table import Block, Heading, PrintedTable

Record = dict[str, str]

# Where all rows agree, these go into the note. Quoted rows may leave the first kind empty.
_OF_THE_FILE = ("corpus", "music", "files_present", "files_expected")
_OF_THE_ROWS = ("piece", "group", "level", "meter", "split", "convention", "songs", "files")
_WORDS = {
    "f": "F",
    "f_score": "F",
    "pairwise_f": "Pairwise F",
    "r_value": "R-value",
    "ms_per_song": "ms per song",
    "a": "a",
    "b": "b",
}
_CONVENTIONS = {
    "paper": "Paper convention",
    "strict": "Strict",
    "exact": "Exact bar",
    "one_bar": "Within one bar",
}
_MEASURE = "f_score|f|precision|recall"
_SCORE_NAMES = [
    re.compile(rf"(?P<convention>paper|strict)_(?P<measure>{_MEASURE})"),
    re.compile(rf"(?P<measure>{_MEASURE})_(?P<convention>(?!score)\w+)"),
]


def in_words(name: str) -> str:
    return _WORDS.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def convention_heading(name: str) -> str:
    return _CONVENTIONS.get(name) or in_words(name)


def shared_facts(records: Sequence[Record]) -> Record:
    facts = {}
    for name in (*_OF_THE_FILE, *_OF_THE_ROWS):
        values = {record.get(name, "") for record in records}
        values -= {""} if name in _OF_THE_FILE else set()
        if len(values) == 1:
            facts[name] = values.pop()
    return facts


def note_of(records: Sequence[Record]) -> str:
    facts = shared_facts(records).items()
    return " ".join(f"{in_words(name)}: {value}." for name, value in facts if value)


def cells(records: Iterable[Record], names: Sequence[str]) -> list[list[str]]:
    return [[record[name] for name in names] for record in records]


def plain_table(records: Sequence[Record]) -> PrintedTable:
    """Without the columns that are empty or in the note, and with one column for an interval."""
    facts = shared_facts(records)
    names = [name for name in (records[0] if records else ()) if name not in facts]
    names = [name for name in names if any(record[name] for record in records)]
    columns, values = [], []
    for name in names:
        score = name.removesuffix("_low").removesuffix("_high")
        bounds = [f"{score}_low", f"{score}_high"]
        if name not in bounds or not set(bounds) <= set(names):
            columns.append(_column(name))
            values.append([record[name] for record in records])
        elif name == bounds[0]:
            columns.append(_column(score)._replace(name="95% interval of F"))
            values.append(["\u2013".join(filter(None, pair)) for pair in cells(records, bounds)])
    return PrintedTable(columns, [Block(list(zip(*values, strict=True)))], note_of(records))


def whole_table(records: Sequence[Record]) -> PrintedTable:
    """Every column, under the name that it has in the file."""
    names = list(records[0]) if records else []
    return PrintedTable([Heading(name) for name in names], [Block(cells(records, names))])


def _column(name: str) -> Heading:
    for pattern in _SCORE_NAMES:
        if score := pattern.fullmatch(name):
            return Heading(in_words(score["measure"]), convention_heading(score["convention"]))
    return Heading(in_words(name))
