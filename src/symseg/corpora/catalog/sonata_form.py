"""Taking Form's analyses of Beethoven's and Mozart's sonatas, joined to the classical notes."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from symseg.core.errors import UnreadableError
from symseg.core.text import decode
from symseg.corpora.archives import github_archive, read_members
from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.distant_listening import (
    ARCHIVE,
    movement_id,
    movement_split,
    read_columns,
    read_movement,
)
from symseg.corpora.entry import Entry, LeftOut
from symseg.corpora.form_tables import numbering_fault, played_level, read_form_table

_ANALYSES = github_archive(
    "taking-form.tar.gz",
    "MarkGotham/Taking-Form",
    "6130a56d180aae36a7903e423078e287cfa92b55",
    "0fc4e2cb59c23ea90edef84cbca04a26e0365f623f1cf1bc090337ce310e8792",
    "corpus/Beethoven_Sonatas/*.csv",
    "corpus/Mozart_Sonatas/*.csv",
)


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    tables = read_members(request.archives["taking_form"], _ANALYSES.members)
    analyses = {_analysed_movement(name): decode(data) for name, data in tables}
    results: dict[str, Entry | LeftOut] = {
        name: LeftOut(name, "no notes", "the Distant Listening Corpus lacks this movement")
        for name in analyses
    }
    patterns = [f"pitch_arrays/DLC/{name}.tsv" for name in analyses]
    for member, data in read_members(request.archives["dilemmadata"], patterns):
        name = movement_id(member)
        results[name] = _entry(name, analyses[name], data)
    yield from (results[name] for name in sorted(results))


def _analysed_movement(member: str) -> str:
    """The classical corpus's name for sonata8op13(Pathetique)movt2.csv or K279-mvt1.csv."""
    stem = PurePosixPath(member).stem
    if beethoven := re.fullmatch(r"sonata(\d+)op.*movt(\d)", stem):
        return f"beethoven_piano_sonatas/{beethoven[1]:0>2}-{beethoven[2]}"
    return f"mozart_piano_sonatas/{stem.replace('mvt', '')}"


def _entry(name: str, analysis: str, notes: bytes) -> Entry | LeftOut:
    try:
        movement = read_movement(read_columns(notes))
    except UnreadableError as error:
        return LeftOut(name, "unreadable", str(error))
    table = read_form_table(analysis)
    if fault := numbering_fault(table, movement.measures):
        return LeftOut(name, "other bar numbers", fault)
    coarse, fine = (played_level(table, movement, level) for level in range(2))
    return Entry(
        name,
        movement.piece,
        coarse.quarters,
        movement_split(name),
        reference_labels=coarse.labels,
        level="coarse",
        other_levels={"fine": fine},
    )


CORPUS = Corpus(
    title="sonata form",
    about="Piano sonatas by Beethoven and Mozart, in parts such as exposition and development.",
    read=_read,
    tasks={"sections": Protocol(("one_bar", "exact"), form=("names",), known_names_only=True)},
    archives={"dilemmadata": ARCHIVE, "taking_form": _ANALYSES},
)
