"""A corpus dealt out over a fixed number of files, one entry to each in turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, cycle, zip_longest
from pathlib import Path

from symseg.corpora.entry import Entry
from symseg.corpora.store import entries_table, open_corpus_writer, read_corpus

Paths = Sequence[str | Path]
_NOTES_IN_MEMORY = 2_000_000


@contextmanager
def shard_writer(paths: Paths) -> Iterator[Callable[[Entry], None]]:
    """Gives a function that adds one entry."""
    waiting: list[list[Entry]] = [[] for _ in paths]
    turns = cycle(waiting)
    notes = 0

    def flush() -> None:
        for writer, entries in zip(writers, waiting, strict=True):
            if entries:
                writer.write_table(entries_table(entries))
            entries.clear()

    def add(entry: Entry) -> None:
        nonlocal notes
        next(turns).append(entry)
        notes += len(entry.piece) + len(entry.piece.bar_starts) + len(entry.piece.tempos)
        if notes > _NOTES_IN_MEMORY:
            flush()
            notes = 0

    with ExitStack() as stack:
        writers = [stack.enter_context(open_corpus_writer(path)) for path in paths]
        yield add
        flush()


def read_shards(paths: Paths) -> Iterable[Entry]:
    """Shard after shard, so the order depends on their number."""
    return chain.from_iterable(map(read_corpus, paths))


def merge_lines(paths: Paths, target: str | Path) -> None:
    """Join results that have a line for each entry, in the corpus's own order."""
    with ExitStack() as stack, open(target, "wb") as merged:
        files = [stack.enter_context(open(path, "rb")) for path in paths]
        merged.writelines(chain.from_iterable(zip_longest(*files, fillvalue=b"")))
