"""The rows of Tables 2 and 5 that need no model."""

from collections.abc import Sequence

import numpy as np

from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import paper
from symseg.evaluation.phrase_counts import count_phrases
from symseg.methods import Options
from symseg.phrases.methods import ioi, lbdm, rests
from symseg.phrases.paper.constraints import bar_notes
from symseg.phrases.references import in_split
from symseg.piece import Ints
from symseg.studies.paper.predictions import PredictedStarts

_THRESHOLDS = [step / 20 for step in range(1, 20)]
_THRESHOLDED = {"ioi": ioi, "lbdm": lbdm}


def predict_baselines(entries: Sequence[Entry]) -> dict[str, PredictedStarts]:
    test = in_split(entries, "test")
    ids = [song.id for song in test]
    pauses = [rests.notes_after_rests(song.piece) for song in test]
    bars = [bar_notes(song.piece) for song in test]
    found = {"pause": pauses, "bars": bars, "bars_pause": list(map(np.union1d, bars, pauses))}
    settings = {}
    for name in _THRESHOLDED:
        threshold = _best_threshold(name, in_split(entries, "validation"))
        settings[name] = {"all": {"threshold": threshold}}
        found[name] = _apply(name, threshold, test)
    return {
        name: PredictedStarts(settings.get(name, {}), dict(zip(ids, notes, strict=True)))
        for name, notes in found.items()
    }


def _best_threshold(name: str, songs: Sequence[Entry]) -> float:
    def f_score(threshold: float) -> float:
        return paper(count_phrases(songs, _apply(name, threshold, songs))).f_score

    return max(_THRESHOLDS, key=f_score)


def _apply(name: str, threshold: float, songs: Sequence[Entry]) -> list[Ints]:
    pieces = [song.piece for song in songs]
    results = _THRESHOLDED[name].build(Options(settings={"threshold": threshold}))(pieces)
    return [piece.note_at(result.quarters) for piece, result in zip(pieces, results, strict=True)]
