"""A trained network: its file, and its predictions. Nothing here imports torch."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from symseg.core.decoding import Links, marginals
from symseg.core.errors import SymsegError
from symseg.core.weights import Arrays, load_weights, save_weights
from symseg.methods import Options, Segmenter
from symseg.phrases.learned.cues import find_cues
from symseg.phrases.learned.melody import Window, hear, windows
from symseg.phrases.learned.network import initial_weights, score_phrases
from symseg.phrases.learned.spans import LONGEST_PHRASE
from symseg.piece import Floats, Ints, Piece
from symseg.segmentation import Segmentation

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped"
# With calibrated probabilities, F is highest at a threshold of half its own value.
THRESHOLD = 0.45
_WIDEST_GRANULARITY = 100.0
_BATCH_NOTES = 768


@dataclass(frozen=True, eq=False)
class PhraseModel:
    weights: Arrays
    temperature: float = 1.0  # divides the scores, to calibrate the probabilities
    without: tuple[str, ...] = ()  # cue groups withheld, in an ablation

    def save(self, path: str | Path, method: str) -> None:
        settings = {"temperature": self.temperature}
        save_weights(path, f"{method} phrases", FORMAT_VERSION, self.weights, settings)

    @classmethod
    def load(cls, path: str | Path, method: str) -> "PhraseModel":
        weights, settings = load_weights(path, f"{method} phrases", FORMAT_VERSION)
        temperature = settings.get("temperature")
        if (
            _layout(weights) != _layout(initial_weights())
            or not all(np.isfinite(array).all() for array in weights.values())
            or not (isinstance(temperature, float) and 0 < temperature < math.inf)
        ):
            raise SymsegError(f"{path}: a damaged model file")
        return cls(weights, temperature)

    def probabilities(self, pieces: Sequence[Piece], granularity: float = 0.0) -> list[Floats]:
        """For each note of each piece, the probability that it starts a phrase."""
        tilt = _tilt(granularity)
        results = [np.zeros(len(piece)) for piece in pieces]
        for batch in _batches(pieces):
            cues = [find_cues(hear(pieces[i], window.heard), self.without) for i, window in batch]
            notes, relations, duration_class, twins = map(np.stack, zip(*cues, strict=True))
            outputs = score_phrases(np, self.weights, notes, relations, duration_class, 1.0)
            scores, bonus = (output / self.temperature for output in outputs)
            scores = scores + tilt[: scores.shape[-1]]
            for row, (index, window) in enumerate(batch):
                starts = marginals(scores[row], Links(twins[row], bonus[row])).starts
                results[index][window.kept] = window.keep(starts)
        return results

    def segment(self, pieces: Sequence[Piece], granularity: float = 0.0) -> list[Segmentation]:
        """Granularity moves the boundaries, but a note's confidence stays the calibrated one."""
        calibrated = self.probabilities(pieces)
        tilted = self.probabilities(pieces, granularity) if granularity else calibrated
        return [
            Segmentation(piece.onset[notes], confidence[notes])
            for piece, confidence, notes in zip(
                pieces, calibrated, map(likely_starts, tilted), strict=True
            )
        ]


def likely_starts(probabilities: Floats, threshold: float = THRESHOLD) -> Ints:
    return np.flatnonzero(probabilities[1:] > threshold) + 1


def segmenter(method: str, shipped: Path, options: Options) -> Segmenter:
    if options.settings:
        raise SymsegError(f"the method '{method}' has no setting '{next(iter(options.settings))}'")
    if not abs(options.granularity) <= _WIDEST_GRANULARITY:
        raise SymsegError(f"granularity must lie within {_WIDEST_GRANULARITY:g} of 0")
    model = PhraseModel.load(options.model or shipped, method)
    return lambda pieces: model.segment(pieces, options.granularity)


def _tilt(granularity: float) -> Floats:
    """A score for each phrase length, in notes.

    Coarser phrasing charges for every boundary, so the weakest go first. Finer phrasing charges
    for length, so long phrases are halved: a reward for boundaries would shatter them instead.
    """
    lengths = np.arange(1, LONGEST_PHRASE + 1)
    if granularity < 0:
        return np.full(LONGEST_PHRASE, 2.0 * granularity)
    return np.asarray(-granularity * (lengths / 4) ** 2)


def _layout(weights: Arrays) -> dict[str, object]:
    return {name: (array.shape, array.dtype) for name, array in weights.items()}


def _batches(pieces: Sequence[Piece]) -> Iterator[list[tuple[int, Window]]]:
    """Windows of exactly equal length, so that no padding lets one affect another."""
    by_length = defaultdict(list)
    for index, piece in enumerate(pieces):
        for window in windows(piece):
            by_length[window.heard.stop - window.heard.start].append((index, window))
    for length, group in by_length.items():
        size = 1 + _BATCH_NOTES // length
        for first in range(0, len(group), size):
            yield group[first : first + size]
