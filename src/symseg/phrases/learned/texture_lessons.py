"""Textures with their phrases, and random variations of them for training."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.phrases.learned.design import Design
from symseg.phrases.learned.gradient import Exercise
from symseg.phrases.learned.texture import SLOTS, HeardTexture, hear_texture, texture_cues
from symseg.phrases.learned.variation import cropped
from symseg.phrases.learned.windows import windows
from symseg.piece import Floats, Piece

_CHANCE = 0.15  # of each variation


class TexturePassage(NamedTuple):
    texture: Piece
    plain: HeardTexture
    span: Floats  # its start and its end, in quarter notes
    boundaries: Floats

    @property
    def size(self) -> int:
        return int(np.ptp(self.plain.slots_of(self.span))) // SLOTS + 1

    def varied(self, generator: np.random.Generator, without: Collection[str]) -> Exercise:
        heard = self._heard(generator)
        slots = heard.slots_of(self.boundaries)
        first, last = heard.slots_of(self.span) // SLOTS
        starts = np.unique(np.clip([first, *slots // SLOTS, last + 1], first, last + 1))
        if generator.random() < 2 * _CHANCE:
            starts = cropped(starts, generator)
        beats = slice(starts[0], starts[-1])
        slot = np.full(len(heard), -1)
        slot[slots // SLOTS] = slots % SLOTS
        return Exercise(texture_cues(heard, beats, without), starts - starts[0], slot[beats])

    def _heard(self, generator: np.random.Generator) -> HeardTexture:
        """Another meter's beats, a player's touch, or a thinner arrangement."""
        rebeat, touch, thin = generator.random(3) < _CHANCE
        if not (rebeat or touch or thin):
            return self.plain
        piece = self.texture
        if touch:
            held = generator.uniform(0.5, 1.1) * generator.uniform(0.7, 1.3, len(piece))
            piece = replace(piece, duration=piece.duration * held)
        if thin:
            kept = (generator.random(len(piece)) > 0.15) | np.isin(piece.onset, self.boundaries)
            kept[[0, -1]] = True
            piece = piece.only(np.flatnonzero(kept))
        notes_in_beat = len(np.unique(piece.onset)) / len(self.plain)
        split = 2.0 if notes_in_beat > 2.5 and self.size < 300 else 0.5
        return hear_texture(piece, split if rebeat else 1.0)


def passages_of(texture: Piece, boundaries: Floats, design: Design) -> list[TexturePassage]:
    """One for each window of the piece."""
    heard = hear_texture(texture)
    return [
        TexturePassage(texture, heard, heard.edges[[beats.start, beats.stop - 1]], boundaries)
        for beats, _ in windows(heard.pauses, design)
    ]
