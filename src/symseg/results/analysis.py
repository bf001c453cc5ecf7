"""A piece's whole form: its sections, subsections and phrases."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symseg.results.columns import LEVELS, NOTES
from symseg.results.outline import Layered, Segment
from symseg.results.result import Result, Showable

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Analysis(Layered, Showable):
    """A subsection or a phrase has the number of its section as `parent`."""

    levels: Mapping[str, Result]

    @property
    def sections(self) -> tuple[Segment, ...]:
        return self._segments("sections")

    @property
    def subsections(self) -> tuple[Segment, ...]:
        return self._segments("subsections")

    @property
    def phrases(self) -> tuple[Segment, ...]:
        return self._segments("phrases")

    def to_dict(self) -> dict[str, Any]:
        """The sections with their subsections and phrases, as in JSONL."""
        from symseg.results.nested import as_nested

        return as_nested(self)

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each segment of each level."""
        return LEVELS.dataframe(self)

    def note_table(self) -> "pd.DataFrame":
        """A row for each note, with the segments that hold it."""
        return NOTES.dataframe(self)

    def token_table(self, tokenizer: Any, score: Any = None) -> "pd.DataFrame":
        """A row for each token that a MidiTok tokenizer gives, with the segments that hold it.

        `score` is a symusic score of the same music, to encode in place of the file.
        """
        from symseg.results.tokens import token_table

        return token_table(self, tokenizer, score)

    def _segments(self, level: str) -> tuple[Segment, ...]:
        return self.levels[level].segments if level in self.levels else ()
