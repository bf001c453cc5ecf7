"""The index of the pages that one run wrote, and the links from each page to its neighbours."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path, PurePath
from statistics import fmean
from typing import NamedTuple
from urllib.parse import quote

from symseg.core.errors import Skipped
from symseg.core.markup import printable
from symseg.results.outline import Layered, Outline
from symseg.results.output import Guard, draft_in, writing_to
from symseg.results.pages.assembly import assemble, data_block


class IndexEntry(NamedTuple):
    page: str
    source: str
    title: str
    form: str
    counts: dict[str, int]  # of segments, at each level
    certainty: float | None  # the mean confidence of its boundaries, each level counting alike


def with_index(
    answers: Iterable[Outline | Layered | Skipped], folder: Path, name: str, guard: Guard
) -> Iterator[Outline | Layered | Skipped]:
    """Passes the answers on, and after the last indexes their pages, if there are several."""
    entries = []
    for answer in answers:
        if not isinstance(answer, Skipped):
            levels = answer.levels if isinstance(answer, Layered) else {answer.level: answer}
            entries += [_entry(page, levels) for page in answer.files if page.endswith(".html")]
        yield answer
    if len(entries) > 1:
        path = write_index(entries, folder, name, guard)
        logging.getLogger(__name__).info(printable(f"the pages' index is {path}"))


def _entry(page: str, levels: Mapping[str, Outline]) -> IndexEntry:
    first = next(iter(levels.values()))
    trust = [
        [start.confidence for start in outline.boundaries if start.confidence is not None]
        for outline in levels.values()
    ]
    means = [fmean(own) for own in trust if own]
    return IndexEntry(
        page,
        printable(first.source),
        printable(first.title or PurePath(first.source).name),
        printable(first.form or ""),
        {level: len(outline.segments) for level, outline in levels.items()},
        round(fmean(means), 3) if means else None,
    )


def write_index(entries: Sequence[IndexEntry], folder: Path, name: str, guard: Guard) -> Path:
    """An earlier run's index stays, unless files may be overwritten."""
    paths = (folder / f"index-{name}{f'-{copy}' * (copy > 1)}.html" for copy in count(1))
    path = next(path for path in paths if guard.overwrite or not os.path.lexists(path))
    doubtful = sorted(entries, key=lambda entry: (entry.certainty is None, entry.certainty))
    by_doubt = dict(_neighbours(doubtful))
    for page, by_file in _neighbours(entries):
        links = {"index": _link(path, page), "file": by_file, "doubt": by_doubt[page]}
        _put_links(Path(page), links)
    ranks = {entry.page: rank for rank, entry in enumerate(doubtful)}
    rows = [
        entry._asdict() | {"page": _link(entry.page, path), "rank": ranks[entry.page]}
        for entry in entries
    ]
    guard.write({path: assemble("index", ["index"], f"{len(entries):,} pieces", rows)})
    return path


def _neighbours(entries: Iterable[IndexEntry]) -> Iterator[tuple[str, dict[str, object]]]:
    pages = [entry.page for entry in entries]
    for place, page in enumerate(pages):
        around = {"previous": place - 1, "next": place + 1}
        links = {
            name: _link(pages[at], page) for name, at in around.items() if 0 <= at < len(pages)
        }
        yield page, {**links, "place": f"{place + 1:,} of {len(pages):,}"}


def _link(target: str | Path, page: str | Path) -> str:
    relative = PurePath(os.path.relpath(target, os.path.dirname(page) or "."))
    return quote(os.fsencode(relative.as_posix()))


def _put_links(page: Path, links: object) -> None:
    """A page is written before its neighbours are known."""
    empty, filled = (data_block("links", value).encode() for value in (None, links))
    with writing_to(page), draft_in(page.parent) as draft:
        draft.write_bytes(page.read_bytes().replace(empty, filled, 1))
        draft.replace(page)
