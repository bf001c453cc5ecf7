"""CoCoPops: melodies and chords of Billboard and Rolling Stone songs, with named sections."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from symseg.core.errors import UnreadableError
from symseg.core.text import decode
from symseg.corpora.anonymous import without_names
from symseg.corpora.archives import github_archive, read_members
from symseg.corpora.corpus import FORM, Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.named_starts import inner_sections
from symseg.corpora.titles import title_family

_ARCHIVE = github_archive(
    "cocopops.tar.gz",
    "Computational-Cognitive-Musicology-Lab/CoCoPops",
    "6b04f4f99477dd97b6e98abd86a2448a481ddf7b",
    "951040fe1c3d216254bb711663f6d26ac75af14cebd95f6b7d2220ca31e9dffa",
    "Billboard/Data/*.hum",
    "RollingStone/Data/*.hum",
)
# A remark within a section, nearly always that the recording starts to fade.
_SUBSECTION = re.compile(r"^\*>Label>>.*\n", re.MULTILINE)


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    for member, data in sorted(read_members(request.archives["cocopops"], _ARCHIVE.members)):
        path = PurePosixPath(member)
        half, song = path.parts[0], path.name.partition(".")[0]
        try:
            yield _entry(half, song, decode(data))
        except UnreadableError as error:
            yield LeftOut(f"{half}/{song}", "unreadable", str(error), half)


def _entry(half: str, song: str, text: str) -> Entry | LeftOut:
    """A song is named like TheBand_ItsTitle_1969."""
    from symseg.corpora.chord_spine import with_sounding_chords
    from symseg.formats.kern.reader import read_kern

    name = f"{half}/{song}"
    reading = read_kern(with_sounding_chords(_SUBSECTION.sub("", text)))
    sections = inner_sections(reading.piece, reading.section_marks.items() or [(0.0, "")])
    if not len(sections.quarters):
        return LeftOut(name, "no sections", "it marks no boundary", half)
    # Tracks count from the right, so the chords come last and the lead singer just before them.
    voice = sum(not track.is_drum for track in reading.piece.tracks) - 2
    title = re.sub(r"(?=[A-Z])", " ", song.split("_")[1])
    return Entry(
        name,
        without_names(reading.piece),
        sections.quarters,
        split_of(title_family(title)),
        group=half,
        reference_labels=sections.labels,
        level="coarse",
        melody_track=voice if voice in reading.piece.track else None,
    )


CORPUS = Corpus(
    title="CoCoPops",
    about="Melodies and chords of pop and rock hits, with named sections such as verse and chorus.",
    read=_read,
    tasks={"sections": Protocol(("exact", "one_bar"), form=FORM, known_names_only=True)},
    archives={"cocopops": _ARCHIVE},
    size=414,
    may_train=False,
)
