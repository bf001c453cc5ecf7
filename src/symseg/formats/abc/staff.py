"""One voice of an ABC tune as it is printed: its spelling, beams, slurs, signs and words."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from symseg.core.markup import escaped
from symseg.formats.abc.escapes import unescaped
from symseg.formats.abc.fields import parse_length, parse_sign
from symseg.formats.abc.form import bar_signs
from symseg.formats.abc.mei import MeiBar, Stroke
from symseg.formats.abc.signatures import ACCIDENTALS
from symseg.formats.abc.tokens import note_parts, notes_within
from symseg.formats.abc.voice import AbcVoice
from symseg.formats.notation import Event, exact, rests_of

_BAR_LINES = {"||": "dbl", "|]": "end", "[|": "dbl", "[|]": "invis"}
_DIRECTION = '<dir place="above" {at}>{text}</dir>'
_DECORATIONS = {
    **dict.fromkeys(("T", "trill"), "<trill {at}/>"),
    **dict.fromkeys(("H", "fermata"), "<fermata {at}/>"),
    **dict.fromkeys(("~", "roll", "turn"), '<turn form="upper" {at}/>'),
    **dict.fromkeys(("M", "mordent", "lowermordent"), '<mordent form="lower" {at}/>'),
    **dict.fromkeys(("P", "pralltriller", "uppermordent"), '<mordent form="upper" {at}/>'),
    **dict.fromkeys(("S", "segno"), '<repeatMark func="segno" {at}/>'),
    **dict.fromkeys(("O", "coda"), '<repeatMark func="coda" {at}/>'),
    **dict.fromkeys(("ppp", "pp", "p", "mp", "mf", "f", "ff", "sfz"), "<dynam {at}>{text}</dynam>"),
}
_JUMP = re.compile(r"(?i)fine|D\.[CS]\..*|dacapo|dacoda")
_ARTICULATIONS = {".": "stacc", "u": "upbow", "v": "dnbow", "L": "acc", ">": "acc"}
_ARTICULATIONS |= {"accent": "acc", "tenuto": "ten", "upbow": "upbow", "downbow": "dnbow"}


class PrintedVoice:
    """A note's id is `n` and its place."""

    def __init__(self, voice: AbcVoice, number: int) -> None:
        self.bars = [MeiBar()]
        self.is_fresh = True  # the last bar has no notes yet
        self._voice, self._number = voice, number
        self._signatures: tuple[str, ...] = ("", "", "")
        self._beam = 0
        self._tuplet: tuple[object, str] = (None, "")
        self._waiting: list[tuple[str, str]] = []  # templates and texts for the next note
        self._articulations = ""
        self._slurs: list[str | None] = []  # the first note of each open one, once it has come
        self._last = ""
        self._heads: dict[str, str] = {}  # the ids in the last chord, by name
        self._tied: dict[str, str] = {}

    def sign(self, signatures: tuple[str, ...]) -> None:
        changed = "".join(
            new for new, old in zip(signatures, self._signatures, strict=True) if new != old
        )
        self._signatures = signatures
        if self.is_fresh:
            self.bars[-1].signatures += changed
        elif changed:
            self.bars[-1].layers[-1].append(Stroke(changed))

    def break_beam(self) -> None:
        self._beam += 1

    def open_tuplet(self) -> str:
        """The tag of the innermost tuplet that the next note is in."""
        if not self._voice.tuplets:
            return ""
        tuplet = self._voice.tuplets[-1]
        if tuplet is not self._tuplet[0]:
            ratio = exact(math.prod(each.ratio for each in self._voice.tuplets))
            counts = f'num="{ratio.denominator}" numbase="{ratio.numerator}"'
            self._tuplet = tuplet, f'<tuplet xml:id="t{self._number}-{self._last}" {counts}>'
        return self._tuplet[1]

    def note(
        self, token: re.Match[str], place: int, length: float, tuplet: str, verses: str, low: int
    ) -> None:
        """`length` is the printed one, and `low` the octaves by which the clef lowers a name."""
        _, written, _, _ = note_parts(token["note"])
        members = [member for member in written if member[1] not in "zx"]
        for count, value in enumerate(_values(length)):
            own = f"n{place}" + f"-{count}" * bool(count)
            if members:
                ids = {name: own + f"c{i}" * bool(i) for i, (_, name, _, _) in enumerate(members)}
                self._tie_to(self._heads if count else self._tied, ids)
                heads = [
                    f'xml:id="{ids[name]}" {self._pitch("" if count else sign, name, low)}'
                    for sign, name, _, _ in members
                ]
                markup = _chord(heads, _duration(value), self._articulations + verses)
                self._heads, verses, self._articulations = ids, "", ""
            else:
                kind = "space" if written[0][1] == "x" else "rest"
                markup, self._heads = f'<{kind} xml:id="{own}" {_duration(value)}/>', {}
            beam = self._beam if members and value.value < 1 else None
            self._add(Stroke(markup, beam, tuplet), own)
        self._tied = {name: self._heads[name] for _, name, _, tie in members if tie}

    def bars_rest(self, place: int, count: int) -> None:
        kind = f'multiRest num="{count}"' if count > 1 else "mRest"
        self._add(Stroke(f'<{kind} xml:id="n{place}"/>'), f"n{place}")

    def graces(self, text: str, low: int) -> None:
        notes = [note for note in notes_within(text) if note[1] not in "zx"]
        unit = 0.25 if notes[1:] else 0.5
        markup = "".join(
            f'<note grace="{"unacc" if text[1] == "/" else "acc"}" {self._pitch(sign, name, low)} '
            f"{_duration(_values(unit * parse_length(length))[0])}/>"
            for sign, name, length, _ in notes
        )
        stroke = Stroke(f"<beam>{markup}</beam>" if notes[1:] else markup)
        layer = self.bars[-1].layers[-1]
        if layer and layer[-1].beam == self._beam:  # they don't break a beam
            stroke = stroke._replace(beam=self._beam)
        layer.append(stroke._replace(tuplet=self.open_tuplet()))

    def tie(self) -> None:
        self._tied = self._heads

    def part(self, name: str) -> None:
        self._waiting.append(('<reh {at}><rend rend="box">{text}</rend></reh>', name))

    def decorate(self, text: str) -> None:
        word = text.strip("!+")
        if text[0] in '"“':
            self._annotate(unescaped(text[1:-1]).strip())
        elif text[0] == "(":
            self._slurs.append(None)
        elif text == ")":
            if self._slurs and (first := self._slurs.pop()) not in (None, self._last):
                self.bars[-1].attached.append(f'<slur startid="#{first}" endid="#{self._last}"/>')
        elif word in _ARTICULATIONS and text != ">":
            self._articulations += f'<artic artic="{_ARTICULATIONS[word]}"/>'
        elif word in _DECORATIONS or _JUMP.fullmatch(word):
            self._waiting.append((_DECORATIONS.get(word, _DIRECTION), word))

    def _annotate(self, text: str) -> None:
        if text[:1] in "^_<>@":
            self._waiting.append((_DIRECTION, text[1:]))
        else:
            name = re.sub(r"(?<=[A-G])b", "♭", text).replace("#", "♯")
            self._waiting.append(('<harm place="above" {at}>{text}</harm>', name))

    def overlay(self) -> None:
        self.bars[-1].layers.append([])

    def bar_line(self, text: str) -> None:
        signs = {sign.kind: sign for sign in bar_signs(0.0, text)}
        if not self.is_fresh and not re.match(r"\[\d", text):
            self._attach(self._last)
            self.bars.append(
                MeiBar(ending=self.bars[-1].ending * (self.bars[-1].ending[:2] == "1."))
            )
            self.is_fresh = True
        bar, before = self.bars[-1], self.bars[-2] if self.bars[1:] else MeiBar()
        if "repeat end" in signs:
            before.right = "rptend"
        elif text in _BAR_LINES:
            before.right = before.right or _BAR_LINES[text]
        if signs:
            bar.ending = ""
        if "repeat start" in signs:
            bar.left = "rptstart"
        if "ending" in signs:
            bar.ending = " ".join(f"{number}." for number in signs["ending"].numbers)
        self.break_beam()

    def _add(self, stroke: Stroke, own: str) -> None:
        self.bars[-1].layers[-1].append(stroke)
        self._attach(own)
        self._slurs = [first or own for first in self._slurs]
        self._last, self.is_fresh = own, False

    def _attach(self, note: str) -> None:
        at = f'staff="{self._number}" startid="#{note}"'
        self.bars[-1].attached += (
            template.format(at=at, text=escaped(text)) for template, text in self._waiting if text
        )
        self._waiting.clear()

    def _tie_to(self, earlier: Mapping[str, str], ids: Mapping[str, str]) -> None:
        bar = self.bars[-2] if self.is_fresh and self.bars[1:] else self.bars[-1]
        bar.attached += (
            f'<tie startid="#{earlier[name]}" endid="#{ids[name]}"/>'
            for name in ids
            if name in earlier
        )

    def _pitch(self, sign: str | None, name: str, low: int) -> str:
        clef = self._voice.settings.clef
        octave = 4 + name[0].islower() + name.count("'") - name.count(",")
        octave += clef.octave + clef.sign_shift // 12 - low
        accidental = f' accid="{ACCIDENTALS.get(parse_sign(sign), "n")}"' if sign else ""
        return f'pname="{name[0].lower()}" oct="{min(max(octave, 0), 9)}"{accidental}'


@lru_cache(maxsize=256)
def _values(length: float) -> list[Event]:
    fraction = max(exact(length), Fraction(1, 64))
    return rests_of(fraction.numerator, fraction.denominator)


def _duration(value: Event) -> str:
    name = "breve" if (quarters := float(value.value)) > 4 else f"{4 / quarters:.0f}"
    return f'dur="{name}"' + ' dots="1"' * value.dots


def _chord(heads: list[str], duration: str, inside: str) -> str:
    if len(heads) == 1:
        return f"<note {heads[0]} {duration}>{inside}</note>"
    return f"<chord {duration}>{''.join(f'<note {head}/>' for head in heads)}{inside}</chord>"
