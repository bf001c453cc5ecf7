"""Take a piece's segments from a file of labels, where that has them."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

from symseg.core.choices import ANALYSIS, LEVEL_NAMES
from symseg.core.errors import SymsegError
from symseg.core.markup import printable
from symseg.core.sources import StrPath
from symseg.core.steps import Steps, Stepwise
from symseg.formats.documents import find_documents
from symseg.formats.labels.label_file import LabelFile, Labels
from symseg.prepare.music import Music
from symseg.results.analysis import Analysis
from symseg.results.given import given_analysis, given_result
from symseg.results.outline import Found
from symseg.results.result import Result


@dataclass(frozen=True)
class Corrected(Stepwise[Music, Found]):
    """A finder whose answers give way to the labels."""

    find: Callable[[Music], Steps[Found]]
    name: str
    is_outside: bool
    files: dict[str, LabelFile]  # by level

    def steps(self, music: Music) -> Steps[Found]:
        found, document = (yield from self.find(music)), music.document
        assert document
        if found.music.is_unfolded:
            raise SymsegError("labels refer to the written piece, so it can't be unfolded")
        given = {level: own.take(document) for level, own in self.files.items() if document in own}
        if not given:
            return found
        if isinstance(found, Analysis):
            return given_analysis(found, given)
        return given_result(cast(Result, found), given[self.name])


def open_corrections(
    labels: Labels, name: str, inputs: Sequence[StrPath], fine: bool
) -> dict[str, LabelFile]:
    """`name` is a task, or that of an analysis."""
    if name != ANALYSIS:
        files = {name: LabelFile(labels, name, fine)}
    elif not (files := {level: file for level in LEVEL_NAMES if (file := _own(labels, level))}):
        raise SymsegError("the labels of an analysis need a column 'level'")
    for document in find_documents(inputs, quiet=True):
        for file in files.values():
            file.claim(document)
    if names := list(dict.fromkeys(name for own in files.values() for name in own.unclaimed())):
        notice = f"no piece was found for {names[0]}" + f" and {len(names) - 1} more" * bool(
            names[1:]
        )
        logging.getLogger(__name__).warning(printable(f"in the labels, {notice}"))
    return files


def _own(labels: Labels, level: str) -> LabelFile | None:
    file = LabelFile(labels, level, may_be_empty=True)
    return file if level in file.levels else None
