"""Choose peak settings on the validation songs, and apply them to the test songs."""

import itertools
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import paper
from symseg.phrases.meters import METER_GROUPS, meter_group
from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.paper.curves import random_curve
from symseg.phrases.paper.peaks import PeakDetector, PeakSettings, flat_prominences, segment
from symseg.phrases.references import in_split, reference_notes
from symseg.piece import Floats
from symseg.studies.paper.predictions import PredictedStarts

Curves = Mapping[str, Curve]  # one model's, by song id


class Variant(NamedTuple):
    pause: bool = True
    bars: bool = True
    by_meter: bool = False
    random: bool = False


VARIANTS = {
    "single": Variant(),
    "single_without_pause": Variant(pause=False),
    "single_without_bars": Variant(bars=False),
    "single_unconstrained": Variant(pause=False, bars=False),
    "random": Variant(random=True),
    "multi": Variant(by_meter=True),
    "ensemble": Variant(by_meter=True),
}


def tune(
    songs: Sequence[Entry],
    models: Sequence[Curves],
    variant: Variant,
    grid: Mapping[str, Sequence[float]],
) -> PeakSettings:
    """The first setting of the grid with the best F under the `paper` convention."""
    detector = PeakDetector([song.piece for song in songs], variant.pause, variant.bars)
    starts = detector.starts[:-1]
    wanted = np.zeros(detector.starts[-1], dtype=bool)
    for start, song in zip(starts, songs, strict=True):
        wanted[start + reference_notes(song)] = True

    @lru_cache(maxsize=1)
    def prominences(a: float, b: float) -> list[Floats]:
        return [flat_prominences([model[song.id] for song in songs], a, b) for model in models]

    def f_score(settings: PeakSettings) -> float:
        found = detector.detect(prominences(settings.a, settings.b), settings)
        marks = np.array([found & wanted, found, wanted])
        return paper(np.add.reduceat(marks, starts, axis=1, dtype=np.int64).T).f_score

    points = itertools.product(*(grid[name] for name in PeakSettings._fields))
    return max(itertools.starmap(PeakSettings, points), key=f_score)


def predict_variant(
    entries: Sequence[Entry],
    models: Sequence[Curves],
    variant: Variant,
    grid: Mapping[str, Sequence[float]],
) -> PredictedStarts:
    if variant.random:
        generator = np.random.default_rng(0)
        models = [{name: random_curve(curve, generator) for name, curve in models[0].items()}]
    predictions = PredictedStarts({}, {})
    for group in METER_GROUPS if variant.by_meter else ["all"]:
        songs = [entry for entry in entries if group in ("all", meter_group(entry.piece))]
        settings = tune(in_split(songs, "validation"), models, variant, grid)
        predictions.settings[group] = settings._asdict()
        if test := [song for song in songs if song.split == "test"]:
            curves = [[model[song.id] for song in test] for model in models]
            pieces = [song.piece for song in test]
            found = segment(pieces, curves, settings, variant.pause, variant.bars)
            predictions.notes.update(zip((song.id for song in test), found, strict=True))
    return predictions
