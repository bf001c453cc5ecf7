"""A method's results on a corpus, as JSON Lines: one line for each piece."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from symseg.core.workers import Failure, map_isolated
from symseg.corpora.entry import Entry
from symseg.piece import Piece
from symseg.prepare.boundaries import boundary_records
from symseg.segmentation import Segmentation

Predictions = dict[str, Segmentation]
Extra = TypeVar("Extra")


def write_predictions(
    path: str | Path,
    items: Iterable[tuple[Entry, Extra]],
    segment: Callable[[Piece, Extra], Segmentation],
    timeout: float,
) -> None:
    """A piece on which `segment` fails gets a line with the `error`."""

    def describe(item: tuple[Entry, Extra]) -> dict[str, Any]:
        return _record(item[0].piece, segment(item[0].piece, item[1]))

    with open(path, "w", encoding="utf-8") as file:
        for (entry, _), result in map_isolated(describe, items, timeout=timeout):
            record = {"error": result.reason} if isinstance(result, Failure) else result
            print(json.dumps({"source": entry.id} | record), file=file)


def _record(piece: Piece, found: Segmentation) -> dict[str, Any]:
    record: dict[str, Any] = {"boundaries": boundary_records(piece, found)}
    return record | ({"labels": found.labels} if found.labels else {})


def read_predictions(*paths: str | Path) -> Predictions:
    """A piece that failed counts as one section, so that a failure can't raise a score."""
    predictions = {}
    for path in paths:
        with open(path, encoding="utf-8") as file:
            for record in map(json.loads, file):
                quarters = np.array([item["quarter"] for item in record.get("boundaries", ())])
                labels = tuple(record["labels"]) if "labels" in record else None
                predictions[record["source"]] = Segmentation(quarters, labels=labels)
    return predictions
