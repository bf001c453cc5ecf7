"""Humdrum kern, with the phrase marks that music21 discards: `{` opens a phrase.

Each **kern spine is a track, counted from the right, which is the top of the score. Lyrics belong
to the **kern spine on their left, and other spines are passed over. Notes stay where written. A
place is the index of a line and of a token in it.
"""

import html
import re
from dataclasses import dataclass, field, replace

from symseg.core.errors import UnreadableError
from symseg.core.text import lines_of
from symseg.formats.kern.form import EXPANSION_LIST, endings_among, read_bar_line, words_in
from symseg.formats.kern.instruments import Performer, lead_singer
from symseg.formats.kern.tokens import (
    KernNote,
    alteration,
    lyric_text,
    parse_duration,
    parse_key,
    parse_token,
    plain_meter,
)
from symseg.formats.lyrics import Syllable
from symseg.formats.reading import Place, Reading, ReadingBuilder
from symseg.piece import EPSILON, Track

SECTION_COMMENT = "!!section:"
_TEMPO = re.compile(r"\*MM(\d+(?:\.\d+)?)")
_SECTION = re.compile(r"\*>(?:(?:Label|Letter)>+)?([^\[]+)")
MANIPULATORS = {"*^", "*v", "*x", "*+", "*-"}
_LONGEST_UNTIMED = 4.0  # quarter notes; a score of onsets alone doesn't say where a rest begins


@dataclass
class _Spine:
    track: int | None = None  # None for anything but **kern
    performer: Performer = field(default_factory=Performer)
    is_rhythm: bool = False  # **recip, which gives the length of each line
    is_words: bool = False
    has_drum_clef: bool = False
    busy_until: float = 0.0
    untimed: tuple[float, Place, tuple[KernNote, ...]] | None = None  # lasts until the next token


def split_tokens(line: str) -> list[str]:
    line = line.strip()
    if line[:2] == "**":
        return line.split()
    is_padded = "\t\t" in line or " \t" in line or "\t " in line
    return re.split(r" *\t[\t ]*", line) if is_padded else line.split("\t")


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
    if not spines:
        return _Spine()
    return replace(spines[0], busy_until=max(spine.busy_until for spine in spines))


def _value_of(comment: str) -> str:
    return comment.partition(":")[2].strip()


def read_kern(text: str) -> Reading:
    reader = _SpineReader()
    for index, line in enumerate(map(str.strip, lines_of(text))):
        if not line:
            continue
        try:
            if (kind := line[0]) == "!":
                reader.read_comment(line)
            elif kind == "*":
                reader.read_interpretations(split_tokens(line))
            else:
                tokens = split_tokens(line) if "\t" in line else [line]
                if kind == "=":
                    reader.read_bar_line(tokens)
                else:
                    reader.read_notes(index, tokens)
        except UnreadableError as error:
            raise UnreadableError(f"line {index + 1}: {error}") from None
    if not reader.reading.tracks:
        raise UnreadableError("no **kern spine")
    if reader.spines and not reader.at_final_bar:
        raise UnreadableError("cut short: no closing *- or == line")
    return reader.finish()


class _SpineReader:
    def __init__(self) -> None:
        self.reading = ReadingBuilder()
        self.spines: list[_Spine] = []
        self.at_final_bar = False
        self._section_comments: dict[float, str] = {}
        self._performers: dict[int, Performer] = {}  # by track
        self._drum_tracks: dict[int, int] = {}
        self._time_base = 0.0  # the length of every line, after *tb
        self._started = self._is_timed_by_line = self._has_words = False
        self._bar_lines: list[str] = []  # their time comes with the next line: notes may cross them
        self._time = 0.0

    def finish(self) -> Reading:
        reading = self.reading
        for spine in self.spines:
            self._release(spine)
        lead = lead_singer(list(self._performers.values()))
        for track, performer in self._performers.items():
            reading.tracks[track] = performer.track(leads=performer is lead)
        self._read_bar_lines(reading.end)
        reading.form.add(endings_among(reading.section_marks))
        reading.form.part_starts = reading.section_marks
        reading.section_marks = self._section_comments or reading.section_marks
        return reading.finish(has_durations=not self._is_timed_by_line)

    def read_comment(self, line: str) -> None:
        if line.startswith("!!!SCT:"):
            self.reading.id = _value_of(line)
        elif not self.reading.title and line.startswith("!!!OTL"):
            self.reading.title = html.unescape(_value_of(line))
        elif line.startswith(SECTION_COMMENT):
            self._section_comments[self._time] = _value_of(line)
        elif self.spines:
            for words in words_in(line):
                self.reading.form.words(self._time, words, opens_bar=bool(self._bar_lines))

    def read_bar_line(self, tokens: list[str]) -> None:
        if not self.spines:
            raise self._misfit(tokens)
        self.at_final_bar = tokens[0][:2] == "=="
        self._bar_lines.append(tokens[0])

    def read_interpretations(self, tokens: list[str]) -> None:
        if not self._started and tokens[0].startswith("**"):
            self.spines, self._started = [_Spine() for _ in tokens], True
        if len(tokens) != len(self.spines):
            raise self._misfit(tokens)
        self.at_final_bar = False
        for column in reversed(range(len(tokens))):
            self._read_interpretation(self.spines[column], tokens[column])
        if not MANIPULATORS.isdisjoint(tokens):
            self.spines = [_joined([self.spines[i] for i in old]) for old in origins(tokens)]

    def _misfit(self, tokens: list[str]) -> UnreadableError:
        if self.spines:
            return UnreadableError(f"{len(tokens)} tokens for {len(self.spines)} spines")
        where = "after the closing *-" if self._started else "before the **kern"
        return UnreadableError(f"music {where} line")

    def _read_interpretation(self, spine: _Spine, token: str) -> None:
        reading = self.reading
        if token == "**kern":
            spine.track = reading.add_track(Track())
            spine.performer = self._performers[spine.track] = Performer()
        elif token == "**recip":
            spine.is_rhythm = True
        elif token in ("**text", "**silbe"):
            spine.is_words = self._has_words = True
        elif spine.track is None or token == "*":
            return
        elif token in MANIPULATORS:
            self._release(spine)
        elif token.startswith("*clef"):
            spine.has_drum_clef = token.startswith("*clefX")
        elif token.startswith("*tb"):
            self._time_base = parse_duration(token) or self._time_base
        elif tempo := _TEMPO.match(token):
            reading.tempo(self._time, float(tempo[1]))
        elif token.startswith("*M") and not token.startswith("*MM"):
            reading.meter(self._time, plain_meter(token[2:]))
        elif token.startswith("*k[") and reading.sharps is None:
            reading.sharps = alteration(token)
        elif order := EXPANSION_LIST.match(token):
            if not order[1]:  # a list with a name is another way to play it
                reading.form.part_order = [name.strip() for name in order[2].split(",")]
                reading.form.order_is_complete = True
        elif section := _SECTION.fullmatch(token):
            reading.section_marks[self._time] = section[1]
        elif key := parse_key(token):
            reading.key = reading.key or key
        else:
            spine.performer.read(token)

    def read_notes(self, index: int, tokens: list[str]) -> None:
        reading, spines, time, step = self.reading, self.spines, self._time, self._time_base
        if len(tokens) != len(spines):
            raise self._misfit(tokens)
        moving, column = [], -1
        for token in tokens:
            column += 1  # quicker than `enumerate` for the single spine of a folk song
            if token == ".":
                continue
            if (spine := spines[column]).track is not None:
                moving.append((token, (index, column), spine, spine.track))
                if spine.busy_until > time:
                    time = spine.busy_until
            elif spine.is_rhythm and "q" not in token:
                step = parse_duration(token) or step
        self._time, self.at_final_bar, takes_time = time, False, False
        if self._has_words:
            self._read_words(tokens)
        if self._bar_lines:
            reading.bar_line(time)
            self._read_bar_lines(time)
        for token, place, spine, track in moving:
            if "{" in token or "}" in token:
                reading.mark_places.append(place)
                if "{" in token:
                    reading.start_phrase(track, time)
            notes = parse_token(token)
            if spine.untimed:
                self._release(spine)
            if notes[0].is_timed:
                self._sound(spine, time, place, notes, 0.0)
                spine.busy_until = time + notes[0].duration
                takes_time = takes_time or spine.busy_until > time
            elif step:
                reading.rest(time, step, place)
                spine.untimed, self._is_timed_by_line = (time, place, notes), True
            elif notes[0].pitch is not None:
                raise UnreadableError(f"{token[:40]!r} has no duration")
        # The next line starts when the first sound ends, unless this one holds only grace notes.
        if step and (self._is_timed_by_line or not any(spine.busy_until for spine in spines)):
            self._time += step
            reading.rest(time, step)
        elif takes_time or len(spines) == 1:
            for spine in spines:
                end = spine.busy_until
                if end > time + EPSILON and (self._time == time or end < self._time):
                    self._time = end

    def _read_words(self, tokens: list[str]) -> None:
        track, verse = None, 0
        for spine, token in zip(self.spines, tokens, strict=True):
            if spine.track is not None:
                track, verse = spine.track, 0
            verse += spine.is_words
            if spine.is_words and token != "." and track is not None:
                text = lyric_text(token)
                self.reading.syllables.append(Syllable(self._time, text, True, track, verse))

    def _read_bar_lines(self, time: float) -> None:
        for token in self._bar_lines:
            read_bar_line(self.reading.form, time, token)
        self._bar_lines.clear()

    def _release(self, spine: _Spine) -> None:
        if spine.untimed:
            self._sound(spine, *spine.untimed, min(self._time - spine.untimed[0], _LONGEST_UNTIMED))
            spine.untimed = None

    def _sound(
        self, spine: _Spine, time: float, place: Place, notes: tuple[KernNote, ...], held: float
    ) -> None:
        for note in notes:
            duration = note.duration or held
            if note.pitch is None:
                self.reading.rest(time, duration, place)
            elif duration:
                track = spine.track or 0
                if note.is_unpitched or spine.has_drum_clef or spine.performer.is_drummer:
                    track = self._drums(track)
                index = self.reading.note(track, time, duration, note.pitch, place, note.ends_tie)
                if note.opens_tie:
                    self.reading.tie(index)

    def _drums(self, track: int) -> int:
        """A spine's unpitched notes are a track of their own."""
        if track not in self._drum_tracks:
            self._drum_tracks[track] = self.reading.add_track(Track(is_drum=True))
        return self._drum_tracks[track]
