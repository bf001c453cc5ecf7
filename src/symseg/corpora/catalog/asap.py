"""Piano performances from ASAP, with the beats that its makers aligned to them."""

import csv
from collections.abc import Iterator, Mapping

import numpy as np

from symseg.core.errors import UnreadableError
from symseg.core.text import decode
from symseg.corpora.archives import github_archive, read_members
from symseg.corpora.corpus import Corpus, Protocol, Published, Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.corpora.retiming import FLAT_QUARTERS_PER_SECOND, on_flat_grid

_ARCHIVE = github_archive(
    "asap.tar.gz",
    "fosfrancesco/asap-dataset",
    "afc815c75c42e83a79c03feb6da8a35e77d4c6b8",
    "5dc354e606775acdc5557bd0003b291fc34d2f4cceb2ba85b6ae86a9771a2ba8",
    *("metadata.csv", "*.mid", "*_annotations.txt", "!*/midi_score*"),
)
_QUOTED = "quoted at second hand, and on another split"


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    files = dict(read_members(request.archives["asap"], _ARCHIVE.members))
    rows = csv.DictReader(decode(files["metadata.csv"]).splitlines())
    for row in sorted(rows, key=lambda row: row["midi_performance"]):
        yield _entry(row, files)


def _entry(row: Mapping[str, str], files: Mapping[str, bytes]) -> Entry | LeftOut:
    from symseg.formats.midi.reader import read_midi

    name, annotations = row["midi_performance"], row["performance_annotations"]
    if missing := [file for file in (name, annotations) if file not in files]:
        return LeftOut(name, "missing", f"the archive lacks {missing[0]}")
    try:
        piece = on_flat_grid(read_midi(files[name]))
    except UnreadableError as error:
        return LeftOut(name, "unreadable", str(error))
    # A line has the time twice, then db for a downbeat, and after commas any change of signature.
    lines = [line.split("\t") for line in decode(files[annotations]).splitlines() if line]
    is_downbeat = {float(seconds): kind.startswith("db") for seconds, _, kind in lines}
    times = sorted(is_downbeat)
    downbeats = np.flatnonzero([is_downbeat[time] for time in times]).tolist()
    if len(downbeats) < 2:
        return LeftOut(name, "no bars", "fewer than two downbeats")
    family = f"{row['composer']}/{row['title'].removesuffix('_repeat')}"
    return Entry(
        name,
        piece,
        FLAT_QUARTERS_PER_SECOND * np.array(times),
        "test" if row["composer"] == "Mozart" else split_of(family),
        reference_labels=("", *map(str, _beat_numbers(downbeats, len(times)))),
        played=True,
    )


def _beat_numbers(downbeats: list[int], count: int) -> list[int]:
    """An upbeat counts as the end of a bar like the first, but never as a downbeat."""
    first, second = downbeats[:2]
    last_of_upbeat = max(second - first, first + 1)
    numbers = list(range(last_of_upbeat - first + 1, last_of_upbeat + 1))
    for beats in np.diff([*downbeats, count]).tolist():
        numbers += range(1, beats + 1)
    return numbers


CORPUS = Corpus(
    title="ASAP piano performances",
    about="Piano performances of classical works, played with no metronome.",
    read=_read,
    tasks={"beats": Protocol(("beat", "downbeat"))},
    archives={"asap": _ARCHIVE},
    published=tuple(
        Published("beats", method, convention, f_score, f"{source}; {_QUOTED}", labels="training")
        for method, source, f_scores in (
            ("PM2S", "Liu et al. 2022", (83.0, 14.0)),
            ("Beat This!", "Foscarin et al. 2024, from audio", (76.0, 61.0)),
        )
        for convention, f_score in zip(("beat", "downbeat"), f_scores, strict=True)
    ),
)
