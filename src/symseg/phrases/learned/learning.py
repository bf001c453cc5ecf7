"""Learn a model from a corpus, with its labels or without."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar

from symseg.core.errors import SymsegError
from symseg.corpora.entry import Entry
from symseg.phrases.learned.melody import hear, windows
from symseg.phrases.learned.model import PhraseModel, likely_starts
from symseg.phrases.learned.teacher import MelodyEvidence, PhraseRuleSettings, teach
from symseg.phrases.learned.training import BATCH_NOTES, fit
from symseg.phrases.learned.variation import songs_of
from symseg.phrases.references import reference_notes
from symseg.piece import Floats, Ints, Piece

_ADAPTING_EPOCHS = 20
_FEWEST_ADAPTING_STEPS = 80
_HALF_TRUSTED_SONGS = 500
_STEPS = 1500
# Much noise keeps the network from copying the rules of thumb, mistakes and all.
_NOISE, _PUPIL_NOISE = 0.2, 0.25
_CALIBRATION_SONGS = 300


def learn_without_labels(
    traditions: Mapping[str, Sequence[Piece]], steps: int = _STEPS, start: PhraseModel | None = None
) -> PhraseModel:
    """The rules of thumb are fitted to each tradition, and the network learns from their output.

    Adapting a `start` stops short of `steps` if the songs are few.
    """
    settings = PhraseRuleSettings()
    pieces = [piece for group in traditions.values() for piece in group]
    taught = [p for group in traditions.values() for p in _rule_probabilities(group, settings)]
    boundaries = [likely_starts(probabilities, settings.threshold) for probabilities in taught]
    return _calibrated(_learn(pieces, boundaries, steps, _PUPIL_NOISE, start), pieces, taught)


def learn_from_labels(
    entries: Sequence[Entry],
    steps: int = _STEPS,
    validation: Sequence[Entry] = (),
    start: PhraseModel | None = None,
    without: tuple[str, ...] = (),
) -> PhraseModel:
    """Adapting a `start` stops short of `steps` if the songs are few.

    Without `validation` songs the model is not calibrated anew.
    """
    boundaries = [reference_notes(entry) for entry in entries]
    model = _learn([entry.piece for entry in entries], boundaries, steps, _NOISE, start, without)
    if start:  # few songs pull the weights too far, so go only part of the way
        share = (1 + len(entries) / (len(entries) + _HALF_TRUSTED_SONGS)) / 2
        weights = {
            name: old + share * (model.weights[name] - old) for name, old in start.weights.items()
        }
        model = replace(model, weights=weights)
    if not validation:
        return model
    return _calibrated(model, [entry.piece for entry in validation], list(map(_marks, validation)))


def by_tradition(entries: Sequence[Entry]) -> dict[str, list[Piece]]:
    """The pieces alone: the references go no further than this."""
    traditions = defaultdict(list)
    for entry in entries:
        traditions[entry.group].append(entry.piece)
    return traditions


def _marks(entry: Entry) -> Floats:
    """1 for each note that starts one of the reference's later phrases, and otherwise 0."""
    return np.isin(np.arange(len(entry.piece)), reference_notes(entry)).astype(float)


def _rule_probabilities(pieces: Sequence[Piece], settings: PhraseRuleSettings) -> list[Floats]:
    """What the rules of thumb make of each note, once they are fitted to these pieces."""
    places = [(index, window) for index, piece in enumerate(pieces) for window in windows(piece)]
    songs = [MelodyEvidence(hear(pieces[index], window.heard)) for index, window in places]
    results = [np.zeros(len(piece)) for piece in pieces]
    for (index, window), starts in zip(places, teach(songs, settings), strict=True):
        results[index][window.kept] = window.keep(starts)
    return results


def _learn(
    pieces: Sequence[Piece],
    boundaries: Sequence[Ints],
    steps: int,
    noise: float,
    start: PhraseModel | None,
    without: tuple[str, ...] = (),
) -> PhraseModel:
    if not any(len(piece) > 1 for piece in pieces):
        raise SymsegError("no melodies to train on")
    songs = [song for pair in zip(pieces, boundaries, strict=True) for song in songs_of(*pair)]
    if start is None:
        return PhraseModel(fit(songs, steps, noise, without=without), without=without)
    warranted = _FEWEST_ADAPTING_STEPS + _ADAPTING_EPOCHS * sum(map(len, pieces)) // BATCH_NOTES
    weights = fit(songs, min(steps, warranted), noise, start.weights)
    return replace(start, weights=weights)


def _calibrated(
    model: PhraseModel, pieces: Sequence[Piece], targets: Sequence[Floats]
) -> PhraseModel:
    """With the temperature at which its probabilities best predict the targets."""
    sample = slice(None, None, 1 + len(pieces) // _CALIBRATION_SONGS)
    wanted = np.concatenate([target[1:] for target in targets[sample]])

    def loss(temperature: float) -> float:
        found = replace(model, temperature=temperature).probabilities(pieces[sample])
        odds = np.clip(np.concatenate([song[1:] for song in found]), 1e-6, 1 - 1e-6)
        return -float(wanted @ np.log(odds) + (1 - wanted) @ np.log(1 - odds))

    best = minimize_scalar(loss, bounds=(0.7, 3.0), method="bounded", options={"xatol": 0.05})
    return replace(model, temperature=round(float(best.x), 2))
