"""A variant's boundaries for the test songs, with the settings that validation chose."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from symseg.piece import Ints


class PredictedStarts(NamedTuple):
    settings: dict[str, Any]
    notes: dict[str, Ints]  # by song id


def write_predictions(path: str | Path, predictions: PredictedStarts) -> None:
    notes = {song_id: found.tolist() for song_id, found in predictions.notes.items()}
    Path(path).write_text(json.dumps({"settings": predictions.settings, "notes": notes}))


def read_predictions(path: str | Path) -> PredictedStarts:
    stored = json.loads(Path(path).read_text())
    notes = {song_id: np.array(found, np.int64) for song_id, found in stored["notes"].items()}
    return PredictedStarts(stored["settings"], notes)
