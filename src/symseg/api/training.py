"""Train a model on a user's own files."""

import os
from dataclasses import dataclass
from pathlib import Path

from symseg.api.segmenters import check_task
from symseg.core.choices import DEFAULT_METHOD
from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, StrPath, path_list
from symseg.core.spool import Spool
from symseg.corpora.entry import Entry
from symseg.corpora.labelled import read_labelled
from symseg.corpora.labelled_batch import Given, Progress, map_labelled
from symseg.corpora.prepared import as_seen
from symseg.corpora.user import entry_of
from symseg.formats.documents import Document
from symseg.formats.labels.label_file import LabelFile, Labels
from symseg.methods import Task, hears_textures, load_method
from symseg.prepare.melody.style import notes_wanted
from symseg.prepare.music import from_document
from symseg.results.output import Guard


@dataclass(frozen=True)
class Training:
    model: Path
    pieces: int
    skipped: list[Skipped]


def train(
    task: Task,
    paths: Paths,
    output: StrPath,
    *,
    method: str = DEFAULT_METHOD,
    labels: "Labels | None" = None,
    track: int | str | None = None,
    style: str | None = None,
    overwrite: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Training:
    """Write a model for `method` to `output`; pass that file as `model` to use it.

    `supervised` learns from the files' own marks, or from `labels`. `unsupervised` needs neither.
    """
    check_task(task)
    module = load_method(task, method)
    if not hasattr(module, "train"):
        raise SymsegError(f"the method '{method}' can't be trained on your files")
    needs_labels = module.LABELS == "training"
    if labels is not None and not needs_labels:
        raise SymsegError(f"the method '{method}' uses no labels")
    wanted = notes_wanted(track, style, hears_textures(module))

    def work(document: Document, given: Given) -> Entry:
        if needs_labels:
            entry = entry_of(*read_labelled(document, task, wanted, given[0]))
        else:
            entry = entry_of(from_document(document).for_task(task, wanted))
        return as_seen(entry, task, hears_textures(module))

    inputs = path_list(paths)
    entries: Spool[Entry] = Spool()
    skipped: list[Skipped] = []
    label_files = [labels] if isinstance(labels, str | os.PathLike) else []
    with Guard([*inputs, *label_files], overwrite).staged(Path(output)) as draft:
        files = [None if labels is None else LabelFile(labels, task)]
        for answer in map_labelled(work, inputs, files, jobs):
            if isinstance(answer, Skipped):
                skipped.append(answer)
            else:
                entries.append(answer[1])
            if progress:
                progress(answer if isinstance(answer, Skipped) else answer[0])
        if not entries:
            hint = "; for music without labels, use the method 'unsupervised'"
            raise SymsegError("no piece to train on" + hint * needs_labels)
        module.train(entries, draft)
    return Training(Path(output), len(entries), skipped)
