"""The scores of ASAP's performances. Its annotations pair their beats one to one."""

import csv
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from symseg.core.text import decode
from symseg.corpora.archives import read_members
from symseg.corpora.entry import Entry
from symseg.formats.midi.reader import read_midi
from symseg.piece import Floats, Piece
from symseg.prepare.grid.retiming import along


class Pairing(NamedTuple):
    performance: Entry
    work: str
    score: Piece
    written: Floats  # the seconds of each beat in the score
    played: Floats  # and in the performance

    def as_played(self, quarters: Floats) -> Floats:
        """The seconds at which these places of the score are played."""
        return along(self.score.seconds_at(quarters), self.written, self.played)


def with_scores(performances: Iterable[Entry], archive: str | Path) -> Iterator[Pairing]:
    """Those that have as many beats as their score."""
    files = dict(read_members(archive, ("metadata.csv", "*/midi_score*", "*_annotations.txt")))
    table = csv.DictReader(decode(files["metadata.csv"]).splitlines())
    rows = {row["midi_performance"]: row for row in table}
    score = cache(lambda name: read_midi(files[name]))

    def beats(name: str) -> Floats:
        return np.array([float(line.split()[0]) for line in decode(files[name]).splitlines()])

    for entry in performances:
        row = rows[entry.id]
        written, played = (beats(row[f"{of}_annotations"]) for of in ("midi_score", "performance"))
        if len(written) == len(played):
            yield Pairing(entry, row["midi_score"], score(row["midi_score"]), written, played)
