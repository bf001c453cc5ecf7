"""The outlines and widths of letters, in ems.

The fonts are Matplotlib's copies, which are there even on a server with no fonts of its own.
"""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import ImageFont

from symseg.piece import Floats

SANS, SERIF = "DejaVu Sans", "STIXGeneral"
_FILES = {  # by family, bold and italic
    (SANS, False, False): "DejaVuSans",
    (SANS, True, False): "DejaVuSans-Bold",
    (SERIF, False, False): "STIXGeneral",
    (SERIF, True, False): "STIXGeneralBol",
    (SERIF, False, True): "STIXGeneralItalic",
    (SERIF, True, True): "STIXGeneralBolIta",
}
# Scripts that these fonts lack, or whose letters join or run from right to left.
OTHER_SCRIPTS = re.compile("[\u0590-\u1dff\u2c00-\U0010ffff]")
_JOINING = re.compile("[\u0300-\u036f\u0483-\u0489\u200b-\u200f\u202a-\u202e\u2060-\u206f\xad]")
_IN_NO_FONT = "\uffff"
_EM = 128  # pixels; an outline is traced around a letter of this size

Face = tuple[str, bool, bool]


@cache
def font_files() -> dict[Face, str]:
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return {face: str(folder / f"{name}.ttf") for face, name in _FILES.items()}


def can_set(face: Face, text: str) -> bool:
    """Whether the fonts have all of its letters, and they simply stand one after another."""
    if face not in _FILES or OTHER_SCRIPTS.search(text) or _JOINING.search(text):
        return False
    return text.isascii() or all(_face_with(face, letter) for letter in text)


@lru_cache(maxsize=4096)
def _face_with(face: Face, letter: str) -> Face | None:
    """The face itself or, for a sign such as that of a quarter note, the fullest font."""
    for own in (face, (SANS, False, False)):
        if letter.isascii() or not np.array_equal(_traced(own, letter), _traced(own, _IN_NO_FONT)):
            return own
    return None


@lru_cache(maxsize=16384)
def advance(face: Face, letter: str, following: str) -> float:
    """With the kerning of the pair."""
    length = _font(_face_with(face, letter) or face).getlength
    return (length(letter + following) - length(following)) / _EM


@lru_cache(maxsize=4096)
def outline(face: Face, letter: str) -> Floats:
    return _traced(_face_with(face, letter) or face, letter)


def _traced(face: Face, letter: str) -> Floats:
    """The upright edges of its pixels, which are all that a fill needs."""
    mask, (left, top) = _font(face).getmask2(letter, "L", anchor="ls")
    ink = np.pad(np.reshape(bytearray(mask), mask.size[::-1]) > 127, 1).astype(np.int8)
    sides, edges = np.diff(ink, axis=1).T, []
    for side in (1, -1):
        columns, rows = np.diff(sides == side, axis=1).nonzero()
        x, (start, end) = columns[::2] + left, rows.reshape(-1, 2).T[::side] + top
        edges.append(np.column_stack([x, start, x, end]))
    return np.concatenate(edges, dtype=float) / _EM


@cache
def _font(face: Face) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_files()[face], _EM)
