"""Notation goes on a staff, and a performance into a piano roll."""

from collections.abc import Sequence

from symseg.results.analysis import Analysis
from symseg.results.drawing.roll import piano_roll
from symseg.results.drawing.strips import Drawing
from symseg.results.style import WIDTH

_ROW_QUARTERS = {"phrases": 64, "subsections": 192, "sections": 256}  # in a row of full width
_ROW_WITH_WORDS, _MOST_ROWS = 32, 24


def draw(analysis: Analysis, widths: Sequence[int]) -> list[Drawing]:
    """The same music at each of the widths."""
    from symseg.results.drawing.notation import notations
    from symseg.results.drawing.systems import engrave

    phrases, music = analysis.levels.get("phrases"), analysis.music
    melody = phrases.music.view if phrases else None
    for notation in notations(music, melody, len(analysis.levels) == 1):
        if drawings := engrave(notation, widths):
            return drawings
    barred = music.view.barred
    quarters = min(_ROW_QUARTERS[level] for level in analysis.levels)
    if phrases and any(phrase.words for phrase in phrases.segments):
        quarters = _ROW_WITH_WORDS
    quarters = max(quarters, round(barred.piece.end / _MOST_ROWS))
    return [piano_roll(barred, melody, width, quarters * width / WIDTH) for width in widths]
