"""One HTML page on which a result is heard and corrected. It loads nothing from elsewhere."""

from hashlib import blake2b
from typing import Any

from symseg.core.markup import escaped, printable
from symseg.results.analysis import Analysis
from symseg.results.drawing.choice import draw
from symseg.results.drawing.strips import Drawing
from symseg.results.pages.assembly import assemble
from symseg.results.pages.levels import level_data
from symseg.results.pages.sound import sound_of
from symseg.results.result import Result
from symseg.results.shown import as_analysis, heading, subheading
from symseg.results.style import COLOURS, SUBDUED, WIDTH

_PHONE_WIDTH = 400
_SCRIPTS = (
    *("timeline", "levels", "editor", "player", "bands", "sheet", "overview"),
    *("listening", "correcting", "navigation", "panel", "pointer", "keyboard", "start"),
)


def to_page(result: Result | Analysis) -> bytes:
    analysis = as_analysis(result)
    drawings, piece = draw(analysis, [WIDTH, _PHONE_WIDTH]), analysis.music.piece
    data = {
        "source": printable(analysis.source or heading(analysis)),
        "digest": blake2b(piece.onset.tobytes() + piece.pitch.tobytes(), digest_size=6).hexdigest(),
        # Labels are positions in the file, which an unfolded piece no longer has.
        "canCorrect": not analysis.music.is_unfolded,
        "levels": [level_data(*level) for level in analysis.levels.items()],
        "drawings": list(map(_geometry, drawings)),
        "colours": COLOURS,
        "subdued": SUBDUED,
        **sound_of(analysis),
    }
    art = (
        f'<template id="art-{drawing.width}-{index}">'
        f'<svg viewBox="0 0 {drawing.width} {strip.height}">{strip.art}</svg></template>'
        for drawing in drawings
        for index, strip in enumerate(drawing.strips)
    )
    return assemble(
        "piece",
        _SCRIPTS,
        heading(analysis),
        data,
        summary=escaped(subheading(analysis)),
        glyphs="".join({**drawings[0].glyphs, **drawings[1].glyphs}.values()),
        art="\n".join(art),
    )


def _geometry(drawing: Drawing) -> dict[str, Any]:
    strips = [strip._replace(art="")._asdict() for strip in drawing.strips]
    return {"width": drawing.width, "showsWords": drawing.shows_words, "strips": strips}
