"""From paths to single pieces: each format's suffixes, its reader, and its books of tunes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_TEXT_BYTES, check_limit
from symseg.core.sources import MIDI_SUFFIXES, Paths, Source, find_sources
from symseg.core.text import decode
from symseg.formats.abc.book import split_tunebook, tune_numbers
from symseg.formats.abc.reader import read_abc
from symseg.formats.kern.reader import read_kern, split_segments
from symseg.formats.musicxml.container import parse_xml, score_text
from symseg.formats.musicxml.reader import read_musicxml
from symseg.formats.reading import Reading

FORMATS = {
    **dict.fromkeys(MIDI_SUFFIXES, "midi"),
    **dict.fromkeys((".musicxml", ".xml", ".mxl"), "musicxml"),
    **dict.fromkeys((".krn", ".kern"), "kern"),
    ".abc": "abc",
}


@dataclass(frozen=True)
class Document:
    """The bytes of one piece: a whole file, or one tune of a book."""

    source: Source
    number: str = ""  # in its book

    @property
    def name(self) -> str:
        return self.source.name + (self.number and f"#{self.number}")

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.source.name).suffix.lower()

    @property
    def format(self) -> str:
        return FORMATS.get(self.suffix, "")


def find_documents(paths: Paths) -> Iterator[Document]:
    for source in find_sources(paths, FORMATS):
        whole = Document(source)
        text = decode(source.data) if whole.format in ("abc", "kern") else ""
        texts: Iterable[str]
        if whole.format == "abc":
            texts, numbers = split_tunebook(text), tune_numbers(text)
        else:
            texts = segments = split_segments(text)
            numbers = [""] * len(segments)
        if len(numbers) < 2:
            yield whole
            continue
        if len(set(numbers) - {""}) < len(numbers):
            numbers = [str(place) for place in range(1, len(numbers) + 1)]
        for number, tune in zip(numbers, texts, strict=True):
            yield Document(Source(source.name, source.relative, tune.encode()), number)


def read_document(document: Document) -> Reading:
    data = document.source.data
    if document.source.fault or not data:
        raise UnreadableError(document.source.fault or "the file is empty")
    if document.format == "midi":
        from symseg.formats.midi.reader import read_midi

        return Reading(read_midi(data))
    if document.format == "musicxml":
        return read_text(score_text(data), document.format)
    check_limit(len(data), MAX_TEXT_BYTES, "bytes of kern or ABC for one piece")
    return read_text(decode(data), document.format)


def read_text(text: str, notation: str) -> Reading:
    if notation == "musicxml":
        return read_musicxml(parse_xml(text))
    return read_kern(text) if notation == "kern" else read_abc(text)
