"""ABC, with the line breaks that music21 discards: one line of the score is one phrase.

In a voice with phrase decorations, such as `!longphrase!`, those end the phrases instead. Each
voice is a track. Notes stay where written. A place is an offset into the text.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from symseg.core.errors import UnreadableError
from symseg.core.steps import Steps, in_steps
from symseg.formats.abc.escapes import unescaped
from symseg.formats.abc.fields import (
    parse_clef,
    parse_integer,
    parse_key,
    parse_meter,
    parse_tempo,
    parse_unit,
    parse_voice_name,
)
from symseg.formats.abc.form import (
    bar_signs,
    meaning_of_token,
    part_name,
    part_order,
    with_implied_starts,
)
from symseg.formats.abc.lines import FieldLine, MusicLine, TuneLines
from symseg.formats.abc.tokens import split_run, telling_tokens
from symseg.formats.abc.voice import AbcVoice, VoiceSettings
from symseg.formats.directions import Meaning
from symseg.formats.reading import Reading, ReadingBuilder
from symseg.formats.signs import Sign
from symseg.piece import Track

_DRUM_CHANNEL = 10
_READ_FIELDS = frozenset("wTNMLQPKVI")
_BESIDE_MUSIC = frozenset(("silent", "bang", "subsection", "field", "line_break"))  # open no line
_VOICE_DIRECTIVE = re.compile(r"MIDI[\s=]+(?:channel|program|r?transpose)")


@in_steps
def read_abc(text: str) -> Steps[Reading]:
    """Read one tune."""
    reader, lines = TuneReader(has_words="w:" in text), TuneLines(text)
    yield
    reader.read_lines(lines)
    yield
    return reader.finish()


class TuneReader:
    def __init__(self, has_words: bool) -> None:
        self.reading = ReadingBuilder()
        self._has_words = has_words
        self._underlaid = 0  # notes that have gone to a voice's underlay
        self._in_body = False
        self._header = VoiceSettings()
        self._header_tempos: list[str] = []
        self._declarations: list[FieldLine] = []  # the header's V: fields, and their directives
        self._voices: dict[str, AbcVoice] = {}
        self._voice: AbcVoice | None = None  # until there is one, fields hold for all voices
        self._line_end_breaks = self._sign_breaks = True
        self._line_starts: dict[int, list[float]] = {}
        self._section_texts: dict[float, str] = {}
        self._signs: dict[AbcVoice, list[Sign]] = {}

    def read_lines(self, tune: TuneLines) -> None:
        for line in tune.lines:
            if isinstance(line, FieldLine):
                self.read_field(line.name, line.value)
            else:
                self.read_music(line)

    def finish(self) -> Reading:
        if not self._in_body:
            raise UnreadableError("no K: field, which must end the header")
        for voice in self._voices.values():
            voice.read_bar_line()
            self.reading.syllables += voice.underlay.syllables()
        has_lines = self._line_end_breaks or any(len(s) > 1 for s in self._line_starts.values())
        if has_lines and not self.reading.phrase_marks:
            self.reading.phrase_marks = self._line_starts
        self.reading.section_marks = self._section_texts or self.reading.section_marks
        # One voice's signs hold for all, since a slip in another would put its own out of step.
        signs = max(self._signs.values(), key=len, default=[])
        meter = self._header.meter
        self.reading.form.add(with_implied_starts(signs, meter.bar_length if meter else 0.0))
        return self.reading.finish()

    def read_field(self, name: str, value: str) -> None:
        if name not in _READ_FIELDS:
            return
        reading, voice = self.reading, self._voice
        settings, time = (voice.settings, voice.time) if voice else (self._header, 0.0)
        if name == "w" and voice:
            self._underlay_notes()
            voice.underlay.add_words(value)
        elif name == "T":
            if voice:  # a heading, such as "Trio"
                reading.form.words(time, value)
            reading.title = reading.title or unescaped(value)
        elif name == "N":
            reading.id = reading.id or value
        elif name == "M":
            settings.meter = reading.meter(time, parse_meter(value))
        elif name == "L":
            settings.unit = parse_unit(value)
        elif name == "Q" and not self._in_body:  # it may count units, which are not yet known
            self._header_tempos.append(value)
        elif name == "Q" and (tempo := parse_tempo(value, settings.unit)):
            reading.tempo(time, tempo)
        elif name == "P" and self._in_body:
            reading.section_marks[time] = unescaped(value)
            reading.form.words(time, value)
            if part := part_name(value):
                reading.form.part_starts[time] = part
        elif name == "P":
            reading.form.part_order = part_order(value)
        elif name == "K":
            self._read_key(value, settings)
        elif not self._in_body and self._declares_voice(name, value):
            self._declarations.append(FieldLine(name, value))
        elif name == "V":
            self._read_voice(value)
        elif name == "I":
            self._read_directive(value.replace("=", " ").split(), settings)
        if self._voice:
            self._voice.unsettle()

    def _declares_voice(self, name: str, value: str) -> bool:
        follows_voice = name == "I" and self._declarations
        return name == "V" or bool(follows_voice and _VOICE_DIRECTIVE.match(value))

    def _read_key(self, value: str, settings: VoiceSettings) -> None:
        key, settings.signature = parse_key(value, settings.signature)
        settings.key = key or settings.key
        settings.clef = parse_clef(value, settings.clef)
        if key and self._voice:
            self._voice.cancel_accidentals()
        if not self._in_body:
            self._in_body = True
            is_short = settings.meter and settings.meter.bar_length < 3
            settings.unit = settings.unit or (0.25 if is_short else 0.5)
            for tempo in self._header_tempos:
                self.read_field("Q", tempo)

    def _read_directive(self, words: list[str], settings: VoiceSettings) -> None:
        match words:
            case ["linebreak", *signs]:
                self._line_end_breaks = "<EOL>" in signs
                self._sign_breaks = "$" in signs or "!" in signs
            case ["propagate-accidentals", "not" | "octave" | "pitch" as reach]:
                settings.propagation = reach
            case ["MIDI", "nobarlines"]:
                settings.propagation = "not"
            case ["MIDI", command, text] if (number := parse_integer(text)) is not None:
                if command == "channel":
                    settings.on_drum_channel = number == _DRUM_CHANNEL
                elif command == "program" and 0 <= number < 128:
                    settings.program = number
                elif command == "transpose":
                    settings.midi_transpose = number
                elif command == "rtranspose":
                    settings.midi_transpose += number

    def _declare_voices(self) -> None:
        declarations, self._declarations = self._declarations, []
        for declaration in declarations:
            self.read_field(declaration.name, declaration.value)

    def _read_voice(self, value: str) -> None:
        self._declare_voices()
        self._underlay_notes()
        label, _, properties = value.replace("\t", " ").partition(" ")
        if label not in self._voices:
            self._voices[label] = self._new_voice()
        voice = self._voice = self._voices[label]
        voice.settings.clef = parse_clef(properties, voice.settings.clef)
        track = self.reading.tracks[voice.track]
        word = label if label.isalpha() and len(label) > 2 else ""  # such as V:Melody
        name = (properties and parse_voice_name(properties)) or track.name or word
        if name != track.name:
            self.reading.tracks[voice.track] = track._replace(name=name)

    def _new_voice(self) -> AbcVoice:
        if "" in self._voices and len(self._voices) == 1:  # the music so far was this voice's
            return self._voices.pop("")
        voice = AbcVoice(self.reading, self.reading.add_track(Track()), replace(self._header))
        self._header.on_drum_channel = False  # a channel is one voice's own
        return voice

    def _first_voice(self) -> AbcVoice:
        self._declare_voices()
        if not self._voices:
            self._read_voice("")
        self._voice = next(iter(self._voices.values()))
        return self._voice

    def _tokens(self, line: MusicLine) -> Iterator[re.Match[str]]:
        return telling_tokens(line.text)

    def read_music(self, line: MusicLine) -> None:
        for token in self._tokens(line):
            kind = token.lastgroup or ""
            if kind in _BESIDE_MUSIC:
                self._read_beside_music(kind, token[kind])
                continue
            voice = self._voice or self._first_voice()
            if voice.opens_line:
                self._line_starts.setdefault(voice.track, []).append(voice.time)
                voice.opens_line = False
            if kind == "note":
                voice.read_run(split_run(token), line.offsets, token.start(kind))
            elif kind == "bar":
                voice.read_bar_line()
                if token[kind] != "|":
                    self._add_signs(voice, token[kind])
            else:
                self._read_sign(voice, token, line)
        if not line.text.endswith("\\"):
            self._underlay_notes()
        # In tunes that once went by mail, "=" ends a broken line, and "=20" is a closing space.
        if self._voice and self._line_end_breaks and not line.text.endswith(("\\", "=")):
            self._voice.opens_line = True

    def _read_beside_music(self, kind: str, text: str) -> None:
        if kind == "field":
            self.read_field(text[1], text[3:-1].strip())
        elif kind == "line_break":
            (self._voice or self._first_voice()).opens_line |= self._sign_breaks
        elif kind == "silent" and (meaning := meaning_of_token(text)):
            self._add_direction(meaning)

    def _underlay_notes(self) -> None:
        if (
            self._has_words
            and self._voice
            and (notes := self.reading.strikes_since(self._underlaid))
        ):
            self._voice.underlay.add_notes(notes)
            self._underlaid = len(self.reading.notes)

    def _add_direction(self, meaning: Meaning) -> None:
        time, opens_bar = (self._voice.time, self._voice.opens_bar) if self._voice else (0.0, True)
        self.reading.form.direction(time, meaning, opens_bar)

    def _add_signs(self, voice: AbcVoice, text: str) -> None:
        self._signs.setdefault(voice, []).extend(bar_signs(voice.time, text))
        if text == "|]":
            self.reading.form.direction(voice.time, "final bar")

    def _read_sign(self, voice: AbcVoice, token: re.Match[str], line: MusicLine) -> None:
        kind, text = token.lastgroup, token[token.lastgroup or 0]
        if kind == "tie":
            voice.tie()
        elif kind == "ending":
            self._add_signs(voice, text)
        elif kind == "tuplet":
            voice.read_tuplet(text[1:])
        elif kind == "graces":
            voice.read_graces(text)
        elif kind == "phrase_end":
            voice.ends_phrase = True
        elif kind == "section":
            self._section_texts[voice.time] = unescaped(text[2:-1])
        elif kind == "overlay":
            voice.read_overlay(text)
        elif kind == "bars_rest":
            voice.read_bars_rest(int(text[1:] or 1), line.offsets[token.start(kind)])
        else:
            cause = "a length without a note" if text.isdigit() else f"stray {text!r}"
            raise UnreadableError(f"{cause} in {line.text.strip()[:80]!r}")
