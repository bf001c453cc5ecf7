"""A user's files as a corpus: for training, for scoring, and for the workflow."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from symseg.core.errors import Skipped, SymsegError
from symseg.core.markup import printable
from symseg.corpora.corpus import FORM, Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.labelled import read_labelled
from symseg.corpora.labelled_batch import Given, map_labelled
from symseg.corpora.positions import Reference
from symseg.formats.documents import Document
from symseg.formats.labels.label_file import LabelFile
from symseg.methods import Task
from symseg.prepare.melody.style import notes_wanted
from symseg.prepare.music import Music
from symseg.prepare.tasks import TASK_TABLE


def entry_of(music: Music, reference: Reference | None = None) -> Entry:
    """Named by its path below the folder that was given, so that the folder may move."""
    assert music.document
    document, view = music.document, music.view
    name = printable(document.source.relative + (document.number and f"#{document.number}"))
    entry = Entry(name, music.piece, group="user", played=view.played, melody_track=view.track)
    entry = replace(entry, signs=music.reading.signs, playing_order=music.reading.playing_order)
    entry = replace(entry, melody_turns=view.turns, style=view.style or "")
    if reference is None:
        return entry
    spans = reference.spans
    return replace(
        entry,
        reference=view.to_file(reference.quarters),
        reference_labels=reference.names,
        reference_spans=None if spans is None else view.to_file(np.ravel(spans)).reshape(-1, 2),
    )


def check_scorable(music: Music) -> None:
    if not music.view.is_melody and not len(music.piece.bar_starts):
        raise SymsegError("it has no bar lines, by which sections are scored")


def user_protocol(task: Task) -> Protocol:
    return Protocol(TASK_TABLE[task].conventions, form=FORM if task == "sections" else ())


def user_corpus(task: Task) -> Corpus:
    def read(request: Request) -> Iterator[Entry | LeftOut]:
        labels, track = request.settings["labels"], request.settings.get("track")
        wanted = notes_wanted(track, request.settings.get("style"), task == "phrases")

        def work(document: Document, given: Given) -> Entry:
            music, reference = read_labelled(document, task, wanted, given[0])
            check_scorable(music)
            # Without its suffix, so that one piece in two formats stays in one split.
            family = f"{PurePosixPath(document.source.relative).with_suffix('')}#{document.number}"
            return replace(entry_of(music, reference), split=split_of(family.removesuffix("#")))

        files = [LabelFile(labels, task) if labels else None]
        for answer in map_labelled(work, request.settings["music"], files):
            if isinstance(answer, Skipped):
                yield LeftOut(answer.source, "skipped", answer.reason)
            else:
                yield answer[1]

    keys = ("music", "labels", "track", "style") if task == "phrases" else ("music", "labels")
    return Corpus(
        title="your corpus",
        about=f"The labelled music of user.{task}.music.",
        read=read,
        tasks={task: user_protocol(task)},
        settings={key: f"user.{task}.{key}" for key in keys},
        paths=("music", "labels"),
        adapts=True,
    )
