"""ABC, with the line breaks that music21 discards: one line of music is one phrase.

In a voice with phrase decorations, such as `!longphrase!`, those end the phrases instead. Each
voice is a track. Repeats are read as written. A place is an offset into the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symseg.core.errors import UnreadableError
from symseg.core.text import lines_of
from symseg.formats.abc.fields import (
    ALTERATIONS,
    parse_key,
    parse_length,
    parse_shift,
    parse_tempo,
    parse_unit,
)
from symseg.formats.reading import PITCH_CLASSES, Reading, ReadingBuilder
from symseg.piece import EPSILON, Meter, Track

_FIELD = re.compile(r"\s*([A-Za-z+]):(?![|:])(.*)")
_CODE = re.compile(r'(?:[^%"\\]|"[^"]*"|\\%?|")*')  # a line up to its comment
_PITCH = r"(?P<sign>\^\^?|__?|=)?(?P<name>[A-Ga-g][,']*|[zx])"
_CHORD_NOTE = re.compile(rf"{_PITCH}(?P<length>\d*/*\d*)(?P<tie>-?)")
# In brackets or, in old books, between plus signs.
_CHORD = r"""
    \[ (?![A-Za-z]:|[\d|"]) [^\]|]* \] | \+ [\^_=]*[A-G][,'\d/]* (?:[\^_=]*[A-Ga-g][,'\d/]*)+ \+
"""
_SILENT = r""" "[^"]*" | ![^!\s|]*! | \{[^}]*\} | [\s().~`y$\\H-Wh-w] """
_TOKEN = re.compile(
    rf"""
      (?P<note>(?:{_PITCH}|(?P<chord>{_CHORD}))(?P<length>\d*/*\d*)
          (?=(?:(?:{_SILENT}|-)*+(?P<broken>>+|<+))?))
    | (?P<field>\[[A-Za-z]:[^\]]*\])
    | (?P<bar>:*\[?\|+\]?:*(?:\d[\d,-]*)?|:+\]?)
    | (?P<tuplet>\([2-9](?::\d{{0,3}}){{0,2}})
    | (?P<phrase_end>!(?:short|medium|long)phrase!)
    | (?P<section>"\^Section\ \d+[^"]*")
    | (?P<silent>\ +|{_SILENT}|\+[a-z][a-z\d().]*\+|\[\d[\d,-]*|\[(?=")|[!<>*]|=(?:20)?$)
    | (?P<tie>-)
    | (?P<overlay>&)
    | (?P<bars_rest>[ZX]\d{{0,6}})
    | (?P<stray>.)
    """,
    re.VERBOSE,
)
_WORDS_IN_MUSIC = re.compile(r'"[^"]*"|![^!]*!|\+[^+]*\+|\[[A-Za-z]:[^\]]*\]')
_METER_SIGNS = {"C": "4/4", "C|": "2/2"}
_MOST_JOINED_BARS = 64
_LONGEST_HEADER = 20_000
_TUPLET_SPANS = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}


def split_tunebook(text: str) -> Iterator[str]:
    """Each tune's text, from its X: line on, behind the book's own header."""
    header, *tunes = re.split(r"(?<![^\r\n])(?=[ \t]*X:)", text)
    if len(header) > _LONGEST_HEADER and len(tunes) > 1:  # a preface, not worth repeating
        header = "".join(re.findall(r"^[LM]:.*\n", header, flags=re.MULTILINE)[-2:])
    return (header + tune for tune in tunes or [""])


def read_abc(text: str) -> Reading:
    """Read one tune."""
    reader = _Reader()
    offset, after_blank = 0, False
    for raw_line in lines_of(text):
        line = (_CODE.findall(raw_line)[0] if "%" in raw_line else raw_line).rstrip()
        if match := _FIELD.match(line):
            if match[1] == "X":  # of the book's header, only these two fields hold for its tunes
                reader = _Reader(unit=reader.voice.unit, meter=reader.meter_text)
            reader.read_field(match[1], match[2].strip())
        elif not raw_line.strip():
            after_blank = reader.in_body
        elif line and reader.in_body and not (after_blank and _is_prose(line)):
            reader.read_music(line, offset)
        offset += len(raw_line)
    return reader.finish()


def _is_prose(line: str) -> bool:
    """Text may follow a tune after a blank line, but people also leave blank lines in music."""
    return "|" not in line and bool(re.search("[h-tw]", _WORDS_IN_MUSIC.sub("", line)))


@dataclass
class _Voice:
    track: int = 0
    time: float = 0.0
    unit: float = 0.0
    meter: Meter | None = None
    signature: dict[str, int] = field(default_factory=dict)
    shift: int = 0  # semitones from written to sounding
    bar_start: float = 0.0
    accidentals: dict[str, int] = field(default_factory=dict)
    last_notes: list[tuple[str, int, int]] = field(default_factory=list)  # name, pitch, index
    tied: dict[str, int] = field(default_factory=dict)  # a tie carries its accidental onwards
    tuplet_ratio: float = 1.0
    tuplet_notes: int = 0
    broken_ratio: float = 1.0
    overlaid_until: float = 0.0
    opens_line: bool = True
    ends_phrase: bool = False


class _Reader:
    def __init__(self, unit: float = 0.0, meter: str = "") -> None:
        self.reading = ReadingBuilder()
        self.in_body = False
        self.meter_text = meter
        self.voice = self._header = _Voice(unit=unit, meter=self.reading.meter(0.0, meter))
        self._voices: dict[str, _Voice] = {}
        self._declared: list[str] = []
        self._line_starts: dict[int, list[float]] = {}
        self._section_texts: dict[float, str] = {}

    def finish(self) -> Reading:
        if not self.in_body:
            raise UnreadableError("no K: field, which must end the header")
        self._read_bar_line()
        self.reading.phrase_marks = self.reading.phrase_marks or self._line_starts
        self.reading.section_marks = self._section_texts or self.reading.section_marks
        return self.reading.finish()

    def read_field(self, name: str, value: str) -> None:
        reading, voice = self.reading, self.voice
        if name == "T":
            reading.title = reading.title or value
        elif name == "N":
            reading.id = reading.id or value
        elif name == "M":
            self.meter_text = _METER_SIGNS.get(value, value)
            voice.meter = reading.meter(voice.time, self.meter_text)
        elif name == "L":
            voice.unit = parse_unit(value)
        elif name == "Q" and (tempo := parse_tempo(value, voice.unit)):
            reading.tempo(voice.time, tempo)
        elif name == "P" and self.in_body:
            reading.section_marks[voice.time] = value
        elif name == "V":
            self._read_voice(value)
        elif name == "K":
            key, voice.signature = parse_key(value, voice.signature)
            voice.shift = parse_shift(value, voice.shift)
            reading.key = reading.key if voice.time or voice.track else key or reading.key
            voice.unit = voice.unit or (0.25 if voice.meter and voice.meter.bar_length < 3 else 0.5)
            if not self.in_body:
                self._start_body()

    def _start_body(self) -> None:
        self.in_body = True
        for declaration in self._declared:
            self._read_voice(declaration)
        self.voice = next(iter(self._voices.values()), self._header)

    def _read_voice(self, value: str) -> None:
        if not self.in_body:
            self._declared.append(value)
            return
        label, _, properties = value.replace("\t", " ").partition(" ")
        if label not in self._voices:
            self._voices[label] = self._new_voice()
        self.voice = self._voices[label]
        self.voice.shift = parse_shift(properties, self.voice.shift)
        if name := re.search(r'\b(?:name|nm)="([^"]*)"', properties):
            self.reading.tracks[self.voice.track] = Track(name[1])

    def _new_voice(self) -> _Voice:
        if "" in self._voices and len(self._voices) == 1:  # the music so far was this voice's
            return self._voices.pop("")
        return replace(self._header, track=self.reading.add_track(Track()), accidentals={})

    def read_music(self, line: str, offset: int) -> None:
        for token in _TOKEN.finditer(line):
            kind, text = token.lastgroup, token[0]
            if kind == "silent":
                continue
            if kind == "field":
                self.read_field(text[1], text[3:-1].strip())
                continue
            if not self._voices:
                self._read_voice("")
            voice = self.voice
            if voice.opens_line:
                self._line_starts.setdefault(voice.track, []).append(voice.time)
                voice.opens_line = False
            if kind == "note":
                self._read_note(token, offset + token.start())
            elif kind == "bar":
                self._read_bar_line()
            elif kind == "tie":
                self._tie(voice.last_notes)
            elif kind == "tuplet":
                self._read_tuplet(text[1:])
            elif kind == "phrase_end":
                voice.ends_phrase = True
            elif kind == "section":
                self._section_texts[voice.time] = text[2:-1]
            elif kind == "overlay":
                voice.overlaid_until = max(voice.overlaid_until, voice.time)
                voice.time = voice.bar_start
            elif kind == "bars_rest":
                self._read_bars_rest(int(text[1:] or 1), offset + token.start())
            else:
                cause = "a length without a note" if text.isdigit() else f"stray {text!r}"
                raise UnreadableError(f"{cause} in {line.strip()[:80]!r}")
        # In tunes that once went by mail, "=" ends a broken line, and "=20" is a closing space.
        self.voice.opens_line = not line.endswith(("\\", "="))

    def _read_note(self, token: re.Match[str], place: int) -> None:
        voice = self.voice
        length = voice.unit * parse_length(token["length"]) * voice.broken_ratio
        voice.broken_ratio = 1.0
        if broken := token["broken"]:
            shortened = 0.5 ** min(len(broken), 4)
            own_ratio = 2 - shortened if broken[0] == ">" else shortened
            length *= own_ratio
            voice.broken_ratio = 2 - own_ratio
        if voice.tuplet_notes:
            length *= voice.tuplet_ratio
            voice.tuplet_notes -= 1
        members = [(token["sign"], token["name"], "", "")]
        if token["chord"]:
            members = _CHORD_NOTE.findall(re.sub(_SILENT, "", token["chord"], flags=re.VERBOSE))
            if not members:
                raise UnreadableError(f"no note in the chord {token['chord'][:40]!r}")
        tied, voice.tied, voice.last_notes = voice.tied, {}, []
        for sign, name, own_length, tie in members:
            duration = length * parse_length(own_length)
            if name in "zx":
                self.reading.rest(voice.time, duration, place)
                continue
            pitch = tied[name] if not sign and name in tied else self._pitch(sign, name)
            index = self.reading.note(voice.track, voice.time, duration, pitch, place)
            voice.last_notes.append((name, pitch, index))
            if tie:
                self._tie(voice.last_notes[-1:])
        voice.time += length * parse_length(members[0][2])
        if voice.ends_phrase:
            self.reading.start_phrase(voice.track, voice.time)
            voice.ends_phrase = False

    def _pitch(self, sign: str | None, name: str) -> int:
        voice, letter = self.voice, name[0].upper()
        if sign:  # it holds to the end of the bar in every octave, as in ABC 2.1
            voice.accidentals[letter] = ALTERATIONS[sign]
        in_key = voice.signature.get(letter, 0)
        return _natural_pitch(name) + voice.accidentals.get(letter, in_key) + voice.shift

    def _tie(self, notes: list[tuple[str, int, int]]) -> None:
        for name, pitch, index in notes:
            self.voice.tied[name] = pitch
            self.reading.tie(index)

    def _read_bar_line(self) -> None:
        voice = self.voice
        voice.time = max(voice.time, voice.overlaid_until)
        # Essen leaves out the bar line at the end of a line. Restore it from the meter alone:
        # a bar of double length would give the phrase's end away.
        if voice.meter:
            bars = (voice.time - voice.bar_start) / voice.meter.bar_length
            if abs(bars - round(bars)) < EPSILON and bars < _MOST_JOINED_BARS:
                for bar in range(1, round(bars)):
                    self.reading.bar_line(voice.bar_start + bar * voice.meter.bar_length)
        self.reading.bar_line(voice.time)
        voice.bar_start = voice.time
        voice.accidentals = {}

    def _read_bars_rest(self, count: int, place: int) -> None:
        voice = self.voice
        length = voice.meter.bar_length if voice.meter else 4.0
        for bar in range(count):
            if bar:
                self._read_bar_line()
            self.reading.rest(voice.time, length, None if bar else place)
            voice.time += length

    def _read_tuplet(self, text: str) -> None:
        """`p:q:r` puts p notes into the time of q, for the next r notes."""
        voice = self.voice
        notes, span, count = (int(part or 0) for part in [*text.split(":"), "", ""][:3])
        compound = voice.meter and voice.meter.numerator in (6, 9, 12)
        voice.tuplet_ratio = (span or _TUPLET_SPANS.get(notes, 3 if compound else 2)) / notes
        voice.tuplet_notes = count or notes


@lru_cache(maxsize=256)
def _natural_pitch(name: str) -> int:
    octave = name[0].islower() + name.count("'") - name.count(",")
    return 60 + 12 * octave + PITCH_CLASSES[name[0].upper()]
