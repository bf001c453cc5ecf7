"""Many pieces' analyses in one table. Each writer takes them as they come."""

from typing import Any

from symseg.core.markup import printable
from symseg.results import streams
from symseg.results.columns import LEVELS, NOTES
from symseg.results.outline import Layered, Segment
from symseg.results.style import summary

_PLACE = ("quarter", "end_quarter", "seconds", "end_seconds", "bar", "measure", "beat", "note")
_SECTION_FIELDS = ("label", "name", "name_confidence", *_PLACE, "confidence")
_PHRASE_FIELDS = (
    *(*_PLACE, "confidence", "last_note"),
    *("last_note_end_quarter", "last_note_end_seconds", "words"),
)
_LOWER = ("subsections", "phrases")


def as_nested(analysis: Layered) -> dict[str, Any]:
    """A piece without sections has its phrases at the top."""
    sections, phrases = (analysis.levels.get(level) for level in ("sections", "phrases"))
    record = {
        "source": analysis.source,
        "title": analysis.title or None,
        "form": analysis.form,
        "grid": analysis.music.view.grid,
        "melody": phrases.melody if phrases else None,
        "style": phrases.style if phrases else None,
        "missing": dict(analysis.missing),
    }
    if sections is None:
        return record | {"sections": [], "phrases": _records(analysis, "phrases", None)}
    return record | {
        "sections": [
            own | {level: _records(analysis, level, number) for level in _LOWER}
            for number, own in enumerate(_records(analysis, "sections", None), 1)
        ]
    }


def _children(analysis: Layered, level: str, parent: int | None) -> list[Segment]:
    segments = analysis.levels[level].segments if level in analysis.levels else ()
    return [segment for segment in segments if segment.parent == parent]


def _records(analysis: Layered, level: str, parent: int | None) -> list[dict[str, Any]]:
    names = _PHRASE_FIELDS if level == "phrases" else _SECTION_FIELDS
    rows = map(Segment.fields, _children(analysis, level, parent))
    return [{name: row[name] for name in names} for row in rows]


def _text(analysis: Layered) -> list[str]:
    rows = _children(analysis, "phrases", None)
    for number, section in enumerate(_children(analysis, "sections", None), 1):
        below = [own for level in _LOWER for own in _children(analysis, level, number)]
        rows += [section, *(own._replace(name=f"  {own.name}") for own in below)]
    return [
        streams.text_heading(analysis),
        *(printable(summary(result)) for result in analysis.levels.values()),
        *(printable(f"no {level}: {cause}") for level, cause in analysis.missing.items()),
        *streams.text_rows(rows),
    ]


write_text = streams.text_table(_text)
write_jsonl = streams.jsonl_table(as_nested)
write_csv, write_note_csv = map(streams.csv_table, (LEVELS, NOTES))
write_parquet, write_note_parquet = map(streams.parquet_table, (LEVELS, NOTES))
