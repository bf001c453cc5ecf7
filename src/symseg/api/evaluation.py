"""Score methods, or another tool's predictions, against a user's labelled files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from symseg.api.segmenters import ChosenMethod, check_task
from symseg.core.choices import DEFAULT_METHOD
from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, StrPath
from symseg.corpora.labelled import read_labelled
from symseg.corpora.labelled_batch import Given, Progress, collect
from symseg.corpora.positions import Reference, resolve
from symseg.evaluation import metrics
from symseg.evaluation.bar_scoring import TOLERANCES, count_bars
from symseg.formats.documents import Document
from symseg.formats.labels.label_file import LabelFile
from symseg.methods import Method, Task, is_outside, method_name
from symseg.piece import Floats, Ints
from symseg.prepare.music import Music, TrackChoice

_CONVENTIONS = {
    "phrases": {"paper": metrics.paper, "strict": metrics.strict},
    "sections": dict.fromkeys(TOLERANCES, metrics.strict),
}


class Score(NamedTuple):
    """In percent, with a 95% bootstrap interval of F."""

    method: str
    convention: str
    pieces: int
    precision: float
    recall: float
    f_score: float
    f_low: float
    f_high: float


@dataclass(frozen=True)
class Evaluation:
    scores: list[Score]
    skipped: list[Skipped]


def evaluate(
    task: Task,
    paths: Paths,
    *,
    methods: Sequence[Method] = (),
    model: StrPath | None = None,
    granularity: float = 0.0,
    settings: Mapping[str, Any] | None = None,
    predictions: StrPath | None = None,
    labels: StrPath | None = None,
    track: TrackChoice = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Evaluation:
    """Compare boundaries with the files' own marks, or with those in `labels`.

    Without `methods` or `predictions` it scores the default method. Every row covers the same
    pieces: one that fails for any of them is left out for all.
    """
    check_task(task)
    chosen: list[Method] = list(dict.fromkeys(methods)) or [DEFAULT_METHOD] * (
        predictions is None or model is not None
    )
    if model is not None and len(chosen) > 1:
        raise SymsegError("a model belongs to one method; score the others in a call of their own")
    segmenters = [ChosenMethod(task, name, model, granularity, settings) for name in chosen]
    names = list(map(method_name, chosen))
    files = [None if path is None else LabelFile(path, task) for path in (labels, predictions)]

    def work(document: Document, given: Given) -> Ints:
        music, reference = read_labelled(document, task, track, given[0])
        found = [segmenter([music.subject])[0].quarters for segmenter in segmenters]
        found += [] if given[1] is None else [resolve(music, given[1]).quarters]
        return np.array([_count(music, quarters, reference) for quarters in found])

    counts, skipped = collect(work, paths, files, jobs, progress, not any(map(is_outside, chosen)))
    scores = []
    for row, name in enumerate(
        names + [str(predictions)] * (predictions is not None) if counts else []
    ):
        for column, (convention, score) in enumerate(_CONVENTIONS[task].items()):
            own = np.array(counts)[:, row, column]
            interval = metrics.bootstrap_f(own, score)
            scores.append(Score(name, convention, len(own), *score(own)[:3], *interval))
    return Evaluation(scores, skipped)


def _count(music: Music, found: Floats, reference: Reference) -> Ints:
    """Hits, predictions and references, in a row for each convention."""
    subject = music.subject
    if music.melody:
        wanted = reference.quarters if reference.spans is None else reference.spans
        counts = metrics.count_songs([subject.note_at(found)], [subject.note_at(wanted)])
        return np.repeat(counts, 2, axis=0)
    if not len(subject.bar_starts):
        raise SymsegError("it has no bar lines, by which sections are scored")
    return count_bars(subject, found, reference.quarters, margin=0.0)
