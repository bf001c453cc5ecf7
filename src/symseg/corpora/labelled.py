"""Music with the boundaries that somebody gave it, in the file itself or in a file of labels."""

import re
from collections.abc import Sequence

import numpy as np

from symseg.core.errors import SymsegError
from symseg.formats.documents import Document
from symseg.formats.labels.label_file import Positions
from symseg.methods import Task
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.boundaries import bar_numbers
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.music import Music, TrackChoice, from_document

_HAND_TIMING = 0.06  # quarter notes by which a played note may come before its mark
_ROUNDING = 1e-3
_HINTS = {
    ("phrases", "kern"): "{ and }",
    ("phrases", "musicxml"): "breath marks, or slurs over the whole melody",
    ("phrases", "midi"): "markers",
    ("sections", "kern"): "*>A labels",
    ("sections", "musicxml"): "rehearsal marks",
    ("sections", "abc"): "P: fields",
    ("sections", "midi"): "markers",
}


def read_labelled(
    document: Document, task: Task, track: TrackChoice, labels: Positions | None
) -> tuple[Music, Floats]:
    """The music, and its inner boundaries in the time of what the method sees."""
    music = from_document(document)
    if labels is not None:
        music = music.for_task(task, track)
        return music, resolve(music, labels)
    marked = [t for t in pitched_tracks(music.piece) if t in music.reading.phrase_marks]
    music = music.for_task(task, track)
    if music.melody and track is None and marked and music.melody.track not in marked:
        music = music.with_melody(pitched_tracks(music.piece).index(marked[0]) + 1)
    if not (marks := _own_marks(music, document, task)):
        hint = _HINTS.get((task, document.format), "none found")
        raise SymsegError(f"it has no {task[:-1]} marks ({hint})")
    return music, _in_subject(music, np.array(marks))


def _own_marks(music: Music, document: Document, task: Task) -> Sequence[float]:
    if document.format == "midi":
        return _midi_markers(document.source.data, task)
    if music.melody:
        return music.reading.phrase_marks.get(music.melody.track, ())
    return list(music.reading.section_marks)


def _midi_markers(data: bytes, task: Task) -> list[float]:
    """Symseg's own markers for the task or, without those, all that aren't symseg's."""
    from symseg.formats.midi.writer import read_markers

    by_task: dict[str, list[float]] = {}
    for quarter, text in read_markers(data):
        own = re.fullmatch(rb"(Phrase|Section) \d+( \(\w+\))?", text)
        by_task.setdefault(f"{own[1].decode().lower()}s" if own else "", []).append(quarter)
    return by_task.get(task) or by_task.get("", [])


def resolve(music: Music, positions: Positions) -> Floats:
    """Inner boundaries in the time of what the method sees."""
    return _in_subject(music, np.array([_quarter(music, position) for position in positions]))


def _quarter(music: Music, position: dict[str, float]) -> float:
    piece, onsets = music.piece, music.onsets
    if not any(position.values()):  # the start, in any unit, whether or not there is a bar 0
        return 0.0
    if "quarter" in position:
        quarter = position["quarter"]
    elif "note" in position and (music.melody or "bar" not in position):
        quarter = _item(onsets, position["note"], "note")
    elif "seconds" in position:
        quarter = _quarter_at(piece, position["seconds"])
        if music.melody and quarter < piece.end:  # times are tapped, so take the nearest note
            quarter = onsets[np.abs(onsets - quarter).argmin()]
    else:
        quarter = _item(piece.bar_starts, position["bar"] - (not piece.pickup), "bar")
    if quarter > piece.end + 4:
        raise SymsegError(f"a boundary at quarter {quarter:g} lies beyond its end")
    # Someone who corrects our table may change one column and forget the other.
    unit = "note" if music.melody else "bar"
    at = np.array([quarter])
    implied = _notes_at(music, at) if music.melody else bar_numbers(piece, at)
    if position.get(unit, implied[0]) != implied[0]:
        raise SymsegError(
            f"{unit} {position[unit]:g} is not at quarter {quarter:g}; give only one of the two"
        )
    return float(quarter)


def _item(times: Floats, index: float, unit: str) -> float:
    if index != int(index) or not 0 <= index < len(times):
        raise SymsegError(f"a boundary names a {unit} that it doesn't have")
    return float(times[int(index)])


def _quarter_at(piece: Piece, seconds: float) -> float:
    knots = np.unique([0.0, *(tempo.quarter for tempo in piece.tempos), piece.end + 5])
    return float(np.interp(seconds, piece.seconds_at(knots), knots))


def _notes_at(music: Music, quarters: Floats) -> Ints:
    """The first note at or after each time. A played note may also come a little before it."""
    notes = np.searchsorted(music.onsets, quarters - _ROUNDING)
    times = np.concatenate([[-np.inf], music.onsets, [np.inf]])
    early_by, late_by = quarters - times[notes], times[notes + 1] - quarters
    return np.asarray(notes - (music.played & (early_by < np.minimum(late_by, _HAND_TIMING))))


def _in_subject(music: Music, quarters: Floats) -> Floats:
    """A phrase starts at the next note that is struck."""
    subject = music.subject
    if music.melody:
        notes = np.unique(_notes_at(music, quarters))
        return subject.onset[notes[(notes > 0) & (notes < len(subject))]]
    inner = (quarters > subject.onset[0] + EPSILON) & (quarters < subject.end - EPSILON)
    return np.unique(quarters[inner])
