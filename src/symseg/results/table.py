"""The table of output formats. It imports none of them, so that `--help` is instant."""

import pkgutil
from typing import Any, NamedTuple

from symseg.formats.table import FORMAT_TABLE


class OutputFormat(NamedTuple):
    writer: str  # as module:function
    about: str = ""


# For all pieces at once: a `TableWriter`, called as `writer(outlines, binary_file)`.
TABLES = {
    "table": OutputFormat("symseg.results.streams:write_text"),
    "jsonl": OutputFormat("symseg.results.streams:write_jsonl"),
    "csv": OutputFormat("symseg.results.streams:write_csv"),
    "parquet": OutputFormat("symseg.results.streams:write_parquet"),
}
# The same formats for analyses, and those that can have a row for each note.
ANALYSIS_TABLES = {
    name: OutputFormat(row.writer.replace("streams", "nested")) for name, row in TABLES.items()
}
NOTE_TABLES = {
    "csv": OutputFormat("symseg.results.nested:write_note_csv"),
    "parquet": OutputFormat("symseg.results.nested:write_note_parquet"),
}
# One file for each piece, whose suffix is the format's name: `writer(result) -> bytes`.
RENDERINGS = {
    "png": OutputFormat("symseg.results.pictures:to_png", "a picture"),
    "svg": OutputFormat("symseg.results.pictures:to_svg", "the same, to scale freely"),
    "html": OutputFormat("symseg.results.page:to_page", "a page to hear and correct the segments"),
    "lab": OutputFormat("symseg.results.annotations:to_lab", "timed intervals, for mir_eval"),
    "jams": OutputFormat("symseg.results.annotations:to_jams", "the same, with confidences"),
}
CONVERSIONS = tuple(name for name, row in FORMAT_TABLE.items() if row.is_written)
TABLE_FORMATS = tuple(TABLES)
COPY_FORMATS = ("annotated", *CONVERSIONS)
FILE_FORMATS = (*COPY_FORMATS, *RENDERINGS)


def writer_of(name: str, tables: dict[str, OutputFormat] = TABLES) -> Any:
    return pkgutil.resolve_name((tables | RENDERINGS)[name].writer)
