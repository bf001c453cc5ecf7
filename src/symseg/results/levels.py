"""Find a piece's levels, and tie them to each other."""

import numpy as np

from symseg.core.steps import Steps
from symseg.methods import Segmenter, segment_in_steps
from symseg.piece import EPSILON
from symseg.prepare.hearing import Hearing
from symseg.prepare.music import Music
from symseg.prepare.words import SungText
from symseg.results.lead_ins import segment_starts
from symseg.results.membership import phrase_of_notes
from symseg.results.nesting import SectionLines
from symseg.results.outline import Segment
from symseg.results.result import Result, describe, with_form
from symseg.segmentation import Segmentation


def find_section_levels(
    music: Music, hearing: Hearing, segmenter: Segmenter
) -> Steps[dict[str, Result]]:
    """The sections and, if the method gives them, the subsections."""
    heard = yield from segment_in_steps(segmenter, hearing.heard.piece)
    yield
    found = hearing.fold(heard)
    sections = with_form(describe(music, "sections", found), hearing, heard, found)
    if heard.finer is None or found.finer is None:
        return {"sections": sections}
    finer = describe(music, "sections", found.finer, is_fine=True)
    finer = with_form(finer, hearing, heard.finer, found.finer)
    return {"sections": sections, "subsections": subsections_within(finer, sections)}


def subsections_within(finer: Result, sections: Result) -> Result:
    parents = np.searchsorted(segment_starts(sections), segment_starts(finer) + EPSILON).tolist()
    return finer.but(segments=tuple(map(Segment.under, finer.segments, parents)))


def find_nested_phrases(
    music: Music, hearing: Hearing, segmenter: Segmenter, sections: Result | None
) -> Steps[Result]:
    heard = yield from segment_in_steps(segmenter, hearing.heard.piece)
    yield
    text = SungText(music.view)
    found = text.between_words(hearing.fold(heard))
    if sections is None:
        return describe(music, "phrases", found, text)
    lines = SectionLines(music.view, segment_starts(sections)[1:])
    return phrases_within(describe(music, "phrases", lines.cut(found, text), text), sections, lines)


def phrases_within(phrases: Result, sections: Result, lines: SectionLines | None = None) -> Result:
    view = phrases.music.view
    lines = lines or SectionLines(view, segment_starts(sections)[1:])
    found = Segmentation(view.piece.onset[[start.note for start in phrases.boundaries]])
    segments = []
    for phrase, index in zip(phrases.segments, lines.sections_of(found).tolist(), strict=True):
        section = sections.segments[index]
        # A played note may come just after the line that it is written before.
        if phrase.start.quarter < section.end_quarter < phrase.end_quarter:
            phrase = phrase._replace(
                end_quarter=section.end_quarter, end_seconds=section.end_seconds
            )
        segments.append(phrase.under(index + 1))
    return phrases.but(segments=tuple(segments))


def with_upbeats(levels: dict[str, Result]) -> dict[str, Result]:
    """Let each section open with its first phrase, if that takes nothing else from the last one."""
    if "sections" not in levels or "phrases" not in levels:
        return levels
    phrases, starts = levels["phrases"], segment_starts(levels["sections"]).tolist()
    music, upbeats = phrases.music, {}
    piece, parts = music.piece, set(music.piece.track[music.view.members].tolist())
    jumps = [sign.quarter for sign in music.reading.signs if sign.kind != "double bar"]
    owners = None
    for index, phrase in enumerate(phrases.segments):
        entry, line = phrase.start.quarter, starts[(phrase.parent or 1) - 1]
        if entry >= line - EPSILON or any(entry < at <= line + EPSILON for at in jumps):
            continue
        notes = slice(*piece.note_at(np.array([entry, line])))
        # Mostly the band plays on, which is quicker to see than whose each note is.
        if parts.issuperset(piece.track[notes].tolist()):
            owners = phrase_of_notes(phrases) if owners is None else owners
            if (owners[notes] == index).all():
                upbeats[line] = entry
    return {
        level: result if result is phrases else result.but(upbeats=upbeats)
        for level, result in levels.items()
    }
