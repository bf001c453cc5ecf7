"""A result as timed intervals, for mir_eval and its relatives."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.metadata import version
from itertools import pairwise, zip_longest
from typing import Any

from symseg.core.choices import ANALYSIS
from symseg.core.markup import printable
from symseg.results.outline import Found, Layered, Outline, levels_of

_Interval = tuple[float, float, Any]


def _intervals(outline: Outline, end: float) -> list[_Interval]:
    """They cover the piece from 0, as mir_eval expects. Repeated sections share their label."""
    edges = pairwise([0.0, *(start.seconds for start in outline.boundaries), end])
    labels = (printable(segment.start.label or "").strip() for segment in outline.segments)
    return [
        (*span, label or str(number))
        for number, (span, label) in enumerate(zip(edges, labels, strict=True), 1)
    ]


def _end(found: Found) -> float:
    return max(level.segments[-1].end_seconds for level in levels_of(found).values())


def to_lab(found: Found) -> bytes:
    """Several levels follow each other, and each label then starts with its level."""
    lines = [
        f"{start:.6f}\t{end:.6f}\t{f'{level[:-1]} ' * isinstance(found, Layered)}{label}\n"
        for level, outline in levels_of(found).items()
        for start, end, label in _intervals(outline, _end(found))
    ]
    return "".join(lines).encode()


def to_jams(found: Found) -> bytes:
    """An analysis has the annotations of each level, and then all levels as one hierarchy."""
    levels, duration = levels_of(found).values(), _end(found)
    annotations = [own for outline in levels for own in _annotations(outline, duration)]
    if isinstance(found, Layered):
        nested = [
            (start, end, {"label": label, "level": depth})
            for depth, outline in enumerate(levels)
            for start, end, label in _intervals(outline, duration)
        ]
        annotations.append(_annotation(ANALYSIS, duration, "multi_segment", nested))
    metadata = {"title": printable(found.title), "duration": duration, "jams_version": "0.3.4"}
    return json.dumps(
        {"file_metadata": metadata, "annotations": annotations, "sandbox": {}}, indent=1
    ).encode()


def _annotations(outline: Outline, duration: float) -> Iterator[dict[str, Any]]:
    """Sections come with their letters and then any names. Phrases come covering the piece, then
    each from its first note to its last, and then with any words."""
    segments, intervals = outline.segments, _intervals(outline, duration)
    confidences = [segment.start.confidence for segment in segments]
    annotation = partial(_annotation, outline.level, duration)
    yield annotation("segment_open", intervals, confidences)
    named = [(span, s.start) for span, s in zip(intervals, segments, strict=True) if s.start.name]
    if named:
        names = [(*span[:2], printable(start.name or "")) for span, start in named]
        sure = [start.name_confidence for _, start in named]
        yield annotation("segment_open", names, sure) | {
            "sandbox": {"level": outline.level, "values": "names"}
        }
    if outline.task == "phrases":
        spans = [(s.start.seconds, s.last_note_end_seconds or s.end_seconds) for s in segments]
        sounding = [(*span, label) for span, (*_, label) in zip(spans, intervals, strict=True)]
        yield annotation("segment_open", sounding, confidences)
        words = (printable(segment.words or "") for segment in segments)
        if sung := [(*span, text) for span, text in zip(spans, words, strict=True) if text]:
            yield annotation("lyrics", sung)


def _annotation(
    level: str,
    duration: float,
    namespace: str,
    intervals: list[_Interval],
    confidences: Sequence[float | None] = (),
) -> dict[str, Any]:
    observations = [
        {"time": start, "duration": round(end - start, 6), "value": value, "confidence": confidence}
        for (start, end, value), confidence in zip_longest(intervals, confidences)
    ]
    return {
        "namespace": namespace,
        "annotation_metadata": {"annotation_tools": f"symseg {version('symseg')} {level}"},
        "time": 0.0,
        "duration": duration,
        "data": observations,
        "sandbox": {"level": level},
    }
