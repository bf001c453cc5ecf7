"""Work through a user's labelled files, and account for each."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from symseg.core.errors import Skipped, SymsegError
from symseg.core.sources import Paths, path_list
from symseg.core.workers import Failure, map_isolated
from symseg.formats.documents import Document, find_documents
from symseg.formats.labels.cells import Positions
from symseg.formats.labels.label_file import LabelFile

Answer = TypeVar("Answer")
Given = list[Positions | None]
# Called with each piece's name as it is done, or with the reason why it was left out.
Progress = Callable[[str | Skipped], None]
_NAMED = 5


def map_labelled(
    work: Callable[[Document, Given], Answer],
    paths: Paths,
    files: Sequence[LabelFile | None],
    jobs: int = 1,
) -> Iterator[tuple[str, Answer] | Skipped]:
    """Each piece's name with its answer. `work` gets its entry in each of the `files`."""
    inputs, tables = path_list(paths), [file for file in files if file]
    for document in find_documents(inputs, quiet=True) if tables else ():
        for table in tables:
            table.claim(document)

    def attempt(document: Document) -> Answer:
        if document.source.fault:
            raise SymsegError(document.source.fault)
        return work(document, [file.take(document) if file else None for file in files])

    for document, answer in map_isolated(attempt, find_documents(inputs), jobs):
        name = document.name
        yield Skipped(name, answer.reason) if isinstance(answer, Failure) else (name, answer)
    # One mistyped row would otherwise cost its piece a boundary, unnoticed.
    for table in tables:
        if names := table.unclaimed():
            more = f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)
            listed = ", ".join(names[:_NAMED]) + more
            yield Skipped(table.name, f"no piece was found for {listed}")
