"""The pieces of a stored corpus that a model may learn from."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from symseg.core.tables import read_rows
from symseg.corpora.entry import Entry
from symseg.corpora.store import read_corpus


def without_duplicates(entries: Iterable[Entry], table: str | Path) -> Iterator[Entry]:
    """`table` lists the pieces that share their melody with a test piece."""
    listed = {row["piece"] for row in read_rows(table)}
    return (entry for entry in entries if entry.id not in listed)


def training_set(corpus: str | Path, duplicates: str | Path) -> Iterator[Entry]:
    """The training and validation pieces."""
    return without_duplicates(read_corpus(corpus, ("train", "validation")), duplicates)
