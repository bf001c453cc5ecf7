"""A trained network, and what it makes of one piece. Nothing here imports torch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from symseg.core.decoding import Links, marginals
from symseg.core.steps import Steps
from symseg.core.weights import Arrays
from symseg.phrases.learned.cue_rows import Cues
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.groups import find_groups, relate_groups
from symseg.phrases.learned.melody import hear
from symseg.phrases.learned.melody_cues import melody_cues, song_context
from symseg.phrases.learned.network import Network, briefing
from symseg.phrases.learned.span_scores import head_count, score_spans
from symseg.phrases.learned.texture import SLOTS, hear_texture, texture_cues
from symseg.phrases.learned.windows import Window, line_windows, windows
from symseg.piece import Floats, Ints, Piece, Singles

_RULED_OUT = -1e4


@dataclass(frozen=True, eq=False)
class Listener:
    design: Design
    weights: Arrays
    temperature: float = 1.0  # divides the scores
    calibration: tuple[float, float] = (1.0, 0.0)  # a slope and an offset for the log odds
    without: tuple[str, ...] = ()  # cue groups withheld, in an ablation

    @cached_property
    def network(self) -> Network:
        return Network(self.design, self.weights)


class _Scored(NamedTuple):
    window: Window
    firsts: Ints  # the first unit of each group, within the window
    units: Ints  # in each possible phrase
    scores: Floats
    links: Links
    extras: Singles  # the network's further outputs for each group

    def for_kept_units(self, values: Floats | Singles) -> Floats:
        """From values for the groups. A unit that starts none gets 0."""
        heard = self.window.heard
        spread = np.zeros((heard.stop - heard.start, *values.shape[1:]))
        spread[self.firsts] = values
        return self.window.keep(spread)


class Opinion(NamedTuple):
    """The scores of a piece's possible phrases, which can be weighed in several ways."""

    parts: list[_Scored]
    unit: Ints  # of each note
    share: Floats | float  # the chance that a phrase which starts in that unit starts on that note

    def starts(self, temperature: float, tilt: Floats | None = None) -> Floats:
        """For each note, the probability that it starts a phrase. `tilt` scores each length."""
        found = [np.zeros(0)]
        for part in self.parts:
            scores, (twins, bonus) = part.scores / temperature, part.links
            if tilt is not None:
                scores += tilt.take(part.units - 1, mode="clip")
            starts = marginals(scores, Links(twins, bonus / temperature)).starts
            found.append(part.for_kept_units(starts))
        return np.asarray(np.concatenate(found)[self.unit] * self.share)


def listen(listener: Listener, piece: Piece) -> Steps[Opinion]:
    if not len(piece):
        return Opinion([], np.zeros(0, np.int64), 1.0)
    return (yield from (_to_line if piece.texture is None else _to_texture)(listener, piece))


def _to_line(listener: Listener, piece: Piece) -> Steps[Opinion]:
    whole = hear(piece)
    yield
    context = song_context(piece, whole)
    yield

    def cues_of(notes: slice) -> Cues:
        melody = whole if notes == slice(0, len(piece)) else hear(piece, notes)
        return melody_cues(melody, context[notes], listener.without)

    parts = yield from _score(listener, line_windows(piece, listener.design), cues_of)
    return Opinion(parts, np.arange(len(piece)), 1.0)


def _to_texture(listener: Listener, piece: Piece) -> Steps[Opinion]:
    assert piece.texture
    texture = hear_texture(piece.texture)
    parts = yield from _score(
        listener,
        windows(texture.pauses, listener.design),
        lambda beats: texture_cues(texture, beats, listener.without),
    )
    slots = texture.slots_of(piece.onset)
    beat = slots // SLOTS
    is_silent = np.bincount(beat, minlength=len(texture)) == 0
    for part in parts:
        part.scores[1:][is_silent[part.window.heard][part.firsts[1:]]] += _RULED_OUT
    extras = np.concatenate([part.for_kept_units(part.extras) for part in parts])
    weight = np.exp(extras[beat, slots % SLOTS].clip(-30, 30)) * (np.diff(slots, prepend=-1) > 0)
    return Opinion(parts, beat, weight / np.bincount(beat, weight)[beat])


def _score(
    listener: Listener, parts: Iterable[Window], cues_of: Callable[[slice], Cues]
) -> Steps[list[_Scored]]:
    scored = []
    for window in parts:
        cues = cues_of(window.heard)
        yield
        scored.append((yield from _judged(listener, window, cues)))
        yield
    return scored


def _judged(listener: Listener, window: Window, cues: Cues) -> Steps[_Scored]:
    design, network = listener.design, listener.network
    told, edges = cues.units, np.arange(len(cues.units) + 1)
    if design.scout:
        heard, odds = network.scout(told)
        edges, ends, group_cues = find_groups(odds)
        told = briefing(told, heard, ends, group_cues)
    firsts, relations, spans = relate_groups(design, cues, edges)
    yield
    heads = network.judge(told, relations)
    yield
    scores, links = score_spans(design, heads, spans)
    return _Scored(window, firsts, spans.units, scores, links, heads[:, head_count(design) :])
