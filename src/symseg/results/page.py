"""One HTML page that shows a result and plays its segments. It loads nothing from elsewhere."""

import json
from importlib.resources import files
from string import Template

import numpy as np

from symseg.core.choices import LINE
from symseg.core.markup import escaped
from symseg.piece import EPSILON
from symseg.results.lead_ins import lead_ins
from symseg.results.outline import Segmented
from symseg.results.pictures import drawing, heading, svg_document
from symseg.results.style import clock, place, segment_colours, summary


def to_page(result: Segmented) -> bytes:
    buttons = [
        f'<button data-segment="{index}" aria-pressed="false" style="--colour: {colour}">'
        f"<b>{escaped(segment.name)}</b>{place(segment.start)}, {clock(segment.start.seconds)}"
        + ("" if segment.start.confidence is None else f", {segment.start.confidence:.0%} sure")
        + (f"<i>{escaped(segment.words)}</i>" if segment.words else "")
        + "</button>"
        for index, (segment, colour) in enumerate(
            zip(result.segments, segment_colours(result), strict=True)
        )
    ]
    folder = files("symseg.results")
    page = Template((folder / "page.html").read_text("utf-8")).substitute(
        title=escaped(heading(result)),
        summary=escaped(summary(result)),
        buttons="\n".join(buttons),
        picture=svg_document(*drawing(result)),
        sounds=json.dumps(_sounds(result), separators=(",", ":")),
        player=(folder / "player.js").read_text("utf-8"),
    )
    return page.encode()


def _sounds(result: Segmented) -> list[list[list[float]]]:
    """For each segment its notes: start and length in seconds, pitch, loudness, and 1 for drums.

    A line's phrases play it alone. A segment sounds once, as it is first played.
    """
    hearing = result.music.hearing(result.task)
    heard = hearing.heard
    piece, notes = heard.file, heard.members
    struck = piece.onset[notes]
    if hearing.unfolded:
        piece = hearing.unfolded.piece
        notes = heard.base_notes if heard.style == LINE else np.arange(len(piece))
        struck = hearing.unfolded.struck[notes]
    onset = piece.onset[notes]
    start = piece.seconds_at(onset)
    length = piece.seconds_at(onset + piece.duration[notes]) - start
    is_drum = piece.is_drum[notes]
    rows = np.column_stack(
        [start, length, piece.pitch[notes], piece.velocity[notes] / 127, is_drum]
    )
    segment = np.searchsorted(lead_ins(result)[1:], struck + 2 * EPSILON)
    edges = np.flatnonzero((np.diff(segment) != 0) | (np.diff(struck) < 0)) + 1
    first_runs: dict[int, list[list[float]]] = {}
    for index, run in zip(
        segment[np.append(0, edges)].tolist(), np.split(rows, edges), strict=True
    ):
        first_runs.setdefault(index, (run - [run[0, 0], 0, 0, 0, 0]).round(3).tolist())
    return [first_runs.get(index, []) for index in range(len(result.segments))]
