"""Score methods, or another tool's predictions, against a user's labelled files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from symseg.api.keywords import listed, with_penalty
from symseg.api.segmenters import ChosenMethod, check_task
from symseg.core.choices import DEFAULT_METHOD, TEXTURE
from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, StrPath
from symseg.core.spool import Spool
from symseg.corpora.entry import Entry
from symseg.corpora.labelled import read_labelled
from symseg.corpora.labelled_batch import Given, Progress, map_labelled
from symseg.corpora.positions import resolve
from symseg.corpora.user import check_scorable, entry_of, user_protocol
from symseg.evaluation.predictions import predict_with
from symseg.evaluation.tally import Score, Tally
from symseg.formats.documents import Document
from symseg.formats.labels.label_file import LabelFile, Labels
from symseg.methods import Method, Task, method_name
from symseg.prepare.melody.style import notes_wanted
from symseg.prepare.tasks import TASK_TABLE
from symseg.segmentation import Segmentation

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Evaluation:
    scores: list[Score]
    skipped: list[Skipped]

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each score."""
        import pandas as pd

        return pd.DataFrame(self.scores, columns=Score._fields)


def evaluate(
    task: Task,
    paths: Paths,
    *,
    method: Method | Sequence[Method] = (),
    model: StrPath | None = None,
    granularity: float = 0.0,
    fine: bool = False,
    penalty: float | None = None,
    settings: Mapping[str, Any] | None = None,
    predictions: "Labels | None" = None,
    labels: "Labels | None" = None,
    track: int | str | None = None,
    style: str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
    methods: Sequence[Method] = (),
) -> Evaluation:
    """Compare boundaries, letters and names with the files' own marks, or with those in `labels`.

    `method` is one or several. Without it or `predictions`, the default method is scored. Every
    row covers the same pieces. Where a method fails on one, that is reported, and counts as
    finding no boundary. `methods` is release 0.1.0's name for `method`.
    """
    check_task(task)
    named: list[Method] = [*listed(method), *methods]
    chosen = [one for place, one in enumerate(named) if one not in named[:place]]
    settings = with_penalty(settings, penalty)
    if not chosen and (predictions is None or model is not None):
        chosen = [DEFAULT_METHOD]
    if model is not None and len(chosen) > 1:
        raise SymsegError("a model belongs to one method; score the others in a call of their own")
    segmenters = [ChosenMethod(task, name, model, granularity, settings, fine) for name in chosen]
    # Another tool's boundaries are taken as they are only if a texture is asked for.
    may_be_texture = any(one.hears_textures for one in segmenters) or (style and not segmenters)
    wanted = notes_wanted(track, style, task == "phrases" and bool(may_be_texture))
    conventions = TASK_TABLE[task].conventions
    files = [
        None if path is None else LabelFile(path, task, fine) for path in (labels, predictions)
    ]
    names = [*map(method_name, chosen), *(file.name for file in files[1:] if file)]
    # By row, since two functions may share a name.
    runs: dict[str, dict[str, Segmentation]] = {str(row): {} for row in range(len(names))}
    sources: list[str] = []
    skipped: list[Skipped] = []

    def report(outcome: str | Skipped) -> None:
        if isinstance(outcome, Skipped):
            skipped.append(outcome)
        if progress:
            progress(outcome)

    def work(document: Document, given: Given) -> tuple[Entry, Segmentation | None]:
        music, reference = read_labelled(document, task, wanted, given[0])
        check_scorable(music)
        theirs = None
        if given[1] is not None:
            found = resolve(music, given[1])
            theirs = Segmentation(music.view.to_file(found.quarters), labels=found.names)
        return entry_of(music, reference), theirs

    entries: Spool[Entry] = Spool()
    for answer in map_labelled(work, paths, files, jobs):
        if isinstance(answer, Skipped):
            report(answer)
            continue
        source, (entry, theirs) = answer
        key = f"{len(sources):09}"  # two folders may hold the same name
        sources.append(source)
        if entry.style == TEXTURE:
            conventions = (*TASK_TABLE[task].conventions, "one_quarter")
        entries.append(replace(entry, id=key))
        if theirs is not None:
            runs[str(len(chosen))][key] = theirs
        if not chosen:
            report(source)
    for row, segmenter in enumerate(segmenters):
        answers = predict_with(task, entries, segmenter, jobs, reuse=not segmenter.is_outside)
        for source, prediction in zip(sources, answers, strict=True):
            runs[str(row)][prediction.record["source"]] = prediction.found
            if prediction.error:
                reason = f"{names[row]} is scored as finding no boundary: {prediction.error}"
                report(Skipped(source, reason))
            if segmenter is segmenters[-1]:
                report(source)
    tally = Tally(entries, runs, user_protocol(task)._replace(conventions=conventions))
    scores = [
        tally.score(run, convention)._replace(method=name)
        for run, name in zip(runs, names, strict=True)
        for convention in tally.conventions_of(run)
    ]
    return Evaluation(scores if sources else [], skipped)
