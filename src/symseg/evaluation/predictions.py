"""A method's answers on a corpus, and their JSON Lines: one line for each piece.

A piece on which a method fails counts as one segment, so that a failure can't raise a score.
"""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from symseg.core.workers import DEFAULT_TIMEOUT, Failure, map_isolated
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import hearing_of
from symseg.methods import Segmenter, hears_textures, takes_file_grid
from symseg.prepare.boundaries import as_record, locate
from symseg.prepare.tasks import TASK_TABLE
from symseg.prepare.view import FILE_GRID, View
from symseg.segmentation import Segmentation


class Prediction(NamedTuple):
    record: dict[str, Any]  # as it is stored, in the file's time
    cpu_seconds: float = 0.0

    @property
    def error(self) -> str:
        return str(self.record.get("error", ""))

    @property
    def found(self) -> Segmentation:
        return _from_record(self.record)


def _to_record(view: View, found: Segmentation) -> dict[str, Any]:
    finer = found.finer and _to_record(view, found.finer)
    given = {"labels": found.labels, "names": found.names, "finer": finer}
    boundaries = list(map(as_record, locate(view, found)))
    return {"boundaries": boundaries} | {key: value for key, value in given.items() if value}


def _from_record(record: dict[str, Any]) -> Segmentation:
    return Segmentation(
        np.array([item["quarter"] for item in record.get("boundaries", ())], float),
        labels=tuple(record.get("labels", ())) or None,
        names=tuple(record.get("names", ())) or None,
        finer=_from_record(record["finer"]) if "finer" in record else None,
    )


Job = tuple[Entry, Any]  # with whatever else the method needs for that piece


def predict(
    task: str,
    jobs: Iterable[Job],
    segmenter_for: Callable[[Any], Segmenter],
    workers: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    reuse: bool = True,
) -> Iterator[Prediction]:
    """In order. The method is given the prepared pieces alone, never their references."""

    def work(batch: Sequence[Job]) -> list[Prediction]:
        segmenter = segmenter_for(batch[0][1])
        grid = FILE_GRID if takes_file_grid(segmenter) else None
        hearings = [hearing_of(entry, task, grid, hears_textures(segmenter)) for entry, _ in batch]
        began = time.process_time()
        answers = segmenter([each.heard.piece for each in hearings])
        share = (time.process_time() - began) / len(batch)
        views = [hearing.written for hearing in hearings]
        answers = [each.fold(found) for each, found in zip(hearings, answers, strict=True)]
        return [
            Prediction({"source": entry.id} | _to_record(view, found), share)
            for (entry, _), view, found in zip(batch, views, answers, strict=True)
        ]

    def in_batches(jobs: Iterator[Job], size: int) -> Iterator[Prediction]:
        batches = iter(lambda: list(islice(jobs, size)), [])
        for batch, answers in map_isolated(work, batches, workers, timeout, reuse):
            if not isinstance(answers, Failure):
                yield from answers
            elif len(batch) > 1:  # find the piece that is to blame
                yield from in_batches(iter(batch), 1)
            else:
                yield Prediction({"source": batch[0][0].id, "error": answers.reason})

    return in_batches(iter(jobs), TASK_TABLE[task].batch)


def predict_with(
    task: str,
    entries: Iterable[Entry],
    segmenter: Segmenter,
    workers: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    reuse: bool = True,
) -> Iterator[Prediction]:
    jobs = ((entry, None) for entry in entries)
    return predict(task, jobs, lambda _: segmenter, workers, timeout, reuse)


def write_predictions(path: str | Path, predictions: Iterable[Prediction]) -> list[float]:
    """Returns each piece's CPU time, which is kept apart so that the file is repeatable."""
    seconds = []
    with open(path, "w", encoding="utf-8") as file:
        for prediction in predictions:
            print(json.dumps(prediction.record), file=file)
            seconds.append(prediction.cpu_seconds)
    return seconds


def stored_predictions(path: str | Path) -> Iterator[Prediction]:
    with open(path, encoding="utf-8") as file:
        yield from map(Prediction, map(json.loads, file))


def read_predictions(path: str | Path) -> dict[str, Segmentation]:
    return {item.record["source"]: item.found for item in stored_predictions(path)}
