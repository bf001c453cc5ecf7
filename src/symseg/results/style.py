"""What the pictures, the page and the printed table have in common."""

from symseg.prepare.boundaries import Boundary
from symseg.prepare.view import FILE_GRID
from symseg.results.outline import Outline

WIDTH = 1200
# Dark enough for white text and for thin note stems; neighbours differ for colour-blind eyes.
COLOURS = (
    *("#0067a5", "#c8500a", "#00805e", "#a2458a", "#8a6d00"),
    *("#5b4fc4", "#b3263e", "#3f7686", "#5f7a1a", "#6d5444"),
)
SUBDUED = ("#46525f", "#6b7684")
INK, FAINT = "#1c2430", "#4a5560"


def segment_colours(outline: Outline, is_subordinate: bool = False) -> list[str]:
    """Segments with the same label share a colour. Phrases under sections are grey."""
    kinds = [(segment.start.label or segment.name).rstrip("'") for segment in outline.segments]
    order = {kind: index for index, kind in enumerate(dict.fromkeys(kinds))}
    palette = SUBDUED if is_subordinate else COLOURS
    return [palette[order[kind] % len(palette)] for kind in kinds]


def label_text(start: Boundary) -> str:
    """Such as "B, chorus", which is also how a file of labels gives both."""
    return ", ".join(filter(None, (start.label, start.name)))


def confidence_text(start: Boundary) -> str:
    name = "" if start.name_confidence is None else f"name {start.name_confidence:.0%}"
    boundary = "" if start.confidence is None else f"start {start.confidence:.0%}"
    return ", ".join(filter(None, (name, boundary)))


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def beat_text(start: Boundary) -> str:
    return f"{round(start.beat or 1, 2):g}"


def summary(outline: Outline) -> str:
    count = len(outline.segments)
    labels = " ".join(segment.start.label or "" for segment in outline.segments).strip()
    is_as_written = outline.form is None or outline.form.replace(" ", "") == labels.replace(" ", "")
    return (
        f"{count} {outline.level if count > 1 else outline.level[:-1]}"
        + (f": {labels}" if labels else "")
        + ("" if is_as_written else f", played {outline.form}")
        + (f" in {outline.melody}" if outline.melody else "")
        + ("" if outline.grid == FILE_GRID else f", on {outline.grid} bars")
    )
