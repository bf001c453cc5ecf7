"""A baseline: the beats that the file's own bar lines and meters imply."""

from symseg.methods import Options, Segmenter
from symseg.prepare.grid.pulse import as_segmentation, written_beats

LABELS = "none"


def build(options: Options) -> Segmenter:
    return lambda pieces: [as_segmentation(*written_beats(piece)) for piece in pieces]
