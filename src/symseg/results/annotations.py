"""A result as timed intervals, for mir_eval and its relatives."""

import json
from importlib.metadata import version
from typing import Any

from symseg.core.markup import printable
from symseg.results.outline import Outline


def _intervals(outline: Outline) -> list[tuple[float, float, str]]:
    """They cover the piece from 0, as mir_eval expects. Repeated sections share their label."""
    return [
        (
            segment.start.seconds if index else 0.0,
            segment.end_seconds,
            segment.start.label or str(index + 1),
        )
        for index, segment in enumerate(outline.segments)
    ]


def to_lab(outline: Outline) -> bytes:
    lines = [f"{start:.6f}\t{end:.6f}\t{label}\n" for start, end, label in _intervals(outline)]
    return "".join(lines).encode()


def to_jams(outline: Outline) -> bytes:
    """Phrases come twice: covering the piece, and then each from its first note to its last."""
    segments, intervals = outline.segments, _intervals(outline)
    confidences = [segment.start.confidence for segment in segments]
    annotations = [_annotation(outline, "segment_open", intervals, confidences)]
    if outline.task == "phrases":
        spans = [(s.start.seconds, s.last_note_end_seconds or s.end_seconds) for s in segments]
        sounding = [(*span, label) for span, (*_, label) in zip(spans, intervals, strict=True)]
        annotations.append(_annotation(outline, "segment_open", sounding, confidences))
        words = (printable(segment.words or "") for segment in segments)
        if sung := [(*span, text) for span, text in zip(spans, words, strict=True) if text]:
            annotations.append(_annotation(outline, "lyrics", sung, [None] * len(sung)))
    duration = segments[-1].end_seconds
    metadata = {"title": printable(outline.title), "duration": duration, "jams_version": "0.3.4"}
    return json.dumps(
        {"file_metadata": metadata, "annotations": annotations, "sandbox": {}}, indent=1
    ).encode()


def _annotation(
    outline: Outline,
    namespace: str,
    intervals: list[tuple[float, float, str]],
    confidences: list[float | None],
) -> dict[str, Any]:
    observations = [
        {"time": start, "duration": round(end - start, 6), "value": value, "confidence": confidence}
        for (start, end, value), confidence in zip(intervals, confidences, strict=True)
    ]
    return {
        "namespace": namespace,
        "annotation_metadata": {"annotation_tools": f"symseg {version('symseg')} {outline.task}"},
        "time": 0.0,
        "duration": outline.segments[-1].end_seconds,
        "data": observations,
        "sandbox": {},
    }
