"""A result as one picture: its music in rows, under a band for each segment."""

from collections.abc import Iterator
from typing import NamedTuple

from symseg.core.markup import escaped
from symseg.results.analysis import Analysis
from symseg.results.drawing.choice import draw
from symseg.results.drawing.strips import MARGIN, Drawing, Strip
from symseg.results.result import Result
from symseg.results.shown import as_analysis, heading, subheading
from symseg.results.style import FAINT, WIDTH, confidence_text, label_text, segment_colours

_HEADING, _LANE, _LETTER = 62, 21, 7.2
_LONGEST_WITHOUT_OUTLINE = 6  # rows


class _Band(NamedTuple):
    start: float
    end: float
    colour: str
    name: str
    details: str


def to_svg(result: Result | Analysis) -> bytes:
    return _picture(as_analysis(result)).encode()


def to_png(result: Result | Analysis) -> bytes:
    from symseg.results.painting.painter import paint

    return paint(_picture(as_analysis(result)))


def _picture(analysis: Analysis) -> str:
    (drawing,) = draw(analysis, [WIDTH])
    levels = {level: list(_bands(analysis, level, drawing)) for level in analysis.levels}
    rows = [(strip, levels) for strip in drawing.strips]
    form = {level: bands for level, bands in levels.items() if level != "phrases"}
    if form and len(rows) > _LONGEST_WITHOUT_OUTLINE:
        whole = [drawing.strips[0].quarters[0], drawing.strips[-1].quarters[-1]]
        rows.insert(0, (Strip("", 20, whole, [MARGIN, WIDTH - MARGIN], (0, 0), (0, 0)), form))
    parts, top = [], float(_HEADING)
    for strip, own in rows:
        top += _LANE * len(own)
        marks = "".join(_marks(strip, own))
        parts.append(f'<g transform="translate(0 {top:.0f})">{marks}{strip.art}</g>')
        top += strip.height
    title, subtitle = escaped(heading(analysis)[:95]), escaped(subheading(analysis)[:160])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {top:.0f}" '
        'font-family="DejaVu Sans, Verdana, sans-serif">'
        f"<defs>{''.join(drawing.glyphs.values())}</defs>"
        f'<rect width="{WIDTH}" height="{top:.0f}" fill="white"/>'
        f'<text x="{MARGIN}" y="28" font-size="19" font-weight="bold">{title}</text>'
        f'<text x="{MARGIN}" y="49" font-size="13" fill="{FAINT}">{subtitle}</text>'
        f"{''.join(parts)}</svg>"
    )


def _bands(analysis: Analysis, level: str, drawing: Drawing) -> Iterator[_Band]:
    result = analysis.levels[level]
    colours = segment_colours(result, level == "phrases" and len(analysis.levels) > 1)
    for number, (segment, colour) in enumerate(zip(result.segments, colours, strict=True), 1):
        start, end = segment.start, segment.last_note_end_quarter or segment.end_quarter
        words = None if drawing.shows_words else segment.words
        sure = confidence_text(start).removeprefix("start " if words else "")
        details = " · ".join(filter(None, (sure, words)))
        quarter = max(start.quarter, drawing.strips[0].quarters[0])
        yield _Band(quarter, end, colour, label_text(start) or str(number), details)


def _marks(strip: Strip, levels: dict[str, list[_Band]]) -> Iterator[str]:
    """A lane above the strip for each level. The first also tints the music."""
    for lane, (level, bands) in enumerate(levels.items()):
        y = (lane - len(levels)) * _LANE
        top, bottom = strip.melody if level == "phrases" else strip.staves
        for index, band in enumerate(bands):
            if band.end < strip.quarters[0] + 1e-4 or band.start > strip.quarters[-1] - 1e-4:
                continue
            x, opens = strip.x_at(band.start), band.start > strip.quarters[0] - 1e-4
            width = max(strip.x_at(band.end) - x - 1.5, 1)
            box = f'x="{x:.1f}" width="{width:.1f}"'
            yield f'<g data-level="{level}" data-segment="{index}" fill="{band.colour}">'
            if not lane:
                tint = f'y="{top}" height="{bottom - top:.1f}" fill="{_pale(band.colour)}"'
                yield f"<rect {box} {tint}/>"
            yield f'<rect {box} y="{y}" height="{_LANE - 2}"/>'
            if opens and index:
                yield f'<rect x="{x:.1f}" y="{y}" width="1.5" height="{bottom - y:.1f}"/>'
            yield _text(band, x, y, int((width - 8) / _LETTER), opens) + "</g>"


def _text(band: _Band, x: float, y: float, room: int, opens: bool) -> str:
    name = band.name if len(band.name) <= room else band.name.partition(",")[0]
    if len(name) > room:
        return ""
    left = int((room - len(name) - 2) * 1.15)
    details = band.details if len(band.details) <= left else band.details[: left - 1] + "…"
    details = details * (opens and left >= min(len(band.details), 10))
    return (
        f'<text x="{x + 5:.1f}" y="{y + 14}" fill="white" font-size="11">'
        f'<tspan font-weight="bold" font-size="12">{escaped(name)}</tspan>'
        + f"\xa0\xa0{escaped(details)}" * bool(details)
        + "</text>"
    )


def _pale(colour: str) -> str:
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - 0.11 * (255 - value)) for value in channels).hex()
