"""A trained network, and what it makes of one piece. Nothing here imports torch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symseg.core.decoding import Links, marginals
from symseg.core.weights import Arrays
from symseg.phrases.learned.cue_rows import Cues
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.melody import hear, pauses_before
from symseg.phrases.learned.melody_cues import melody_cues, song_context
from symseg.phrases.learned.network import run_network
from symseg.phrases.learned.span_scores import head_count, score_spans
from symseg.phrases.learned.texture import SLOTS, hear_texture, texture_cues
from symseg.phrases.learned.windows import Window, windows
from symseg.piece import Floats, Ints, Piece

_RULED_OUT = -1e4


@dataclass(frozen=True, eq=False)
class Listener:
    design: Design
    weights: Arrays
    temperature: float = 1.0  # divides the scores
    calibration: tuple[float, float] = (1.0, 0.0)  # a slope and an offset for the log odds
    without: tuple[str, ...] = ()  # cue groups withheld, in an ablation


class _Scored(NamedTuple):
    window: Window
    scores: Floats
    links: Links


class Opinion(NamedTuple):
    """The scores of a piece's possible phrases, which can be weighed in several ways."""

    parts: list[_Scored]
    unit: Ints  # of each note
    share: Floats | float  # the chance that a phrase which starts in that unit starts on that note

    def starts(self, temperature: float, tilt: Floats | None = None) -> Floats:
        """For each note, the probability that it starts a phrase. `tilt` scores each length."""
        found = [np.zeros(0)]
        for window, scores, (twins, bonus) in self.parts:
            scores = scores / temperature + (0 if tilt is None else tilt[: scores.shape[1]])
            found.append(window.keep(marginals(scores, Links(twins, bonus / temperature)).starts))
        return np.asarray(np.concatenate(found)[self.unit] * self.share)


def listen(listener: Listener, piece: Piece) -> Opinion:
    if not len(piece):
        return Opinion([], np.zeros(0, np.int64), 1.0)
    longest, without = listener.design.longest, listener.without
    if piece.texture is None:
        context = song_context(piece)
        parts, _ = _score(
            listener,
            windows(pauses_before(piece), listener.design),
            lambda notes: melody_cues(hear(piece, notes), context[:, notes], longest, without),
        )
        return Opinion(parts, np.arange(len(piece)), 1.0)
    texture = hear_texture(piece.texture)
    parts, extras = _score(
        listener,
        windows(texture.pauses, listener.design),
        lambda beats: texture_cues(texture, beats, longest, without),
    )
    slots = texture.slots_of(piece.onset)
    beat = slots // SLOTS
    is_silent = np.bincount(beat, minlength=len(texture)) == 0
    for window, scores, _ in parts:
        scores[1:][is_silent[window.heard][1:]] += _RULED_OUT
    weight = np.exp(extras[beat, slots % SLOTS].clip(-30, 30)) * (np.diff(slots, prepend=-1) > 0)
    return Opinion(parts, beat, weight / np.bincount(beat, weight)[beat])


def _score(
    listener: Listener, parts: Iterable[Window], cues_of: Callable[[slice], Cues]
) -> tuple[list[_Scored], Floats]:
    """Also returns the network's further outputs for each unit."""
    design, scored, extras = listener.design, [], []
    for window in parts:
        units, relations, spans = cues_of(window.heard)
        (heads,) = run_network(np, design, listener.weights, units[None], relations[None], 1.0)
        scored.append(_Scored(window, *score_spans(design, heads, spans)))
        extras.append(window.keep(heads[:, head_count(design) :]))
    return scored, np.concatenate(extras)
