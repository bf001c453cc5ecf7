"""POP909's arrangements, their beats, and where the analyses of their form fall in them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from symseg.core.errors import UnreadableError
from symseg.core.text import decode
from symseg.core.workers import Failure, map_isolated
from symseg.corpora.anonymous import without_names
from symseg.corpora.archives import github_archive, read_members
from symseg.corpora.corpus import Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.named_starts import inner_sections
from symseg.piece import Floats, Piece
from symseg.prepare.grid.retiming import along

SONGS = 909
ARCHIVES = {
    "pop909": github_archive(
        "pop909.tar.gz",
        "music-x-lab/POP909-Dataset",
        "d83e6edba6872a704f5d3b8b32f5cb540088dae6",
        "0a92a5325c1f740db8b8fcb405f138f0109733e55d85946724b04209ed8808a3",
        "POP909/???/???.mid",
        "POP909/???/beat_midi.txt",
    ),
    "pop909_structure": github_archive(
        "pop909-structure.tar.gz",
        "Dsqvival/hierarchical-structure-analysis",
        "3a8d0d096e8dd2f62e38e48500bf0b230eeca585",
        "bfd27cba55b7387c123970ece72e1763287ca87cac05ce3e229dae45d2b2927a",
        "POP909/???/human_label[12].txt",
        "POP909/???/melody.txt",
    ),
}
_LEAST_MATCH = 0.8
_MOST_MISFIT = 0.25  # beats in a bar
_STEPS = 4  # melody.txt counts sixteenth notes


class ArrangedSong(NamedTuple):
    entry: Entry  # the file as it is, without references
    beats: Floats  # in seconds
    is_downbeat: Floats
    files: Mapping[str, bytes]


class Alignment(NamedTuple):
    shift: int  # the beat of the file on which the analyses start
    beats_in_bar: int


def read_songs(
    request: Request, finish: Callable[[ArrangedSong], Entry | LeftOut]
) -> Iterator[Entry | LeftOut]:
    folders: dict[str, dict[str, bytes]] = defaultdict(dict)
    for name, archive in ARCHIVES.items():
        for member, data in read_members(request.archives[name], archive.members):
            _, number, file = member.split("/")
            folders[number][file] = data
    answers = map_isolated(lambda folder: finish(_song(*folder)), sorted(folders.items()))
    for (number, _), answer in answers:
        if isinstance(answer, Failure):
            yield LeftOut(number, "unreadable", answer.reason)
        else:
            yield answer


def align(song: ArrangedSong) -> Alignment | LeftOut:
    """Find the shift at which most notes of the analysts' melody have their twin in the file."""
    piece, number = song.entry.piece, song.entry.id
    pitch, length = _table(song.files, "melody.txt", 2).astype(np.int64)
    is_note = pitch > 0
    written, pitch = (np.cumsum(length) - length)[is_note], pitch[is_note]
    sung = piece.track == song.entry.melody_track
    counted = _STEPS * np.arange(len(song.beats), dtype=np.float64)
    played = along(piece.seconds_at(piece.onset[sung]), song.beats, counted).round()
    gaps = (played[:, None] - written)[piece.pitch[sung][:, None] == pitch]
    shifts, matches = np.unique(gaps[gaps % _STEPS == 0] // _STEPS, return_counts=True)
    if (share := matches.max(initial=0) / len(written)) < _LEAST_MATCH:
        return LeftOut(number, "not aligned", f"{share:.0%} of the analysed melody is in the file")
    # Nothing states the meter, but the melody ends with the last section that is sung.
    form = _form(song, 1)
    ends = accumulate(bars for _, bars in form)
    bars = max(end for end, (name, _) in zip(ends, form, strict=True) if name.isupper())
    beats = (written[-1] + length[is_note][-1]) / _STEPS
    beats_in_bar = min((3, 4), key=lambda count: abs(beats / bars - count))
    if abs(beats / bars - beats_in_bar) > _MOST_MISFIT:
        return LeftOut(number, "unclear meter", f"{beats:g} beats of melody in {bars} bars")
    return Alignment(int(shifts[matches.argmax()]), beats_in_bar)


def with_sections(
    song: ArrangedSong, alignment: Alignment, piece: Piece, place: Callable[[Floats], Floats]
) -> Entry:
    """`place` gives the time in `piece` of each beat of the file, counted from 0."""
    analyses = []
    for analyst in (1, 2):
        names, lengths = zip(*_form(song, analyst), strict=True)
        bars = np.cumsum([0.0, *lengths[:-1]])
        starts = place(alignment.shift + alignment.beats_in_bar * bars)
        analyses.append(inner_sections(piece, zip(starts.tolist(), names, strict=True)))
    first, second = analyses
    return replace(
        song.entry,
        piece=piece,
        reference=first.quarters,
        reference_labels=first.labels,
        level="fine",
        other_levels={"second analyst": second},
    )


def _song(number: str, files: Mapping[str, bytes]) -> ArrangedSong:
    from symseg.formats.midi.reader import read_midi

    piece = read_midi(_file(files, f"{number}.mid"))
    if "MELODY" not in (names := [track.name for track in piece.tracks]):
        raise UnreadableError("it has no MELODY track")
    entry = Entry(
        number,
        without_names(piece),
        split=split_of(number),
        played=True,
        melody_track=names.index("MELODY"),
    )
    beats, _, is_downbeat = _table(files, "beat_midi.txt", 3)
    return ArrangedSong(entry, beats, is_downbeat, files)


def _form(song: ArrangedSong, analyst: int) -> list[tuple[str, int]]:
    """Each section's letter and bars, from a text such as i4A4B8o3."""
    text = decode(_file(song.files, f"human_label{analyst}.txt"))
    return [(name, int(bars)) for name, bars in re.findall(r"([A-Za-z])(\d+)", text)]


def _table(files: Mapping[str, bytes], name: str, columns: int) -> Floats:
    return np.array(decode(_file(files, name)).split(), np.float64).reshape(-1, columns).T


def _file(files: Mapping[str, bytes], name: str) -> bytes:
    if name not in files:
        raise UnreadableError(f"{name} is missing")
    return files[name]
