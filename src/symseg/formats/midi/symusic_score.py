"""Scores that the user has loaded or built with symusic."""

from itertools import combinations, groupby, pairwise
from typing import Any

import numpy as np

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_NOTES, check_limit
from symseg.formats.lyrics import Syllable
from symseg.formats.midi.lyrics import find_syllables
from symseg.formats.midi.texts import TimedText
from symseg.formats.midi.timeline import Conductor, TickNotes, assemble
from symseg.piece import Ints, Piece, Track

_Notes = dict[str, Ints]


def piece_from_symusic(score: Any) -> Piece:
    score = score.to("tick")
    if not score.note_num():
        raise UnreadableError("it holds no notes")
    check_limit(score.note_num(), MAX_NOTES, "notes")
    tracks = [Track(track.name, track.program, track.is_drum) for track in score.tracks]
    notes = [track.notes.numpy() for track in score.tracks]
    parts = _parts(tracks, notes, score.ticks_per_quarter)
    sizes = [len(own["time"]) for own in notes]
    columns = (
        np.concatenate([own[field] for own in notes], dtype=np.int64)
        for field in ("time", "duration", "pitch", "velocity")
    )
    time, duration, pitch, velocity = columns
    part = np.repeat([index for index, members in enumerate(parts) for _ in members], sizes)
    conductor = Conductor(
        score.ticks_per_quarter,
        meters=[(sign.time, sign.numerator, sign.denominator) for sign in score.time_signatures],
        tempos=[(tempo.time, tempo.mspq) for tempo in score.tempos],
        keys=[(sign.key, sign.tonality) for sign in score.key_signatures],
    )
    program = np.repeat([track.program for track in tracks], sizes)
    joined = TickNotes(time, duration, pitch, velocity, part, program)
    return assemble(joined, [tracks[members[0]] for members in parts], conductor)


def lyrics_from_symusic(score: Any) -> list[Syllable]:
    """symusic keeps lyric events, but not the text events of .kar files."""
    tracks = score.to("quarter").tracks
    words = [TimedText(lyric.time, lyric.text) for track in tracks for lyric in track.lyrics]
    return find_syllables(sorted(words, key=lambda word: word.quarter))


def _parts(tracks: list[Track], notes: list[_Notes], quarter: int) -> list[list[int]]:
    """Join what symusic has cut at program changes.

    It keeps no channels, but a channel's pieces lie side by side under one name, in order of their
    programs, and take turns. Where a name covers more than that, nothing can be told.
    """
    parts = []
    for _, run in groupby(range(len(tracks)), lambda index: tracks[index]._replace(program=0)):
        alike = list(run)
        sounding = [index for index in alike if len(notes[index]["time"])]
        rising = all(tracks[a].program < tracks[b].program for a, b in pairwise(sounding))
        pairs = combinations((notes[index] for index in sounding), 2)
        is_cut = len(sounding) > 1 and rising and all(_take_turns(*pair, quarter) for pair in pairs)
        parts += [alike] if is_cut else [[index] for index in alike]
    return parts


def _take_turns(one: _Notes, other: _Notes, quarter: int) -> bool:
    """Whether neither strikes together with the other, nor under a note with long to go."""
    for held, struck in ((one, other), (other, one)):
        times = np.sort(struck["time"])
        last = held["time"] + np.maximum(held["duration"] - quarter, 0)
        if np.any(np.searchsorted(times, held["time"]) < np.searchsorted(times, last, "right")):
            return False
    return True
