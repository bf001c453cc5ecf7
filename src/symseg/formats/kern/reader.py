"""Humdrum kern, with the phrase marks that music21 discards: `{` opens a phrase.

Each **kern spine is a track, counted from the right, which is the top of the score. Lyrics belong
to the **kern spine on their left, and other spines are passed over. Notes stay where written. A
place is the index of a line and of a token in it.
"""

import html
import re
from dataclasses import dataclass, replace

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


def read_kern(text: str) -> Reading:
    reader = _SpineReader()
    for index, raw_line in enumerate(lines_of(text)):
        line = raw_line.strip()
        try:
            if line[:1] == "!":
                reader.read_comment(line)
            elif line:
                is_single = "\t" not in line and line[0] != "*"  # most lines of a folk song
                reader.read_record(index, [line] if is_single else split_tokens(line))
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
        self._performers: dict[int, Performer] = {}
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
        return replace(reading.finish(), has_durations=not self._is_timed_by_line)

    def read_comment(self, line: str) -> None:
        value = line.partition(":")[2].strip()
        if line.startswith("!!!SCT:"):
            self.reading.id = value
        elif line.startswith("!!!OTL") and not self.reading.title:
            self.reading.title = html.unescape(value)
        elif line.startswith(SECTION_COMMENT):
            self._section_comments[self._time] = value
        elif self.spines:
            for words in words_in(line):
                self.reading.form.words(self._time, words, opens_bar=bool(self._bar_lines))

    def read_record(self, index: int, tokens: list[str]) -> None:
        kind = tokens[0][0]
        if not self.spines:
            if self._started:
                raise UnreadableError("music after the closing *- line")
            if not tokens[0].startswith("**"):
                raise UnreadableError("music before the **kern line")
            self.spines = [_Spine() for _ in tokens]
            self._started = True
        self.at_final_bar = kind == "=" and tokens[0].startswith("==")
        if kind == "=":
            self._bar_lines.append(tokens[0])
        elif len(tokens) != len(self.spines):
            raise UnreadableError(f"{len(tokens)} tokens for {len(self.spines)} spines")
        elif kind == "*":
            for spine, token in zip(self.spines[::-1], tokens[::-1], strict=True):
                self._read_interpretation(spine, token)
            if not MANIPULATORS.isdisjoint(tokens):
                self.spines = [_joined([self.spines[i] for i in old]) for old in origins(tokens)]
        else:
            self._read_notes(index, tokens)

    def _read_interpretation(self, spine: _Spine, token: str) -> None:
        reading = self.reading
        if token == "**kern":
            spine.track = reading.add_track(Track())
            self._performers[spine.track] = Performer()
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
            self._performers[spine.track].read(token)

    def _read_notes(self, index: int, tokens: list[str]) -> None:
        time, step, moving = self._time, self._time_base, []
        for column, spine in enumerate(self.spines):
            if tokens[column] == ".":
                continue
            if spine.track is not None:
                moving.append((column, spine, spine.track))
                if spine.busy_until > time:
                    time = spine.busy_until
            elif spine.is_rhythm and "q" not in tokens[column]:
                step = parse_duration(tokens[column]) or step
        self._time = time
        if self._has_words:
            self._read_words(tokens)
        if self._bar_lines:
            self.reading.bar_line(time)
            self._read_bar_lines(time)
        for column, spine, track in moving:
            token, place = tokens[column], (index, column)
            if "{" in token:
                self.reading.start_phrase(track, time)
            if "{" in token or "}" in token:
                self.reading.mark_places.append(place)
            notes = parse_token(token)
            if spine.untimed:
                self._release(spine)
            if notes[0].is_timed:
                self._sound(spine, time, place, notes, 0.0)
                spine.busy_until = time + notes[0].duration
            elif step:
                self.reading.rest(time, step, place)
                spine.untimed, self._is_timed_by_line = (time, place, notes), True
            elif notes[0].pitch is not None:
                raise UnreadableError(f"{token[:40]!r} has no duration")
        # The next line starts when the first sound ends, unless this one holds only grace notes.
        if step and (self._is_timed_by_line or not any(s.busy_until for s in self.spines)):
            self._time += step
            self.reading.rest(time, step)
        elif len(self.spines) == 1:
            self._time = max(time, self.spines[0].busy_until)
        elif any(spine.busy_until > time for _, spine, _ in moving):
            ends = (spine.busy_until for spine in self.spines if spine.busy_until > time + EPSILON)
            self._time = min(ends, default=time)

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
        reading, own = self.reading, spine.track or 0
        has_drums = spine.has_drum_clef or self._performers[own].is_drummer
        for pitch, written, _, opens_tie, ends_tie, is_unpitched in notes:
            duration = written or held
            if pitch is None:
                reading.rest(time, duration, place)
            elif duration:
                track = self._drums(own) if has_drums or is_unpitched else own
                note = reading.note(track, time, duration, pitch, place, ends_tie)
                if opens_tie:
                    reading.tie(note)

    def _drums(self, track: int) -> int:
        """A spine's unpitched notes are a track of their own."""
        if track not in self._drum_tracks:
            self._drum_tracks[track] = self.reading.add_track(Track(is_drum=True))
        return self._drum_tracks[track]
