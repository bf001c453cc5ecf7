"""Pop melodies from Lakh's Clean MIDI, with the lines of their karaoke lyrics as phrases."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from symseg.core.workers import Failure, map_isolated
from symseg.corpora.archives import read_members
from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.lakh import CLEAN_MIDI, CLEAN_MIDI_FILES
from symseg.corpora.titles import title_family


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    from symseg.corpora.lyric_lines import karaoke_entry

    return judged_songs(request, karaoke_entry)


def judged_songs(
    request: Request, judge: Callable[[str, bytes], Entry | LeftOut]
) -> Iterator[Entry | LeftOut]:
    """A verdict on each file of Clean MIDI, given its name and its bytes. Entries get a split."""

    def verdict(file: tuple[str, bytes] | LeftOut) -> Entry | LeftOut:
        return file if isinstance(file, LeftOut) else judge(*file)

    files = distinct_files(request.archives["clean_midi"])
    for (name, *_), result in map_isolated(verdict, files, request.workers):
        if isinstance(result, Failure):
            yield LeftOut(name, "unreadable", result.reason)
        elif isinstance(result, LeftOut):
            yield result
        else:
            yield replace(result, split=song_split(name))


def song_split(name: str) -> str:
    """The family is the title, without accents, a version's number or anything in brackets."""
    title = unicodedata.normalize("NFKD", PurePosixPath(name).stem).replace("&", " and ")
    plain = re.sub(r"\.\d+$|\([^()]*\)|[\u0300-\u036f]", "", title)
    return split_of(title_family(plain or title))


def distinct_files(archive: Path) -> Iterator[tuple[str, bytes] | LeftOut]:
    first_with: dict[bytes, str] = {}
    for member, data in read_members(archive, ["*"]):
        name = member.encode(errors="backslashreplace").decode()
        first = first_with.setdefault(hashlib.sha256(data).digest(), name)
        yield (name, data) if first == name else LeftOut(name, "duplicate", f"same as {first}")


CORPUS = Corpus(
    title="Lakh karaoke lines",
    about="Pop melodies from karaoke MIDI files, where each line of the lyrics is a phrase.",
    read=_read,
    tasks={"phrases": Protocol(("strict", "paper"))},
    archives={"clean_midi": CLEAN_MIDI},
    size=CLEAN_MIDI_FILES,
    is_parallel=True,
)
