"""The Nottingham tune books as they are written, against their P: parts."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from symseg.core.errors import UnreadableError
from symseg.core.text import decode
from symseg.corpora.archives import github_archive, read_members
from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.named_starts import marked_sections
from symseg.corpora.titles import title_family
from symseg.formats.abc.book import split_tunebook
from symseg.formats.abc.reader import read_abc
from symseg.piece import DECIMALS

_ARCHIVE = github_archive(
    "nottingham.tar.gz",
    "jukedeck/nottingham-dataset",
    "0992bb6cd864f6d4b90d6663e08c0ef53ffaa08f",
    "5aa06cb2b35a37f37f6abda5791a67405ff96f61c828edf33beb9fbc395dd129",
    "ABC_cleaned/*.abc",
)


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    for book, data in sorted(read_members(request.archives["nottingham"], _ARCHIVE.members)):
        for number, text in enumerate(split_tunebook(decode(data)), 1):
            yield _entry(f"{PurePosixPath(book).name}#{number}", text)


def _entry(name: str, text: str) -> Entry | LeftOut:
    try:
        reading = read_abc(text).without_part_order()
    except UnreadableError as error:
        return LeftOut(name, "unreadable", str(error))
    piece = reading.piece
    parts = marked_sections(piece, reading.section_marks)
    if not len(parts.quarters):
        return LeftOut(name, "no parts", "no P: field after its first note")
    return Entry(
        name,
        piece,
        parts.quarters.round(DECIMALS),
        split_of(title_family(piece.title)),
        reference_labels=parts.labels,
        level="coarse",
        signs=reading.signs,
        playing_order=reading.playing_order,
    )


CORPUS = Corpus(
    title="Nottingham dance tunes",
    about="British and American dance tunes with their repeat signs, in their lettered parts.",
    read=_read,
    tasks={"sections": Protocol(("exact", "one_bar"), form=("letters",))},
    archives={"nottingham": _ARCHIVE},
    may_train=False,
)
