"""The thesis's method from tokens to boundaries, and its settings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symseg.core.errors import SymsegError
from symseg.methods import OnFileGrid, Options, Segmenter
from symseg.piece import Floats, Ints, Piece
from symseg.sections.thesis.change_points import COSTS, ENGINES, Search, change_points
from symseg.sections.thesis.novelty import novelty_curve
from symseg.sections.thesis.tokenizers import build_tokenizer
from symseg.sections.thesis.tokens import Tokens
from symseg.segmentation import Segmentation

# The best exact-bar F for the L2 cost on the SLMS validation files.
DEFAULT_PENALTIES = {"pelt": 45.0, "binseg": 11.0}
_SETTINGS = ("penalty", "cost", "engine", "tokenizer")


@dataclass(frozen=True)
class Detector:
    search: Search
    penalty: float
    cost: str = "l2"
    engine: str = "fast"

    def __post_init__(self) -> None:
        if not (isinstance(self.penalty, int | float) and 0 < self.penalty < math.inf):
            raise SymsegError(f"the penalty must be a number above 0, not {self.penalty!r}")
        for name, value, choices in (("cost", self.cost, COSTS), ("engine", self.engine, ENGINES)):
            if value not in choices:
                raise SymsegError(f"no {name} '{value}'; choose from {', '.join(choices)}")

    def change_points(self, curve: Floats) -> Ints:
        return change_points(curve, self.search, self.penalty, self.cost, self.engine)

    def segment(self, piece: Piece, tokens: Tokens) -> Segmentation:
        # The curve's value k is the step into note k + 1, so that note opens the new segment.
        notes = tokens.notes[self.change_points(novelty_curve(tokens.ids)) + 1]
        quarters = np.unique(piece.onset[notes])
        return Segmentation(quarters[(quarters > piece.onset[:1].sum()) & (quarters < piece.end)])


def build_detector(search: Search, options: Options) -> Segmenter:
    """Each unit of granularity halves the penalty."""
    if unknown := [name for name in options.settings if name not in _SETTINGS]:
        raise SymsegError(
            f"'{search}' has no setting '{unknown[0]}'; it has {', '.join(_SETTINGS)}"
        )
    settings: dict[str, Any] = {"penalty": DEFAULT_PENALTIES[search], **options.settings}
    tokenizer_settings = settings.pop("tokenizer", {})
    chosen = Detector(search, **settings)
    tokenize = build_tokenizer(tokenizer_settings, chosen.engine)
    factor = 2.0 ** -float(np.clip(options.granularity, -50, 50))
    detector = replace(chosen, penalty=chosen.penalty * factor)

    def segment(pieces: Sequence[Piece]) -> list[Segmentation]:
        return [detector.segment(piece, tokenize(piece)) for piece in pieces]

    return OnFileGrid(segment)  # so that the tokens are MidiTok's
