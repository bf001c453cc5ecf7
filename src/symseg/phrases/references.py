"""Compare predicted phrase starts with a corpus's own."""

from collections.abc import Iterable, Sequence

from symseg.core.errors import SymsegError
from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import count_songs
from symseg.piece import Ints


def reference_notes(entry: Entry) -> Ints:
    if entry.reference is None:
        raise SymsegError(f"{entry.id}: no phrase marks")
    return entry.piece.note_at(entry.reference)


def count_phrases(entries: Iterable[Entry], predicted: Iterable[Ints]) -> Ints:
    return count_songs(predicted, map(_accepted_notes, entries))


def _accepted_notes(entry: Entry) -> Ints:
    spans = entry.reference_spans
    return reference_notes(entry) if spans is None else entry.piece.note_at(spans)


def in_split(entries: Sequence[Entry], split: str) -> list[Entry]:
    if songs := [entry for entry in entries if entry.split == split]:
        return songs
    raise SymsegError(f"a meter group has no {split} songs: use more songs")
