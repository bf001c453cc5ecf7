"""A boundary after every rest: the paper's Pause baseline."""

import numpy as np

from symseg.core.errors import SymsegError
from symseg.methods import Options, Segmenter
from symseg.piece import Ints, Piece
from symseg.segmentation import Segmentation

LABELS = "none"


def notes_after_rests(piece: Piece) -> Ints:
    return np.flatnonzero(piece.rest_before)


def build(options: Options) -> Segmenter:
    if options.granularity:
        raise SymsegError("the method 'rests' has no granularity")
    return lambda pieces: [Segmentation(piece.onset[notes_after_rests(piece)]) for piece in pieces]
