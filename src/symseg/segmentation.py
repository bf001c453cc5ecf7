"""What every method returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from symseg.piece import Floats, Ints


@dataclass(frozen=True, eq=False)
class Segmentation:
    """Inner boundaries, each the start of a segment: sorted, unique and inside the piece."""

    quarters: Floats
    confidence: Floats | None = None  # one probability for each boundary
    labels: tuple[str, ...] | None = None  # one for each segment, so one more than boundaries
    names: tuple[str | None, ...] | None = None  # such as "chorus"; likewise, and None if unsure
    name_confidence: Floats | None = None  # for each segment; it means nothing without a name
    finer: "Segmentation | None" = None  # the level below, which has all of these boundaries

    def moved(
        self, quarters: Floats, confidence: Floats | None, segments: Sequence[int] | Ints
    ) -> "Segmentation":
        """Other boundaries, whose segments have the letters and names of these `segments`."""
        return Segmentation(
            quarters,
            confidence,
            self.labels and tuple(self.labels[index] for index in segments),
            self.names and tuple(self.names[index] for index in segments),
            None if self.name_confidence is None else self.name_confidence[segments],
        )
