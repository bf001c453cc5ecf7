"""Songs from Lakh's Clean MIDI whose markers name their sections, or whose lyrics hint at them."""

import hashlib
from collections.abc import Iterator

from symseg.corpora.catalog import slms
from symseg.corpora.catalog.lakh_lines import judged_songs
from symseg.corpora.corpus import FORM, Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut
from symseg.corpora.lakh import CLEAN_MIDI, CLEAN_MIDI_FILES


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    from symseg.corpora.lyric_sections import sectioned_entry

    in_slms = slms.parts_by_digest(request.archives["slms"])

    def judge(name: str, data: bytes) -> Entry | LeftOut:
        if hashlib.md5(data, usedforsecurity=False).hexdigest() in in_slms:
            return LeftOut(name, "in SLMS", "that corpus has the same file")
        return sectioned_entry(name, data)

    return judged_songs(request, judge)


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
