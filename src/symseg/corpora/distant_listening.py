"""The notes of the Distant Listening Corpus, from dilemmadata's tables: a row for each note."""

import io
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.errors import UnreadableError
from symseg.corpora.archives import github_archive
from symseg.corpora.entry import split_of
from symseg.formats.reading import ReadingBuilder
from symseg.formats.split_bars import join_split_bars
from symseg.piece import EPSILON, Floats, Ints, Piece, Track

ARCHIVE = github_archive(
    "dilemmadata.tar.gz",
    "johentsch/dilemmadata",
    "e32ce537763b5995874bb257ba27bab79ca64e14",
    "fbb42ad870e16b2da3e118a3700c6678bdea67a4e0e35acff28f0e82956248f3",
    "pitch_arrays/DLC/*/*.tsv",
    "!*/161.07_Apres_une_lecture_du_Dante.tsv",
)
# All that a piece is made from. The columns of harmony, cadence and phrase aren't among them.
_NOTE_COLUMNS = {
    **dict.fromkeys(("onset_div", "duration_div", "pitch", "staff", "ks_fifths"), "int64"),
    **dict.fromkeys(("ts_beats", "ts_beat_type", "mc", "mc_playthrough", "mn"), "int64"),
    "beat_float": "float64",
    "duration": "string",
    "is_note_onset": "bool",
}
_ALL_TEST = ("mozart_piano_sonatas", "schubert_winterreise")
# The start of a file's name that names the work. In other collections, each file is a work.
_WORK_PATTERNS = {
    r"[^_]+": ("ABC", "bach_en_fr_suites", "bach_solo", "couperin_concerts"),
    r"[^-]+": ("beethoven_piano_sonatas", "mozart_piano_sonatas"),
    r"[^_]*\d": ("jc_bach_sonatas", "wf_bach_sonatas"),
    r".*\d": (
        *("corelli", "cpe_bach_keyboard", "kozeluh_sonatas", "mendelssohn_quartets"),
        "pleyel_quartets",
    ),
    r"": (
        *("debussy_suite_bergamasque", "handel_keyboard", "mahler_kindertotenlieder"),
        *("pergolesi_stabat_mater", "peri_euridice", "poulenc_mouvements_perpetuels"),
        *("rachmaninoff_piano", "schulhoff_suite_dansante_en_jazz"),
        *("schumann_kinderszenen", "schumann_liederkreis"),
    ),
}

Columns = Mapping[str, NDArray[Any]]


class PlayedMeasures(NamedTuple):
    """A value for each measure with a note, as played. Each half of a split bar is a measure."""

    number: Ints  # as printed, which the halves of a bar share, as do first and second endings
    place: Ints  # among the score's measures
    downbeat: Floats
    start: Floats  # later than the downbeat in an upbeat, or in a bar's second half
    beat_length: Floats


class Movement(NamedTuple):
    piece: Piece
    measures: PlayedMeasures
    quarters: Floats  # of each row


def movement_id(member: str) -> str:
    """Such as mozart_piano_sonatas/K279-1."""
    path = PurePosixPath(member)
    return f"{path.parent.name}/{path.stem}"


def movement_split(movement: str) -> str:
    """The movements of a work share a split."""
    collection, _, name = movement.partition("/")
    if collection in _ALL_TEST:
        return "test"
    pattern = next((key for key, own in _WORK_PATTERNS.items() if collection in own), ".*")
    work = re.match(pattern, name)
    return split_of(f"{collection}/{work[0] if work else name}")


def read_columns(data: bytes, labels: Sequence[str] = ()) -> Columns:
    """The notes' columns, and those of `labels` as text."""
    import pyarrow
    from pyarrow import csv

    types = _NOTE_COLUMNS | dict.fromkeys(labels, "string")
    try:
        table = csv.read_csv(
            io.BytesIO(data),
            csv.ReadOptions(use_threads=False),
            csv.ParseOptions(delimiter="\t"),
            csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=[]),
        )
    except pyarrow.ArrowException as error:
        raise UnreadableError(str(error)) from error
    return {name: table[name].to_numpy() for name in types}


def read_movement(rows: Columns) -> Movement:
    """Repeats are played, and no split bar shows where their signs stood."""
    sounding = np.flatnonzero(rows["duration_div"])  # a grace note lasts no time
    if not len(sounding):
        raise UnreadableError("it holds no notes")
    first = sounding[0]
    per_quarter = float(rows["duration_div"][first] / (4 * Fraction(rows["duration"][first])))
    quarters, durations = rows["onset_div"] / per_quarter, rows["duration_div"] / per_quarter
    firsts = np.unique(rows["mc_playthrough"], return_index=True)[1]
    beats, unit = rows["ts_beats"][firsts], rows["ts_beat_type"][firsts]
    beat_length = np.where((beats > 3) & (beats % 3 == 0), 12, 4) / unit
    into_bar = (rows["beat_float"][firsts] - 1) * beat_length
    # Beats are given to three decimals only.
    downbeat = quarters[firsts] - into_bar
    downbeat = np.round(downbeat * per_quarter) / per_quarter
    sounded_until = np.maximum.accumulate(np.append(0.0, quarters + durations))[firsts]
    start = np.clip(sounded_until, downbeat, quarters[firsts])
    measures = PlayedMeasures(rows["mn"][firsts], rows["mc"][firsts], downbeat, start, beat_length)

    builder = ReadingBuilder()
    builder.sharps = int(rows["ks_fifths"][0])
    _add_bars(builder, measures, beats.tolist(), unit.tolist())
    staves, track = np.unique(rows["staff"][sounding], return_inverse=True)
    for _ in staves:
        builder.add_track(Track())
    notes = (quarters, durations, rows["pitch"], rows["is_note_onset"])
    ending_at: dict[tuple[int, float], list[int]] = {}
    for staff, time, duration, pitch, is_struck in zip(
        track.tolist(), *(column[sounding].tolist() for column in notes), strict=True
    ):
        if not is_struck and (tied := ending_at.get((pitch, round(time, 6)))):
            builder.tie(tied.pop())
        index = builder.note(staff, time, duration, pitch, None, ends_tie=not is_struck)
        ending_at.setdefault((pitch, round(time + duration, 6)), []).append(index)
    return Movement(join_split_bars(builder.finish().piece), measures, quarters)


def _add_bars(
    builder: ReadingBuilder, measures: PlayedMeasures, beats: list[int], units: list[int]
) -> None:
    """The tables hold no bar lines, and nothing of a bar without notes."""
    bar_end = 0.0
    for downbeat, start, count, unit in zip(
        measures.downbeat.tolist(), measures.start.tolist(), beats, units, strict=True
    ):
        length = 4 * count / unit
        is_upbeat = start > downbeat + EPSILON
        if is_upbeat and start < bar_end - EPSILON:  # it completes the bar before
            continue
        line = start if is_upbeat else downbeat
        for silent in np.arange(bar_end, line - length + EPSILON, length).tolist():
            builder.bar_line(silent)
        builder.bar_line(line)
        builder.meter(line, f"{count}/{unit}")
        bar_end = downbeat + length
