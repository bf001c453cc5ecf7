"""Verovio's SVG as a few plain shapes: small, quick to draw, and free of a file's own markup."""

import re
import xml.etree.ElementTree as ET
from collections import defaultdict
from functools import lru_cache
from html import escape

from symseg.results.staff import SVG

_SHAPES = {"path", "rect", "ellipse", "polygon", "polyline"}
_ATTRIBUTES = {
    *("d", "x", "y", "width", "height", "cx", "cy", "rx", "ry", "points", "transform"),
    *("stroke-width", "stroke-dasharray", "stroke-linecap", "fill-opacity"),
    *("font-size", "font-style", "font-weight", "text-anchor"),
}
_TYPEFACES = {
    **dict.fromkeys(("ending", "fing", "reh", "tempo"), ' font-weight="bold"'),
    **dict.fromkeys(("dir", "dynam", "mNum"), ' font-style="italic"'),
}
_NAMESPACE = f"{{{SVG}}}"
_MARKUP = re.compile("[&<>\"']")
_HREF = "{http://www.w3.org/1999/xlink}href"
_LINE = re.compile(r"M-?\d+ -?\d+ L-?\d+ -?\d+")
# Signs within text are characters of a music font, which a reader may not have.
_SIGNS = str.maketrans(
    dict(zip("\ue260\ue261\ue262\uea64\uea65\uea66", "♭♮♯♭♮♯", strict=True))
    | dict(zip("\ueca2\ueca3\ueca5\ueca7\ueca9\uecb7", "1½♩♪♬.", strict=True))
    | dict(zip("\ue1d2\ue1d3\ue1d5\ue1d7\ue1d9\ue1e7", "1½♩♪♬.", strict=True))
    | dict(zip("\ue520\ue521\ue522\ue523\ue524\ue525\ue526", "pmfrszn", strict=True))
    | {"\ue52a": "ppp", "\ue52b": "pp", "\ue52c": "mp", "\ue52d": "mf", "\ue52f": "ff"}
    | {"\ue530": "fff", "\ue534": "fp", "\ue535": "fz", "\ue536": "sf", "\ue539": "sfz"}
    | {"\ue047": "§", "\ue048": "⊕", "\ue551": "‿"}
)
_OTHER_SIGNS = re.compile("[\ue000-\uf8ff]")


def glyphs_of(root: ET.Element) -> dict[str, str]:
    return {
        (name := _glyph_name(glyph.attrib["id"])): f'<path id="{name}" {_shape(glyph[0])}/>'
        for glyph in root.iterfind("{*}defs/{*}g")
        if len(glyph)
    }


def plain(system: ET.Element) -> str:
    parts: list[str] = []
    lines: dict[str, list[str]] = defaultdict(list)  # by their thickness
    _add(system, parts, lines)
    joined = (f'<path d="{"".join(d)}" stroke-width="{escape(w)}"/>' for w, d in lines.items())
    return "".join((*joined, *parts))


@lru_cache(maxsize=256)
def _glyph_name(reference: str) -> str:
    return escape(reference.lstrip("#").partition("-")[0])


def _shape(element: ET.Element) -> str:
    kept = [
        f'{name}="{escape(value) if _MARKUP.search(value) else value}"'
        for name, value in element.items()
        if name in _ATTRIBUTES or (name, value) == ("fill", "none")
    ]
    return " ".join(kept)


def _add(group: ET.Element, parts: list[str], lines: dict[str, list[str]] | None) -> None:
    """Its children. `lines` takes the straight ones, unless they are moved or turned."""
    for element in group:
        tag, get = element.tag.removeprefix(_NAMESPACE), element.get
        classes = get("class", "")
        if "placeholder" in classes or get("visibility") == "hidden":
            continue
        if tag == "g":
            own, transform = _TYPEFACES.get(classes.partition(" ")[0], ""), get("transform")
            if own or transform:
                moved = f' transform="{escape(transform)}"' if transform else ""
                parts.append(f"<g{own}{moved}>")
                _add(element, parts, None if transform else lines)
                parts.append("</g>")
            else:
                _add(element, parts, lines)
        elif tag == "use":
            parts.append(f'<use href="#{_glyph_name(get(_HREF, ""))}" {_shape(element)}/>')
        elif lines is not None and len(element.attrib) == 2 and _LINE.fullmatch(get("d", "")):
            lines[get("stroke-width", "0")].append(element.attrib["d"])
        elif tag in _SHAPES:
            parts.append(f"<{tag} {_shape(element)}/>")
        elif tag in ("text", "tspan"):
            text = _without_music_font(element)
            parts.append(f"<{tag} {_shape(element)}>{escape(text)}")
            _add(element, parts, lines)
            parts.append(f"</{tag}>")


def _without_music_font(element: ET.Element) -> str:
    """Its text. Where signs become letters, the element gets the style to match."""
    text = _OTHER_SIGNS.sub("", (element.text or "").translate(_SIGNS))
    if text != (element.text or ""):
        if (size := element.get("font-size", "")[:-2]).isdecimal():
            element.set("font-size", str(min(int(size), 405)))  # a music font's signs are small
        if text.isalpha():
            element.attrib |= {"font-style": "italic", "font-weight": "bold"}  # dynamics
    return text
