"""Humdrum kern, with the phrase marks that music21 discards: `{` opens a phrase.

Each **kern spine is a track, counted from the right, which is the top of the score. Other
spines, such as lyrics, are passed over. Repeats are read as written. A place is the index of a
line and of a token in it.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from symseg.core.errors import UnreadableError
from symseg.core.text import lines_of
from symseg.formats.reading import PITCH_CLASSES, Reading, ReadingBuilder
from symseg.piece import EPSILON, Key, Track

SECTION_COMMENT = "!!section:"
_KEY = re.compile(r"\*([A-Ga-g])([#-]*):")
_TEMPO = re.compile(r"\*MM(\d+(?:\.\d+)?)")
# Essen writes a triplet whole note with the decimal reciprocal 1.5.
_DURATION = re.compile(r"(\d+(?:\.\d+)?)(?:%(\d+))?")
_PITCH = re.compile(r"([A-Ga-g])\1*")
_MANIPULATORS = {"*^", "*v", "*x", "*+", "*-"}


class _Note(NamedTuple):
    pitch: int | None  # None for a rest
    duration: float  # 0 for a grace note
    opens_tie: bool


@dataclass
class _Spine:
    track: int | None = None  # None for anything but **kern
    busy_until: float = 0.0


def split_segments(text: str) -> list[str]:
    """The scores of a file that holds several, each behind its !!!!SEGMENT line."""
    parts = re.split(r"^(?=!!!!SEGMENT)", text, flags=re.MULTILINE)
    scores = [part for part in parts if "**" in part]
    return scores if len(scores) > 1 else [text]


def split_tokens(line: str) -> list[str]:
    line = line.strip()
    if "\t" not in line and not line.startswith("**"):
        return [line]
    return line.split() if line.startswith("**") else re.split(r" *\t[\t ]*", line)


def origins(tokens: list[str]) -> list[list[int]]:
    """For each spine after a line of interpretations, the spines that it comes from."""
    spines: list[list[int]] = []
    exchanged = []
    for index, (token, previous) in enumerate(zip(tokens, ["", *tokens], strict=False)):
        if token == "*v" == previous:
            spines[-1].append(index)
        elif token != "*-":
            spines.append([index])
        if token in ("*^", "*+"):
            spines.append([index] if token == "*^" else [])
        elif token == "*x":
            exchanged.append(len(spines) - 1)
    for left, right in zip(exchanged[::2], exchanged[1::2], strict=False):
        spines[left], spines[right] = spines[right], spines[left]
    return spines


def _joined(spines: list[_Spine]) -> _Spine:
    return _Spine(spines[0].track, max(s.busy_until for s in spines)) if spines else _Spine()


def read_kern(text: str) -> Reading:
    reader = _Reader()
    for index, raw_line in enumerate(lines_of(text)):
        line = raw_line.strip()
        try:
            if line.startswith("!"):
                reader.read_comment(line)
            elif line:
                reader.read_record(index, split_tokens(line))
        except UnreadableError as error:
            raise UnreadableError(f"line {index + 1}: {error}") from None
    if not reader.reading.tracks:
        raise UnreadableError("no **kern spine")
    if reader.spines and not reader.at_final_bar:
        raise UnreadableError("cut short: no closing *- or == line")
    reader.reading.section_marks = reader.section_comments or reader.reading.section_marks
    return reader.reading.finish()


class _Reader:
    def __init__(self) -> None:
        self.reading = ReadingBuilder()
        self.spines: list[_Spine] = []
        self.section_comments: dict[float, str] = {}
        self.at_final_bar = False
        self._started = False
        self._time = 0.0

    def read_comment(self, line: str) -> None:
        value = line.partition(":")[2].strip()
        if line.startswith("!!!SCT:"):
            self.reading.id = value
        elif line.startswith("!!!OTL") and not self.reading.title:
            self.reading.title = value
        elif line.startswith(SECTION_COMMENT):
            self.section_comments[self._time] = value

    def read_record(self, index: int, tokens: list[str]) -> None:
        kind = tokens[0][0]
        if not self.spines:
            if self._started:
                raise UnreadableError("music after the closing *- line")
            if not tokens[0].startswith("**"):
                raise UnreadableError("music before the **kern line")
            self.spines = [_Spine() for _ in tokens]
            self._started = True
        self.at_final_bar = tokens[0].startswith("==")
        if kind == "=":
            self._time = max(self._time, *(spine.busy_until for spine in self.spines))
            self.reading.bar_line(self._time)
        elif len(tokens) != len(self.spines):
            raise UnreadableError(f"{len(tokens)} tokens for {len(self.spines)} spines")
        elif kind == "*":
            for spine, token in zip(self.spines[::-1], tokens[::-1], strict=True):
                self._read_interpretation(spine, token)
            if not _MANIPULATORS.isdisjoint(tokens):
                self.spines = [_joined([self.spines[i] for i in old]) for old in origins(tokens)]
        else:
            self._read_notes(index, tokens)

    def _read_interpretation(self, spine: _Spine, token: str) -> None:
        reading = self.reading
        if token == "**kern":
            spine.track = reading.add_track(Track())
        elif spine.track is None:
            return
        elif token.startswith('*I"'):
            reading.tracks[spine.track] = Track(token[3:])
        elif tempo := _TEMPO.match(token):
            reading.tempo(self._time, float(tempo[1]))
        elif token.startswith("*M") and not token.startswith("*MM"):
            reading.meter(self._time, token[2:])
        elif token.startswith("*k[") and reading.sharps is None:
            reading.sharps = _alteration(token)
        elif token.startswith("*>") and "[" not in token:
            reading.section_marks[self._time] = token[2:]
        elif reading.key is None and (key := _KEY.match(token)):
            tonic = PITCH_CLASSES[key[1].upper()] + _alteration(key[2])
            reading.key = Key(tonic % 12, minor=key[1].islower())

    def _read_notes(self, index: int, tokens: list[str]) -> None:
        reading, time, moving = self.reading, self._time, []
        for column, spine in enumerate(self.spines):
            if spine.track is not None and tokens[column] != ".":
                moving.append((column, spine, spine.track))
                if spine.busy_until > time:
                    time = spine.busy_until
        self._time = time
        for column, spine, track in moving:
            token = tokens[column]
            if "{" in token:
                reading.start_phrase(track, time)
            if "{" in token or "}" in token:
                reading.mark_places.append((index, column))
            notes = parse_token(token)
            for pitch, duration, opens_tie in notes:
                if pitch is None:
                    reading.rest(time, duration, (index, column))
                elif duration:
                    note = reading.note(track, time, duration, pitch, (index, column))
                    if opens_tie:
                        reading.tie(note)
            spine.busy_until = time + notes[0].duration
        # The next line starts when the first sound ends, unless this one holds only grace notes.
        if len(self.spines) == 1:
            self._time = max(time, self.spines[0].busy_until)
        elif any(spine.busy_until > time for _, spine, _ in moving):
            ends = (spine.busy_until for spine in self.spines if spine.busy_until > time + EPSILON)
            self._time = min(ends, default=time)


@lru_cache(maxsize=4096)
def parse_token(token: str) -> tuple[_Note, ...]:
    """A note, a rest or a chord, whose later notes may leave out their duration."""
    notes: list[_Note] = []
    for part in token.split():
        letters = [match[0] for match in _PITCH.finditer(part)]
        durations = list(_DURATION.finditer(part))
        is_rest, is_grace = "r" in part, "q" in part.lower()
        is_timed = is_grace or len(durations) == 1 or (bool(notes) and not durations)
        if not (is_rest or len(letters) == 1) or not is_timed:
            raise UnreadableError(f"{part[:40]!r} is not one note or rest")
        duration = 0.0
        if not is_grace:
            duration = _duration(durations[0], part) if durations else notes[0].duration
        pitch = None if is_rest else _natural_pitch(letters[0]) + _alteration(part)
        notes.append(_Note(pitch, duration, opens_tie="[" in part or "_" in part))
    return tuple(notes)


def _natural_pitch(letters: str) -> int:
    """`c` is middle C, `cc` the octave above it, and `C` the octave below."""
    octave = len(letters) - 1 if letters.islower() else -len(letters)
    return 60 + 12 * octave + PITCH_CLASSES[letters[0].upper()]


def _alteration(token: str) -> int:
    return token.count("#") - token.count("-")


def _duration(match: re.Match[str], token: str) -> float:
    if len(match[0]) > 20:
        raise UnreadableError(f"impossible duration in '{token[:40]}'")
    reciprocal = float(match[1])
    # Each zero doubles a whole note: 0 is a breve, and 00 a longa.
    wholes = int(match[2] or 1) / reciprocal if reciprocal else 2.0 ** len(match[1])
    dots = token.count(".") - match[1].count(".")
    return 4 * wholes * (2 - 0.5**dots)
