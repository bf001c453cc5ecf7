"""The Essen Folksong Collection, in its kern and ABC editions."""

import string
import zlib
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from symseg.core.errors import UnreadableError
from symseg.core.text import decode
from symseg.corpora.archives import read_members
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.formats.abc.book import split_tunebook
from symseg.formats.abc.reader import read_abc
from symseg.formats.kern.reader import read_kern
from symseg.formats.reading import Reading

# The paper's songs. Every other group is a further tradition to test on.
MAIN_GROUP = "essen"
_KERN_TRADITIONS = dict.fromkeys(
    ("asia/china/han", "asia/china/natmin", "asia/china/shanxi"), "chinese"
)
_ABC_TRADITIONS = {
    "han1": "chinese",
    "han2": "chinese",
    "lux": "luxembourg",
    "lot": "lorraine",
    "irl": "irish",
    "folkHaydn": "haydn",
}
READERS: dict[str, Callable[[str], Reading]] = {"kern": read_kern, "abc": read_abc}


class SongText(NamedTuple):
    name: str  # the kern file's path, or the ABC book and the tune's place in it
    group: str
    text: str


def kern_sources(archive: str | Path) -> Iterator[SongText]:
    for name, data in sorted(read_members(archive, ["*.krn"])):
        group = _KERN_TRADITIONS.get(name.rpartition("/")[0], MAIN_GROUP)
        yield SongText(name, group, decode(data))


def abc_folder() -> Path:
    """Where music21 keeps the ABC edition. Finding it doesn't import music21."""
    spec = find_spec("music21")
    assert spec and spec.origin
    return Path(spec.origin).parent / "corpus" / "essenFolksong"


def abc_sources() -> Iterator[SongText]:
    for book in sorted(abc_folder().glob("*.abc")):
        group = _ABC_TRADITIONS.get(book.stem, MAIN_GROUP)
        for number, text in enumerate(split_tunebook(decode(book.read_bytes())), 1):
            yield SongText(f"{book.name}#{number}", group, text)


def read_sources(edition: str, sources: Iterable[SongText]) -> tuple[list[Entry], list[LeftOut]]:
    entries, skipped = [], []
    for source in sources:
        try:
            tune = READERS[edition](source.text)
            if tune.reference is None:
                raise UnreadableError("no phrase marks")
        except UnreadableError as error:
            skipped.append(LeftOut(source.name, "unreadable", str(error), source.group))
            continue
        # Variants of a tune, such as E0001A and E0001B, are one family.
        split = split_of((tune.id or source.name).rstrip(string.ascii_uppercase))
        entries.append(Entry(source.name, tune.piece, tune.reference, split, source.group))
    return entries, skipped


def read_edition(
    edition: str, sources: Iterable[SongText], size: int | None
) -> Iterator[Entry | LeftOut]:
    """At most `size` of the paper's songs, and as many of the other traditions together."""
    entries, left_out = read_sources(edition, sources)
    yield from _sample([entry for entry in entries if entry.group == MAIN_GROUP], size)
    yield from _sample([entry for entry in entries if entry.group != MAIN_GROUP], size)
    yield from left_out


def _sample(entries: list[Entry], size: int | None) -> list[Entry]:
    """At most `size` entries, in their order, chosen by a hash of their ids."""
    chosen = set(sorted(entries, key=lambda entry: zlib.crc32(entry.id.encode()))[:size])
    return [entry for entry in entries if entry in chosen]
