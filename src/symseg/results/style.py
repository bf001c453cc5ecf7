"""What the pictures, the page and the printed table have in common."""

from symseg.prepare.boundaries import Boundary
from symseg.prepare.view import FILE_GRID
from symseg.results.outline import Outline, Segment

WIDTH = 1200
# Dark enough for white text and for thin note stems; neighbours differ for colour-blind eyes.
_COLOURS = (
    *("#0067a5", "#c8500a", "#00805e", "#a2458a", "#8a6d00"),
    *("#5b4fc4", "#b3263e", "#3f7686", "#5f7a1a", "#6d5444"),
)


def segment_colours(outline: Outline) -> list[str]:
    """Segments with the same label share a colour."""
    kinds = [segment.start.label or segment.name for segment in outline.segments]
    order = {kind: index for index, kind in enumerate(dict.fromkeys(kinds))}
    return [_COLOURS[order[kind] % len(_COLOURS)] for kind in kinds]


def short_name(segment: Segment, index: int) -> str:
    return segment.start.label or str(index + 1)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def place(start: Boundary) -> str:
    """By the printed number, which is the one that a player looks for."""
    return f"bar {start.measure}" + (f", beat {beat_text(start)}" if start.beat != 1 else "")


def beat_text(start: Boundary) -> str:
    return f"{round(start.beat or 1, 2):g}"


def summary(outline: Outline) -> str:
    count = len(outline.segments)
    labels = " ".join(segment.start.label or "" for segment in outline.segments).strip()
    is_as_written = outline.form is None or outline.form.replace(" ", "") == labels.replace(" ", "")
    return (
        f"{count} {outline.task if count > 1 else outline.task[:-1]}"
        + (f": {labels}" if labels else "")
        + ("" if is_as_written else f", played {outline.form}")
        + (f" in {outline.melody}" if outline.melody else "")
        + ("" if outline.grid == FILE_GRID else f", on {outline.grid} bars")
    )
