"""One piece of a corpus, with its answers beside it."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symseg.formats.signs import Passage, Sign
from symseg.piece import Floats, Piece
from symseg.prepare.view import Turn
from symseg.segmentation import Segmentation


@dataclass(frozen=True, eq=False)
class Entry:
    """The piece is whole, as a reader gives it, and references are in its quarter notes."""

    id: str
    piece: Piece
    reference: Floats | None = None  # inner boundaries
    split: str = ""  # train, validation or test
    group: str = ""  # the tradition or subset that is reported apart
    reference_labels: tuple[str, ...] | None = None  # the name of each reference segment
    # The earliest and the latest time of each boundary, where some are known only by their bar.
    reference_spans: Floats | None = None
    level: str = ""  # of the reference, such as coarse or fine
    other_levels: Mapping[str, Segmentation] = field(default_factory=dict)
    played: bool = False  # from MIDI or a transcription, so perhaps off the grid
    melody_track: int | None = None  # an index into the piece's tracks, where the corpus gives it
    # As in a reading. A corpus whose references come from these gives neither.
    signs: tuple[Sign, ...] = ()
    playing_order: tuple[Passage, ...] = ()
    melody_turns: tuple[Turn, ...] = ()  # where the melody leaves its track
    style: str = ""  # whose phrases the reference marks, where the corpus says so

    @property
    def levels(self) -> dict[str, Segmentation]:
        """Every reference by its level, with its segments' names as labels."""
        if self.reference is None:
            return {}
        own = Segmentation(self.reference, labels=self.reference_labels)
        return {self.level: own, **self.other_levels}


class LeftOut(NamedTuple):
    """A piece or file that doesn't join its corpus."""

    id: str
    outcome: str  # a word or two that many share, such as "unreadable"
    detail: str = ""
    group: str = ""


def split_of(family: str) -> str:
    """The one split rule. Variants of a piece share a family, and no other piece can move it."""
    remainder = zlib.crc32(family.encode(errors="backslashreplace")) % 10
    return {0: "test", 1: "validation"}.get(remainder, "train")
