"""An analysis as columns, with a row for each segment or for each note."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Ints
from symseg.prepare.bars import bar_numbers
from symseg.results.membership import NONE, phrase_of_notes, segments_at
from symseg.results.outline import SEGMENTS, Layered, Segment
from symseg.results.shapes import Columns, TableShape, as_columns, as_text


def _level_columns(analysis: Layered) -> Columns:
    form = {"form": as_text(analysis.form)}
    rows = [row | form for level in analysis.levels.values() for row in level.rows()]
    return as_columns(rows, LEVELS.types)


def holder_columns(analysis: Layered, found: Mapping[str, Ints], count: int) -> Columns:
    """From the indices of segments to their numbers, letters and names."""

    def column(level: str, value: Callable[[int, Segment], Any]) -> list[Any]:
        if level not in found:
            return [None] * count
        segments = enumerate(analysis.levels[level].segments, 1)
        values = np.array([*(value(*each) for each in segments), None], object)  # NONE is the last
        return list(values[found[level]])

    return {
        "section": column("sections", lambda number, _: number),
        "section_label": column("sections", lambda _, own: as_text(own.start.label)),
        "section_name": column("sections", lambda _, own: as_text(own.start.name)),
        "subsection": column("subsections", lambda number, _: number),
        "subsection_label": column("subsections", lambda _, own: as_text(own.start.label)),
        "phrase": column("phrases", lambda number, _: number),
    }


class NoteHolders(NamedTuple):
    segments: dict[str, Ints]  # by level, an index for each note of the file
    is_melody: NDArray[np.bool_]


def note_holders(analysis: Layered) -> NoteHolders:
    piece, phrases = analysis.music.piece, analysis.levels.get("phrases")
    phrase = phrase_of_notes(phrases) if phrases else np.full(len(piece), NONE)
    is_melody = np.isin(np.arange(len(piece)), phrases.music.view.members if phrases else [])
    return NoteHolders(segments_at(analysis.levels, piece.onset, phrase), is_melody)


def _note_columns(analysis: Layered) -> Columns:
    view, holders = analysis.music.view, note_holders(analysis)
    piece, sounds = view.file, view.file.by_program()
    ends = piece.onset + piece.duration
    arrays = {
        "note": np.arange(len(piece)),
        "track": np.unique(piece.track, return_inverse=True)[1] + 1,
        "program": np.array([track.program for track in sounds.tracks])[sounds.track],
        "is_drum": piece.is_drum,
        "is_melody": holders.is_melody,
        "pitch": piece.pitch,
        "velocity": piece.velocity,
        "quarter": piece.onset.round(6),
        "end_quarter": ends.round(6),
        "seconds": piece.seconds_at(piece.onset).round(6),
        "end_seconds": piece.seconds_at(ends).round(6),
        "bar": bar_numbers(view.piece, view.piece.onset),
    }
    columns = {name: values.tolist() for name, values in arrays.items()}
    columns["source"] = [as_text(analysis.source)] * len(piece)
    return columns | holder_columns(analysis, holders.segments, len(piece))


_LEVEL_TYPES = {
    **dict.fromkeys(("source", "title", "form", "level"), "string"),
    **dict.fromkeys(("segment", "parent"), "int32"),
    **dict.fromkeys(("label", "name"), "string"),
    **SEGMENTS.types,
}
HOLDER_TYPES = {
    "section": "int32",
    **dict.fromkeys(("section_label", "section_name"), "string"),
    "subsection": "int32",
    "subsection_label": "string",
    "phrase": "int32",
}
_NOTE_TYPES = {
    "source": "string",
    **dict.fromkeys(("note", "track", "program"), "int32"),
    **dict.fromkeys(("is_drum", "is_melody"), "bool"),
    **dict.fromkeys(("pitch", "velocity"), "int32"),
    **dict.fromkeys(("quarter", "end_quarter", "seconds", "end_seconds"), "double"),
    "bar": "int32",
    **HOLDER_TYPES,
}
LEVELS = TableShape("analysis", "1", _LEVEL_TYPES, _level_columns)
NOTES = TableShape("notes", "1", _NOTE_TYPES, _note_columns, rows_in_memory=100_000)
