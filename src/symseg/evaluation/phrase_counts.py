"""Counts for the studies, whose predictions are the indices of notes."""

from collections.abc import Iterable

from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import count_songs
from symseg.phrases.references import reference_notes
from symseg.piece import Ints


def count_phrases(entries: Iterable[Entry], predicted: Iterable[Ints]) -> Ints:
    return count_songs(predicted, map(_accepted_notes, entries))


def _accepted_notes(entry: Entry) -> Ints:
    spans = entry.reference_spans
    return reference_notes(entry) if spans is None else entry.piece.note_at(spans)
