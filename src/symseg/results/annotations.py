"""A result as timed intervals, for mir_eval and its relatives."""

import json
from importlib.metadata import version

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
    duration = outline.segments[-1].end_seconds
    observations = [
        {
            "time": start,
            "duration": round(end - start, 6),
            "value": label,
            "confidence": segment.start.confidence,
        }
        for (start, end, label), segment in zip(_intervals(outline), outline.segments, strict=True)
    ]
    annotation = {
        "namespace": "segment_open",
        "annotation_metadata": {"annotation_tools": f"symseg {version('symseg')} {outline.task}"},
        "time": 0.0,
        "duration": duration,
        "data": observations,
        "sandbox": {},
    }
    metadata = {"title": printable(outline.title), "duration": duration, "jams_version": "0.3.4"}
    return json.dumps(
        {"file_metadata": metadata, "annotations": [annotation], "sandbox": {}}, indent=1
    ).encode()
