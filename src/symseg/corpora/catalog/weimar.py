"""The Weimar Jazz Database: transcribed solos, with the transcribers' phrases."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from symseg.corpora.archives import github_archive, read_members
from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut, split_of
from symseg.piece import DEFAULT_VELOCITY, EPSILON, Floats, Ints, Key, Meter, Piece, Tempo

_NOTES, _SOLOS = "data/wjd_transforms.rda", "data/wjd_meta.rda"
_ARCHIVE = github_archive(
    "jazzodata.tar.gz",
    "klausfrieler/jazzodata",
    "0dc98cf9e14fdf034e86ffdfe4728cb924d750f1",
    "056dbd1bfb2f82ef8163f002fb97466e2ca6017411fabb3391d1d6b35f785cc1",
    _NOTES,
    _SOLOS,
)
_WHOLE_NUMBERS = ["bar", "beat", "tatum", "division", "period", "pitch_raw", "phrase_id_raw"]
_LAST_DURATION = 1.0  # the tables give a length only as a share of the time to the next note


def _read(request: Request) -> Iterator[Entry | LeftOut]:
    from symseg.corpora.r_tables import read_r_table

    files = dict(read_members(request.archives["jazzodata"], _ARCHIVE.members))
    solos = read_r_table(files[_SOLOS], ("melid", "performer", "key", "avgtempo"))
    table = read_r_table(files[_NOTES], ("melid", "id", "articulation_raw", *_WHOLE_NUMBERS))
    by_number = solos.set_index("melid")
    for number, notes in table.groupby("melid"):
        yield _entry(notes, by_number.loc[number])


def _entry(notes: Any, solo: Any) -> Entry | LeftOut:
    """A beat is a quarter note. Time 0 is the start of the first note's bar."""
    name = notes["id"].iloc[0].removesuffix(".sv").removesuffix("_FINAL")
    bar, beat, tatum, division, period, pitch, phrase = notes[_WHOLE_NUMBERS].to_numpy(np.int64).T
    bar = bar - bar.min()
    beats_in_bar = period[np.searchsorted(bar, np.arange(bar.max() + 1), side="right") - 1]
    bar_starts = (np.cumsum(beats_in_bar) - beats_in_bar).astype(np.float64)
    onset = bar_starts[bar] + beat - 1 + (tatum - 1) / division
    if (clashes := np.flatnonzero(np.diff(onset) < EPSILON)).size:
        return LeftOut(name, "out of order", f"note {clashes[0] + 2} isn't after the one before")
    held = notes["articulation_raw"].to_numpy(np.float64)[:-1]
    duration = np.append(held * np.diff(onset), _LAST_DURATION)
    is_free = beats_in_bar.max() == 1  # the database's way to give beats without bars
    piece = Piece(
        onset=onset,
        duration=duration,
        pitch=pitch.copy(),
        velocity=np.full(len(onset), DEFAULT_VELOCITY),
        track=np.zeros(len(onset), np.int64),
        end=float(onset[-1] + duration[-1]),
        bar_starts=np.empty(0) if is_free else bar_starts,
        meters=() if is_free else _meters(bar_starts, beats_in_bar),
        key=_key(solo["key"]),
        tempos=(Tempo(0.0, float(solo["avgtempo"])),),
    )
    reference = onset[1:][np.diff(phrase) != 0]
    return Entry(name, piece, reference, split_of(solo["performer"]), played=True, melody_track=0)


def _meters(bar_starts: Floats, beats_in_bar: Ints) -> tuple[Meter, ...]:
    changes = np.flatnonzero(np.diff(beats_in_bar, prepend=0))
    return tuple(map(Meter, bar_starts[changes].tolist(), beats_in_bar[changes].tolist()))


def _key(text: str) -> Key | None:
    """Such as Bb-maj. Modal and chromatic solos have none."""
    from symseg.formats.reading import PITCH_CLASSES

    if not (key := re.fullmatch(r"([A-G])([#b]?)-(maj|min)", text)):
        return None
    return Key((PITCH_CLASSES[key[1]] + (key[2] == "#") - (key[2] == "b")) % 12, key[3] == "min")


CORPUS = Corpus(
    title="Weimar jazz solos",
    about="Jazz solos from the Weimar Jazz Database, with the phrases that its transcribers heard.",
    read=_read,
    tasks={"phrases": Protocol(("strict", "paper"))},
    archives={"jazzodata": _ARCHIVE},
    size=456,
)
