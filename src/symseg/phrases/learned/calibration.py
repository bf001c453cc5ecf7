"""Make a network's confidences as sure as they are right. This moves no boundary."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from symseg.core.steps import finished
from symseg.phrases.learned.listener import Listener, listen
from symseg.phrases.learned.model import boundary_notes, chances_near, log_odds
from symseg.piece import Floats, Piece

_NOTES = 40_000  # of each tradition


class Trial(NamedTuple):
    piece: Piece
    starts: Floats  # for each note, whether it starts a phrase, or the chance of that


def calibrated(listener: Listener, traditions: Sequence[Sequence[Trial]]) -> Listener:
    """A logistic regression on the log odds of its boundaries. Each tradition weighs the same."""
    rows = []
    for trials in traditions:
        sample = islice(trials, 0, None, 1 + sum(len(trial.piece) for trial in trials) // _NOTES)
        own = np.hstack([np.empty((2, 0)), *(_outcomes(listener, *trial) for trial in sample)])
        rows.append(np.vstack([own, np.full(own.shape[1], 1 / max(own.shape[1], 1))]))
    odds, right, weight = np.hstack(rows)
    if not len(odds):
        return listener
    weight /= weight.mean()
    regression = LogisticRegression().fit(
        np.tile(odds, 2)[:, None],
        np.repeat([True, False], len(odds)),
        # One more boundary of each kind keeps a few songs from making it certain.
        np.append(weight * right, weight * (1 - right)) + 1 / len(odds),
    )
    slope, offset = max(float(regression.coef_[0, 0]), 0.0), float(regression.intercept_[0])
    return replace(listener, calibration=(round(slope, 3), round(offset, 3)))


def _outcomes(listener: Listener, piece: Piece, wanted: Floats) -> Floats:
    """For each boundary that it finds, the log odds, and whether it is right."""
    starts = finished(listen(listener, piece)).starts(listener.temperature)
    outcomes = np.array([log_odds(chances_near(piece, starts)), chances_near(piece, wanted)])
    return outcomes[:, boundary_notes(piece, starts)]
