"""A result as one picture: a melody's phrases on the staff, anything else as a piano roll."""

import xml.etree.ElementTree as ET
from bisect import bisect_right
from importlib.util import find_spec
from pathlib import Path, PurePath

from symseg.core.choices import LINE
from symseg.core.markup import escaped
from symseg.formats.excerpts import shifted
from symseg.piece import Piece
from symseg.results.outline import Segmented
from symseg.results.roll import piano_roll
from symseg.results.style import WIDTH, segment_colours, summary

_HEADING = 62
_FONT = "DejaVu Sans"
# Beyond these a score is slow to engrave, and longer than Verovio's longest page.
_MOST_ENGRAVED_NOTES, _MOST_ENGRAVED_BARS = 1000, 300


def heading(result: Segmented) -> str:
    return result.title or PurePath(result.source).name or result.task.capitalize()


def drawing(result: Segmented) -> tuple[str, float]:
    """SVG elements without a heading, and their height."""
    melody = result.music.view
    if (
        melody.style == LINE
        and len(melody.piece) <= _MOST_ENGRAVED_NOTES
        and max(len(melody.piece.bar_starts), melody.piece.end / 8) <= _MOST_ENGRAVED_BARS
    ):
        return _score(result, melody.piece)
    return piano_roll(result)


def svg_document(body: str, height: float) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0f}" '
        f'font-family="{_FONT}, Verdana, sans-serif">'
        f'<rect width="{WIDTH}" height="{height:.0f}" fill="white"/>{body}</svg>'
    )


def to_svg(result: Segmented) -> bytes:
    body, height = drawing(result)
    title, subtitle = escaped(heading(result)[:95]), escaped(summary(result)[:160])
    texts = (
        f'<text x="16" y="28" font-size="19" font-weight="bold">{title}</text>'
        f'<text x="16" y="49" font-size="13" fill="#4a5560">{subtitle}</text>'
    )
    whole = f'{texts}<g transform="translate(0 {_HEADING})">{body}</g>'
    return svg_document(whole, height + _HEADING).encode()


def to_png(result: Segmented) -> bytes:
    import resvg_py

    # Matplotlib's copy of the font is there even on a server with no fonts of its own.
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    fonts = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    files = [str(fonts / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]
    svg = to_svg(result).decode()
    return bytes(
        resvg_py.svg_to_bytes(svg, width=WIDTH * 3 // 2, font_files=files, serif_family=_FONT)
    )


def _score(result: Segmented, melody: Piece) -> tuple[str, float]:
    from symseg.results.staff import draw_flag, engrave_melody

    music = result.music
    start = float(music.view.struck[0])
    root, heads = engrave_melody(melody, shifted(music.reading.signs, start, melody.end))
    firsts = [segment.start.note for segment in result.segments]
    colours = segment_colours(result)
    numbered = -1
    for head in heads:
        index = bisect_right(firsts, head.note) - 1
        paint = {"data-segment": str(index), "fill": colours[index], "color": colours[index]}
        head.element.attrib |= paint
        if index > numbered:
            numbered = index
            draw_flag(head, str(index + 1), paint)
    _, _, page_width, height = map(float, root.attrib["viewBox"].split())
    height *= WIDTH / page_width
    root.attrib |= {"width": str(WIDTH), "height": f"{height:.0f}"}
    return ET.tostring(root, "unicode"), height
