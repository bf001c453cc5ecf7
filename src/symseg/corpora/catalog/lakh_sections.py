"""Songs from Lakh's Clean MIDI whose markers name their sections, or whose lyrics hint at them."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

from symseg.core.workers import Failure, map_isolated
from symseg.corpora.catalog import slms
from symseg.corpora.catalog.lakh_lines import distinct_files, song_split
from symseg.corpora.corpus import FORM, Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut
from symseg.corpora.lakh import CLEAN_MIDI, CLEAN_MIDI_FILES


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    from symseg.corpora.lyric_sections import sectioned_entry

    in_slms = slms.parts_by_digest(request.archives["slms"])

    def judge(file: tuple[str, bytes] | LeftOut) -> Entry | LeftOut:
        if isinstance(file, LeftOut):
            return file
        if hashlib.md5(file[1], usedforsecurity=False).hexdigest() in in_slms:
            return LeftOut(file[0], "in SLMS", "that corpus has the same file")
        return sectioned_entry(*file)

    files = distinct_files(request.archives["clean_midi"])
    for (name, *_), result in map_isolated(judge, files, request.workers):
        if isinstance(result, Failure):
            yield LeftOut(name, "unreadable", result.reason)
        else:
            yield result if isinstance(result, LeftOut) else replace(result, split=song_split(name))


CORPUS = Corpus(
    title="Lakh songs with named sections",
    about="Pop MIDI files whose markers name their sections. Those with only lyrics train models, "
    "and aren't scored.",
    read=_read,
    tasks={"sections": Protocol(("exact", "one_bar"), form=FORM, known_names_only=True)},
    archives={"clean_midi": CLEAN_MIDI, "slms": slms.CORPUS.archives["slms"]},
    size=CLEAN_MIDI_FILES,
    is_parallel=True,
)
