"""The whole trained ensemble in one file: each meter's models and peak settings."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symseg.core.weights import Arrays, load_weights, save_weights
from symseg.phrases.meters import meter_group
from symseg.phrases.paper.frames import tokenize
from symseg.phrases.paper.model_files import build_predictor, read_model
from symseg.phrases.paper.peaks import PeakSettings, segment
from symseg.piece import Piece
from symseg.segmentation import Segmentation

if TYPE_CHECKING:
    from symseg.phrases.paper.lstm import Predictor

_KIND, FORMAT_VERSION = "phrases/ensemble", 1


def bundle(
    path: str | Path, models: Mapping[str, Sequence[str]], peaks: Mapping[str, Any], grid: int
) -> None:
    """Both mappings are by meter group: its model files, and its peak settings."""
    arrays: Arrays = {}
    members: list[dict[str, Any]] = []
    for group, files in models.items():
        for file in files:
            weights = read_model(file)
            arrays |= {f"{len(members)}/{name}": array for name, array in weights.arrays.items()}
            members.append(weights.settings | {"meter": group})
    settings = {"members": members, "peaks": peaks, "grid": grid}
    save_weights(path, _KIND, FORMAT_VERSION, arrays, settings)


class Ensemble:
    def __init__(self, path: str | Path) -> None:
        self._arrays, settings = load_weights(path, _KIND, FORMAT_VERSION)
        self._grid, self._members = settings["grid"], settings["members"]
        self._peaks = {group: PeakSettings(**peaks) for group, peaks in settings["peaks"].items()}

    @cached_property
    def _predictors(self) -> dict[str, list["Predictor"]]:
        """Built late, so that a process which only hands the ensemble to a worker has no torch."""
        predictors: dict[str, list[Predictor]] = {group: [] for group in self._peaks}
        for number, member in enumerate(self._members):
            prefix, arrays = f"{number}/", self._arrays
            own = {name[len(prefix) :]: arrays[name] for name in arrays if name.startswith(prefix)}
            predictors[member["meter"]].append(build_predictor(own, member))
        return predictors

    def __call__(self, pieces: Sequence[Piece]) -> list[Segmentation]:
        results: dict[Piece, Segmentation] = {}
        for group in {meter_group(piece) for piece in pieces}:
            songs = [piece for piece in pieces if meter_group(piece) == group]
            frames = [tokenize(piece, self._grid) for piece in songs]
            curves = [predictor.curves(frames) for predictor in self._predictors[group]]
            for piece, notes in zip(songs, segment(songs, curves, self._peaks[group]), strict=True):
                results[piece] = Segmentation(piece.onset[notes])
        return [results[piece] for piece in pieces]
