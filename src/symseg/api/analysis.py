"""Find the whole form of a piece."""

from contextlib import suppress
from typing import Any

from symseg.api.find import find_phrases, find_sections
from symseg.core.errors import SymsegError
from symseg.results.analysis import Analysis


def analyze(music: Any) -> Analysis:
    """The sections, subsections and phrases of one piece, given as to `find_phrases`."""
    sections = find_sections(music)
    levels = {"sections": sections, "subsections": find_sections(music, fine=True)}
    with suppress(SymsegError):  # drums have no melody
        levels["phrases"] = find_phrases(music)
    return Analysis(sections.source, sections.title, sections.form, levels, sections.music)
