"""A user's files as a corpus, for training and for the workflow's leaderboards."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from symseg.core.errors import Skipped, SymsegError
from symseg.core.markup import printable
from symseg.core.sources import Paths, StrPath
from symseg.corpora.entry import Entry
from symseg.corpora.labelled import read_labelled
from symseg.corpora.labelled_batch import Given, Progress, collect
from symseg.formats.documents import Document
from symseg.formats.labels.label_file import LabelFile
from symseg.methods import Task
from symseg.prepare.music import TrackChoice, from_document

_SPLITS = ("test", "validation", "train", "train", "train")


def read_entries(
    task: Task,
    paths: Paths,
    needs_labels: bool = True,
    labels: StrPath | None = None,
    track: TrackChoice = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> tuple[list[Entry], list[Skipped]]:
    """A user's files as a corpus, all in the training split."""

    def work(document: Document, given: Given) -> Entry:
        name = printable(document.source.relative + (document.number and f"#{document.number}"))
        if not needs_labels:
            piece = from_document(document).for_task(task, track).subject
            return Entry(name, piece, split="train", group="user")
        music, (quarters, spans, names) = read_labelled(document, task, track, given[0])
        return Entry(name, music.subject, quarters, "train", "user", names, spans)

    return collect(
        work, paths, [None if labels is None else LabelFile(labels, task)], jobs, progress
    )


def assign_splits(entries: Sequence[Entry], skipped: Sequence[Skipped]) -> list[Entry]:
    """Deal the pieces out in the order of a hash, so that even a small corpus fills each split."""
    if len(entries) < len(_SPLITS):
        causes = "".join(f"; {source}: {reason}" for source, reason in skipped[:3])
        raise SymsegError(
            f"{len(entries)} labelled pieces found, but {len(_SPLITS)} are needed{causes}"
        )
    dealt = sorted(entries, key=lambda entry: zlib.crc32(entry.id.encode()))
    splits = {entry: _SPLITS[rank % len(_SPLITS)] for rank, entry in enumerate(dealt)}
    return [replace(entry, split=splits[entry]) for entry in entries]
