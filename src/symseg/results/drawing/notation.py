"""What Verovio is given to engrave, and the time of each note in it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.core.choices import LINE
from symseg.core.errors import SymsegError
from symseg.core.text import decode, lines_of
from symseg.formats.excerpts import shifted
from symseg.formats.kern.reader import read_kern, split_tokens
from symseg.formats.kern.writer import to_kern
from symseg.formats.reading import Place, Reading
from symseg.piece import Ints
from symseg.prepare.bars import printed_numbers
from symseg.prepare.music import Music
from symseg.prepare.view import FILE_GRID, View
from symseg.results.staff import breakable_kern

# Beyond these a score takes many seconds to engrave, and is too long to read.
_MOST_NOTES, _MOST_BARS, _MOST_PARTS = 8000, 1000, 16
_ON_GRID, _LEAST_ON_GRID = 0.03, 0.9  # quarter notes, and the share of a sequenced melody
# Verovio would run these as commands.
_KERN_COMMAND = re.compile(r"!!!+\s*(?:\w*filter|verovio)")
_KERN_BEAM = re.compile(r"(?m)^[^!*=].*L")


class Notation(NamedTuple):
    text: str
    language: str
    times: dict[str, float]  # in the file, by the ids of notes and rests
    notes: set[str]  # the ids of the notes that are struck
    melody: set[str]  # and of those in which phrases are sought
    end: float
    has_words: bool = False


def notations(music: Music, melody: View | None, is_alone: bool) -> Iterator[Notation]:
    """The ways to put it on a staff, best first. `is_alone` says that only phrases are shown."""
    piece, document = music.piece, music.document
    if max(len(piece.bar_starts), piece.end / 8) > _MOST_BARS:
        return
    is_line = melody is not None and melody.style == LINE
    if not music.view.played and len(piece) <= _MOST_NOTES and len(piece.tracks) <= _MOST_PARTS:
        notes = melody.notes if melody and is_line else np.empty(0, np.int64)
        is_as_written = music.reading.has_durations and not music.is_unfolded
        own = _OWN.get(document.format) if document and is_as_written else None
        if document and own and (notation := own(document.source.data, music.reading, notes)):
            yield notation
        if not (is_line and is_alone):
            yield from _rewritten(music)
    if melody and is_line and is_alone and len(melody.piece) <= _MOST_NOTES and _is_written(melody):
        yield _line(music, melody)


def _is_written(melody: View) -> bool:
    """Whether the melody's notes lie where notation would put them, unlike a performance's."""
    if not melody.played:
        return True
    errors = np.abs(melody.grid_to_file(melody.piece.onset) - melody.struck)
    return melody.grid == FILE_GRID and bool((errors < _ON_GRID).mean() >= _LEAST_ON_GRID)


def _notation(
    text: str, language: str, reading: Reading, melody: Ints, id_of: Callable[[Place], str]
) -> Notation:
    struck = [id_of(first) for first, _ in reading.places]
    times = {id_of(place): time for time, place in reading.anchors.items()}
    times |= zip(struck, reading.piece.onset.tolist(), strict=True)
    sung = {struck[note] for note in melody.tolist()}
    has_words = bool(reading.lyrics())
    return Notation(text, language, times, set(struck), sung, reading.piece.end, has_words)


def _musicxml(data: bytes, reading: Reading, melody: Ints) -> Notation | None:
    from symseg.formats.marks import edited
    from symseg.formats.musicxml.container import score_text
    from symseg.formats.musicxml.marker import note_offsets

    text = score_text(data)
    if "<type" not in text or "<clef" not in text:  # it says only how the music sounds
        return None
    # Of two ids on one note, Verovio takes the first.
    ends = (start + len("<note") for start in note_offsets(text)[0])
    text = edited(text, ((end, end, f' id="n{place}"') for place, end in enumerate(ends)))
    return _notation(text, "musicxml", reading, melody, "n{}".format)


def _abc(data: bytes, reading: Reading, melody: Ints) -> Notation:
    from symseg.formats.abc.transcription import abc_to_mei

    return _notation(abc_to_mei(decode(data), reading), "mei", reading, melody, "n{}".format)


def _kern(data: bytes, reading: Reading, melody: Ints) -> Notation:
    lines = [
        "!!" if not line or _KERN_COMMAND.match(line) else line if line[:2] == "!!" else _even(line)
        for line in map(str.strip, lines_of(decode(data)))
    ]
    last = next(line for line in reversed(lines) if line[0] != "!")
    if last[0] == "=":  # Verovio can't do without the closing line
        lines.append("\t".join(["*-"] * len(last.split("\t"))))
    text = "\n".join(lines) + "\n"
    if reading.piece.meters and not _KERN_BEAM.search(text):
        text += "!!!filter: autobeam\n"
    return _notation(text, "humdrum", reading, melody, lambda at: f"L{at[0] + 1}F{at[1] + 1}")


def _even(line: str) -> str:
    return "\t".join(split_tokens(line))


_OWN = {"musicxml": _musicxml, "abc": _abc, "kern": _kern}


def _from_kern(text: str, melody: Ints | None = None) -> Notation:
    notes = np.empty(0, np.int64) if melody is None else melody
    return _kern(text.encode(), read_kern(text), notes)


def _rewritten(music: Music) -> Iterator[Notation]:
    """A whole score that has no text of its own, in symseg's spelling."""
    try:
        piece, reading = replace(music.piece, tempos=()), music.reading
        yield _from_kern(to_kern(piece, reading.signs, lyrics=reading.lyrics()))
    except SymsegError:  # such as drums alone
        return


def _line(music: Music, melody: View) -> Notation:
    """The melody alone, under the file's bar numbers."""
    line, barred = melody.piece, melody.barred.piece
    numbers = printed_numbers(barred)[barred.bar_at(melody.to_barred(line.bar_starts))]
    signs = shifted(music.reading.signs, float(melody.struck[0]), line.end)
    held = melody.file.duration[melody.notes]
    # A short note before a long silence isn't printed as a held one.
    duration = np.minimum(line.duration, np.floor(line.onset + held + 1.5) - line.onset)
    printed = replace(line, duration=duration, bar_numbers=numbers)
    own = _from_kern(breakable_kern(printed, signs))
    # A rest begins where the note before it is released.
    knots = dict(zip((line.onset + duration).round(6), melody.struck + held, strict=True))
    knots |= zip(line.onset.round(6), melody.struck, strict=True)
    written, struck = np.array(sorted(knots.items())).T
    in_file = np.interp(
        list(own.times.values()), written, np.minimum.accumulate(struck[::-1])[::-1]
    )
    return own._replace(times=dict(zip(own.times, in_file.tolist(), strict=True)), end=melody.end)
