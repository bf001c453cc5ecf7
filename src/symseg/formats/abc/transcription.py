"""An ABC tune as MEI, for engraving. Verovio's own reader of ABC knows no voices or key changes."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from symseg.core.markup import escaped
from symseg.formats.abc.escapes import unescaped
from symseg.formats.abc.lines import MusicLine, TuneLines
from symseg.formats.abc.mei import to_mei
from symseg.formats.abc.reader import TuneReader
from symseg.formats.abc.signatures import clef, clef_name, key_signature, meter_signature
from symseg.formats.abc.staff import PrintedVoice
from symseg.formats.abc.tokens import all_tokens
from symseg.formats.abc.voice import AbcVoice
from symseg.formats.lyrics import words_go_on
from symseg.formats.reading import Reading

_LOW, _HIGH = 57, 69  # median pitches: below the first, a voice without a clef is a bass


def abc_to_mei(text: str, reading: Reading) -> str:
    """`reading` is that of the same text."""
    transcriber = _Transcriber(reading)
    transcriber.read_lines(TuneLines(text))
    return transcriber.mei()


class _Transcriber(TuneReader):
    """Reads the tune again, and looks at each token before and after it has its effect."""

    def __init__(self, known: Reading) -> None:
        super().__init__(has_words=False)
        self._piece = piece = known.piece
        self._printed: dict[AbcVoice, PrintedVoice] = {}
        self._clefs: dict[AbcVoice | None, str] = {}
        self._meter_field = self._part = ""
        self._verses = _verses(known)
        counted = np.arange(len(piece.bar_starts)) + (not piece.pickup)
        numbers = piece.bar_numbers if len(piece.bar_numbers) else counted
        self._numbers = dict(zip(piece.bar_starts.round(6).tolist(), numbers.tolist(), strict=True))
        self._heights = {
            track: np.median(piece.pitch[piece.track == track])
            for track in set(piece.track.tolist())
        }

    def mei(self) -> str:
        staves = [
            (self._piece.tracks[voice.track].name, own.bars[: -1 if own.is_fresh else None])
            for voice, own in self._printed.items()
        ]
        return to_mei(staves)

    def read_field(self, name: str, value: str) -> None:
        super().read_field(name, value)
        if name in "KV" and (named := clef_name(value.partition(" ")[2] if name == "V" else value)):
            if name == "K" or self._in_body:  # the header's voices are read again in the body
                self._clefs[self._voice] = named
        elif name == "M":
            self._meter_field = value
        elif self._in_body and (name == "P" or (name == "T" and self._voice)):
            self._part = unescaped(value)

    def _tokens(self, line: MusicLine) -> Iterator[re.Match[str]]:
        is_new_line = True
        for token in all_tokens(line.text):
            kind = token.lastgroup or ""
            if kind in ("field", "line_break", "bang"):
                yield token
                continue
            voice = self._voice or self._first_voice()
            if voice not in self._printed:
                self._printed[voice] = PrintedVoice(voice, len(self._printed) + 1)
            printed, text, start = self._printed[voice], token[kind], voice.time
            if is_new_line or token[0][0].isspace():
                printed.break_beam()
            is_new_line, tuplet = False, printed.open_tuplet()
            ratio = math.prod(each.ratio for each in voice.tuplets)
            yield token
            place = line.offsets[token.start(kind)]
            if kind == "note":
                low, verses = (
                    self._prepare(voice, start),
                    self._verses.pop((voice.track, start), ""),
                )
                printed.note(token, place, (voice.time - start) / ratio, tuplet, verses, low)
            elif kind == "graces":
                printed.graces(text, self._prepare(voice, start))
            elif kind == "bars_rest":
                self._prepare(voice, start)
                printed.bars_rest(place, int(text[1:] or 1))
            elif kind in ("bar", "ending"):
                printed.bar_line(text)
            elif kind == "tie":
                printed.tie()
            elif kind == "overlay" and text == "&":
                printed.overlay()
            elif kind in ("silent", "section"):
                printed.decorate(text)

    def _prepare(self, voice: AbcVoice, time: float) -> int:
        """Print what stands before a note. Returns the octaves by which its name is too high."""
        printed, settings = self._printed[voice], voice.settings
        number = self._numbers.get(round(time, 6))
        if number is not None and len(printed.bars[-1].layers) == 1:
            printed.bar_line("|")  # where the reader restored one
            printed.bars[-1].number = number
        height = self._heights.get(voice.track, _HIGH)
        name = self._clefs.get(voice) or self._clefs.get(None)
        name = name or ("bass" if height < _LOW and not settings.clef.sign_shift else "treble")
        printed.sign(
            (
                clef(name, settings.clef.sign_shift),
                key_signature(settings.signature),
                meter_signature(settings.meter, self._meter_field),
            )
        )
        if self._part:
            printed.part(self._part)
            self._part = ""
        return 2 * int(name == "bass" and height > _HIGH)  # old books write it two octaves up


def _verses(reading: Reading) -> dict[tuple[int | None, float], str]:
    """The syllables under each track's note at each time."""
    verses: dict[tuple[int | None, float], str] = defaultdict(str)
    lyrics = reading.lyrics()
    for syllable, goes_on in zip(lyrics, words_go_on(lyrics), strict=True):
        joint = f' con="d" wordpos="{"i" if syllable.starts_word else "m"}"'
        text = f"<syl{joint * goes_on}>{escaped(syllable.text)}</syl>"
        verses[syllable.track, syllable.quarter] += f'<verse n="{syllable.verse}">{text}</verse>'
    return verses
