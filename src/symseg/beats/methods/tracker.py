"""The tracker: beats and their numbers from the notes alone, whatever the file's grid says."""

from symseg.methods import Options, Segmenter
from symseg.piece import Piece
from symseg.prepare.grid.pulse import as_segmentation
from symseg.prepare.grid.retiming import quarters_at
from symseg.prepare.grid.tracker import track
from symseg.segmentation import Segmentation

LABELS = "training"


def build(options: Options) -> Segmenter:
    def beats_in(piece: Piece) -> Segmentation:
        pulse = track(piece).pulse()
        return as_segmentation(quarters_at(piece, pulse.seconds), pulse.numbers)

    return lambda pieces: list(map(beats_in, pieces))
