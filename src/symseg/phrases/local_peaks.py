"""What the local rule-based methods share: boundaries at the peaks of a strength profile."""

from collections.abc import Callable, Sequence

import numpy as np

from symseg.methods import Options, Segmenter
from symseg.piece import EPSILON, Floats, Piece
from symseg.segmentation import Segmentation

_LONGEST_INTERVAL = 4  # times the median


def typical_interval(piece: Piece) -> float:
    """The mean time from note to note, in which no long rest counts for much."""
    intervals = np.sort(np.diff(piece.onset))
    if not len(intervals):
        return 1.0
    longest = _LONGEST_INTERVAL * intervals[len(intervals) // 2]
    return max(float(np.minimum(intervals, longest).mean()), EPSILON)


def saturated(values: Floats, half: float) -> Floats:
    """From 0 to 1, with 0.5 at `half`. Dividing by the largest value instead would let one long
    rest hide every other boundary."""
    return values / (values + half)


def peak_segmenter(
    strengths: Callable[[Piece], Floats], options: Options, default_threshold: float
) -> Segmenter:
    """`strengths` gives a value from 0 to 1 for each gap between two notes."""
    threshold = options.settings.get("threshold", default_threshold)
    # Each step of granularity halves the size that a gap needs, as `saturated` measures it.
    threshold /= threshold + (1 - threshold) * 2**options.granularity

    def segment(pieces: Sequence[Piece]) -> list[Segmentation]:
        results = []
        for piece in pieces:
            padded = np.concatenate([[0.0], strengths(piece), [0.0]])
            gaps = padded[1:-1]
            is_peak = (gaps > padded[:-2] + EPSILON) & (gaps >= padded[2:] - EPSILON)
            results.append(Segmentation(piece.onset[1:][is_peak & (gaps > threshold + EPSILON)]))
        return results

    return segment
