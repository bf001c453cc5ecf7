"""A phrase model: a network for lines, perhaps one for textures, and the boundaries they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from symseg.core.steps import Steps, finished
from symseg.phrases.learned.listener import Listener, listen
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.segmentation import Segmentation

# Chosen on validation.
THRESHOLD, _TEXTURE_THRESHOLD = 0.45, 0.5
_MOST_MISSED_STARTS = 1.5  # that are expected inside one phrase of a texture
_MOST_BARS, _FEWEST_BARS = 24, 3  # 98 in 100 of the analysts' phrases are no longer
_SUREST = 1e-5  # from 0 or 1
TEXTURE_TOLERANCE = 1.0  # quarter notes by which analysts differ about the same start


@dataclass(frozen=True, eq=False)
class PhraseModel:
    line: Listener
    texture: Listener | None = None

    def listener_for(self, piece: Piece) -> Listener:
        if piece.texture is None:
            return self.line
        if self.texture is None:
            raise ValueError("this model knows only lines")
        return self.texture

    def segment(self, pieces: Sequence[Piece], granularity: float = 0.0) -> list[Segmentation]:
        return [finished(self.steps(piece, granularity)) for piece in pieces]

    def steps(self, piece: Piece, granularity: float) -> Steps[Segmentation]:
        """Granularity moves the boundaries, but a note's confidence stays the same."""
        listener = self.listener_for(piece)
        opinion = yield from listen(listener, piece)
        plain = tilted = opinion.starts(listener.temperature)
        if granularity and len(piece):
            usual = listener.design.usual_phrase or (opinion.unit[-1] + 1) / plain.sum()
            tilt = _tilt(granularity, listener.design.longest, usual)
            tilted = opinion.starts(listener.temperature, tilt)
        yield
        notes, (slope, offset) = boundary_notes(piece, tilted), listener.calibration
        if piece.texture is not None:
            notes = _with_vague_starts(piece, tilted, notes)
        odds = slope * log_odds(chances_near(piece, plain)[notes]) + offset
        return Segmentation(piece.onset[notes], 1 / (1 + np.exp(-odds)))


def boundary_notes(piece: Piece, starts: Floats) -> Ints:
    return likely_starts(starts) if piece.texture is None else _peaks(piece, starts)


def log_odds(chances: Floats) -> Floats:
    chances = np.minimum(np.maximum(chances, _SUREST), 1 - _SUREST)
    return np.asarray(np.log(chances / (1 - chances)))


def likely_starts(probabilities: Floats, threshold: float = THRESHOLD) -> Ints:
    return np.flatnonzero(probabilities[1:] > threshold) + 1


def chances_near(piece: Piece, starts: Floats) -> Floats:
    """The chance of a start on each note of a line, or near each note of a texture."""
    if piece.texture is None:
        return starts
    totals, (first, end) = np.append(0.0, np.cumsum(starts)), _neighbours(piece)
    return np.asarray(totals[end] - totals[first]).clip(0, 1)


def _neighbours(piece: Piece) -> Ints:
    reach = TEXTURE_TOLERANCE + EPSILON
    return np.searchsorted(piece.onset, [piece.onset - reach, piece.onset + reach])


def _peaks(piece: Piece, starts: Floats) -> Ints:
    """The likeliest notes first, each with the chances of those around it."""
    (first, end), left, peaks = _neighbours(piece), starts.copy(), []
    left[: end[0]] = 0
    candidates = np.flatnonzero(chances_near(piece, left) > _TEXTURE_THRESHOLD)
    for note in candidates[np.argsort(-left[candidates], kind="stable")].tolist():
        near = left[first[note] : end[note]]
        if left[note] and near.sum() > _TEXTURE_THRESHOLD:
            peaks.append(note)
            near[:] = 0
    return np.sort(np.array(peaks, np.int64))


def _with_vague_starts(piece: Piece, starts: Floats, notes: Ints) -> Ints:
    """A stretch that is very long, or surely holds further phrases, is cut at its best place."""
    (first, end), near, cuts = _neighbours(piece), chances_near(piece, starts), notes.tolist()
    bar = piece.bar_at(np.append(piece.onset, piece.end))
    waiting = list(pairwise([0, *cuts, len(piece)]))
    while waiting:
        opening, closing = waiting.pop()
        inside = slice(end[opening], first[closing] if closing < len(piece) else closing)
        if starts[inside].sum() <= _MOST_MISSED_STARTS:
            if bar[closing] - bar[opening] <= _MOST_BARS:
                continue
            limits = bar[opening] + _FEWEST_BARS, bar[closing] - _FEWEST_BARS + 1
            inside = slice(*bar.searchsorted(limits).tolist())
        if inside.start < inside.stop:
            cuts.append(cut := inside.start + int(np.argmax(starts[inside] * near[inside])))
            waiting += [(opening, cut), (cut, closing)]
    return np.sort(np.array(cuts, np.int64))


def _tilt(granularity: float, longest: int, usual: float) -> Floats:
    """A score for each phrase length.

    Coarser phrasing charges for every boundary, so the weakest go first. Finer phrasing charges
    for length, so long phrases are halved: a reward for boundaries would shatter them instead.
    """
    if granularity < 0:
        return np.full(longest, 2.0 * granularity)
    return np.asarray(-granularity * (2 * np.arange(1, longest + 1) / usual) ** 2)
