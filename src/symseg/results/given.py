"""Results whose segments come from a person's labels."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from symseg.corpora.positions import resolve
from symseg.formats.labels.cells import Positions
from symseg.piece import EPSILON
from symseg.results.analysis import Analysis
from symseg.results.lead_ins import segment_starts
from symseg.results.levels import phrases_within, subsections_within, with_upbeats
from symseg.results.result import Result, describe, with_form
from symseg.results.style import label_text
from symseg.segmentation import Segmentation

_LETTER_AND_NAME = re.compile(r"([A-Za-z]{1,2}'*), (.+)")


def given_result(found: Result, positions: Positions) -> Result:
    """The same level of the same music, with these segments."""
    reference = resolve(found.music, positions)
    return _described(found, Segmentation(reference.quarters, labels=reference.names))


def given_analysis(found: Analysis, given: Mapping[str, Positions]) -> Analysis:
    """The other levels stay as they were found."""
    levels = {
        level: given_result(own, given[level]) if level in given else replace(own, upbeats={})
        for level, own in found.levels.items()
    }
    if sections := levels.get("sections"):
        if "subsections" in given and "subsections" not in levels:
            levels["subsections"] = given_result(
                replace(sections, is_fine=True), given["subsections"]
            )
        if finer := levels.get("subsections"):
            levels["subsections"] = subsections_within(_cut_at(finer, sections), sections)
        if phrases := levels.pop("phrases", None):
            levels["phrases"] = phrases_within(phrases, sections)
    form = sections.form if sections else None
    missing = {level: why for level, why in found.missing.items() if level not in levels}
    return replace(found, form=form, levels=with_upbeats(levels), missing=missing)


def _cut_at(finer: Result, sections: Result) -> Result:
    """Each section starts with a subsection."""
    own = segment_starts(finer)
    starts = np.union1d(own, segment_starts(sections)[1:])
    if len(starts) == len(own):
        return finer
    holders = np.searchsorted(own[1:], starts + EPSILON)
    labels = tuple(label_text(finer.segments[index].start) for index in holders)
    quarters = finer.music.view.from_file(starts[1:])
    return _described(finer, Segmentation(quarters, labels=labels))


def _described(like: Result, given: Segmentation) -> Result:
    if given.labels:
        pairs = [
            both.groups() if (both := _LETTER_AND_NAME.fullmatch(text)) else (text, None)
            for text in given.labels
        ]
        given = replace(given, labels=tuple(p[0] for p in pairs), names=tuple(p[1] for p in pairs))
    result = describe(like.music, like.task, given, is_fine=like.is_fine)
    if like.task == "phrases" or not all(given.labels or [""]):
        return result
    hearing = like.music.hearing(like.task)
    heard = Segmentation(hearing.as_played(given.quarters)[0][1:])
    return with_form(result, hearing, heard, given)
