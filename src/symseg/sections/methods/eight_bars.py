"""A baseline: a boundary every eight bars, counted from the first bar after any pickup."""

from collections.abc import Sequence

import numpy as np

from symseg.core.errors import SymsegError
from symseg.methods import Options, Segmenter
from symseg.piece import Piece
from symseg.prepare.bars import first_downbeat
from symseg.segmentation import Segmentation

LABELS = "none"


def build(options: Options) -> Segmenter:
    """Each unit of granularity halves the number of bars."""
    if options.settings:
        raise SymsegError(f"'eight_bars' has no setting '{min(options.settings)}'")
    bars = max(1, round(8 * 2 ** -max(options.granularity, -20)))

    def segment(pieces: Sequence[Piece]) -> list[Segmentation]:
        return [_every(bars, piece) for piece in pieces]

    return segment


def _every(bars: int, piece: Piece) -> Segmentation:
    if not len(piece):
        return Segmentation(piece.onset)
    first, last = piece.bar_at(np.array([first_downbeat(piece), piece.onset[-1]]))
    return Segmentation(piece.bar_starts[first + bars : last + 1 : bars])
