"""Many pieces' analyses in one table. Each writer takes them as they come."""

from collections import defaultdict
from collections.abc import Callable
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

_Children = dict[int | None, list[Any]]  # by the number of their section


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
        return record | {"sections": [], "phrases": _records(analysis, "phrases")[None]}
    below = {level: _records(analysis, level) for level in _LOWER}
    return record | {
        "sections": [
            own | {level: records[number] for level, records in below.items()}
            for number, own in enumerate(_records(analysis, "sections")[None], 1)
        ]
    }


def _by_parent(analysis: Layered, level: str, form: Callable[[Segment], Any]) -> _Children:
    children: _Children = defaultdict(list)
    for segment in analysis.levels[level].segments if level in analysis.levels else ():
        children[segment.parent].append(form(segment))
    return children


def _records(analysis: Layered, level: str) -> _Children:
    names = _PHRASE_FIELDS if level == "phrases" else _SECTION_FIELDS
    return _by_parent(analysis, level, lambda segment: segment.fields(names))


def _indented(segment: Segment) -> Segment:
    return segment if segment.parent is None else segment._replace(name=f"  {segment.name}")


def _text(analysis: Layered) -> list[str]:
    below = {level: _by_parent(analysis, level, _indented) for level in _LOWER}
    rows = below["phrases"][None]
    for number, section in enumerate(_by_parent(analysis, "sections", _indented)[None], 1):
        rows += [section, *(own for segments in below.values() for own in segments[number])]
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
