"""A corpus's own phrase starts."""

from collections.abc import Sequence

from symseg.core.errors import SymsegError
from symseg.corpora.entry import Entry
from symseg.piece import Ints


def reference_notes(entry: Entry) -> Ints:
    if entry.reference is None:
        raise SymsegError(f"{entry.id}: no phrase marks")
    return entry.piece.note_at(entry.reference)


def in_split(entries: Sequence[Entry], split: str) -> list[Entry]:
    if songs := [entry for entry in entries if entry.split == split]:
        return songs
    raise SymsegError(f"a meter group has no {split} songs: use more songs")
