"""Fiddle tunes from music21, played out. It needs no download, so the default run scores it."""

import zlib
from collections.abc import Collection, Iterator

from symseg.core.errors import UnreadableError
from symseg.core.text import decode
from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.essen import abc_folder
from symseg.corpora.strains import UnclearFormError, played_tune
from symseg.corpora.titles import title_family
from symseg.formats.abc.book import split_tunebook
from symseg.formats.abc.reader import read_abc

_COLLECTIONS = ("ryansMammoth", "oneills1850", "airdsAirs")


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    """Tunes come in a hashed order, so a larger size only adds to a smaller one."""
    first_with: dict[str, str] = {}
    for name, text in sorted(tunes(), key=lambda tune: (zlib.crc32(tune[0].encode()), tune[0])):
        if len(first_with) == request.settings["size"]:
            return
        tune = _entry(name, text, request.settings["meters"])
        if isinstance(tune, Entry):
            first = first_with.setdefault(title_family(tune.piece.title), name)
            if first != name:
                tune = LeftOut(name, "duplicate", f"same title as {first}")
        yield tune


def tunes() -> Iterator[tuple[str, str]]:
    for collection in _COLLECTIONS:
        for book in (abc_folder().parent / collection).glob("*.abc"):
            for number, text in enumerate(split_tunebook(decode(book.read_bytes())), 1):
                yield f"{collection}/{book.name}#{number}", text


def _entry(name: str, text: str, meters: Collection[str] | None) -> Entry | LeftOut:
    try:
        reading = read_abc(text)
        found = {f"{meter.numerator}/{meter.denominator}" for meter in reading.piece.meters}
        if meters is not None and (others := found.difference(meters)):
            return LeftOut(name, "meter", f"in {', '.join(sorted(others))}")
        piece, strains = played_tune(reading)
    except UnreadableError as error:
        return LeftOut(name, "unreadable", str(error))
    except UnclearFormError as error:
        return LeftOut(name, "unclear form", str(error))
    split = split_of(title_family(piece.title))
    return Entry(
        name, piece, strains.quarters, split, reference_labels=strains.labels, level="coarse"
    )


CORPUS = Corpus(
    title="fiddle tunes from music21",
    about="Fiddle tunes from music21 with their repeats played; each strain played is a section.",
    read=_read,
    tasks={"sections": Protocol(("exact", "one_bar"), form=("letters",))},
    settings={"size": "sections.demo_scores", "meters": "sections.meters"},
    packages=("music21",),
)
