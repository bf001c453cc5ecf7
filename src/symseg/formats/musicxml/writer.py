"""Write a piece that didn't come from MusicXML as MusicXML.

It is put together as text, which is ten times as fast as serializing a tree.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from symseg.core.markup import escaped
from symseg.formats.lyrics import Syllable
from symseg.formats.musicxml.form import closing_signs, opening_signs
from symseg.formats.notation import (
    Event,
    NotatedScore,
    Spelling,
    Staff,
    accidentals,
    key_sharps,
    notate,
    rests_of,
)
from symseg.formats.signs import Sign, SignKind
from symseg.formats.underlay import Sung
from symseg.formats.written_bars import WrittenBar, printed_words, written_bars
from symseg.piece import Piece

XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_PROLOG = (
    f"{XML_DECLARATION}<!DOCTYPE score-partwise PUBLIC "
    '"-//Recordare//DTD MusicXML 4.0 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd">'
)
_ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
# By whether a syllable starts its word, and whether that goes on.
_SYLLABIC = {
    (True, False): "single",
    (True, True): "begin",
    (False, True): "middle",
    (False, False): "end",
}
_TYPES = {8: "breve", 4: "whole", 2: "half", 1: "quarter", 0.5: "eighth", 0.125: "32nd"}


def to_musicxml(piece: Piece, signs: Sequence[Sign] = (), lyrics: Sequence[Syllable] = ()) -> str:
    piece, bars = written_bars(piece, signs)
    words = printed_words(signs)
    score = notate(piece, lyrics)
    lines = [_PROLOG, '<score-partwise version="4.0">']
    if piece.title:
        lines.append(_element("movement-title", escaped(piece.title)))
    lines.append("<part-list>")
    for number, staff in enumerate(score.staves, 1):
        name = _element("part-name", escaped(staff.name))
        lines.append(f'<score-part id="P{number}">{name}</score-part>')
    lines.append("</part-list>")
    for number, staff in enumerate(score.staves, 1):
        measures = _measures(piece, score, staff, bars, words if number == 1 else {})
        lines += [f'<part id="P{number}">', *measures, "</part>"]
    return "\n".join([*lines, "</score-partwise>"])


def _element(tag: str, content: object) -> str:
    return f"<{tag}>{content}</{tag}>"


def _measures(
    piece: Piece,
    score: NotatedScore,
    staff: Staff,
    bars: list[WrittenBar],
    words: Mapping[SignKind, str],
) -> Iterator[str]:
    lengths = {event.length for bar in staff.bars for voice in bar for event in voice}
    unit = math.gcd(score.resolution, *lengths)
    meters = list(piece.meters[::-1])
    tempos = list(piece.tempos[::-1]) if staff is score.staves[0] else []
    unsung = dict(staff.lyrics)  # the first voice that strikes a note at the time takes them
    for index, (events, *other_voices) in enumerate(staff.bars):
        bar = bars[index]
        implicit = "" if bar.is_counted else ' implicit="yes"'
        yield f'<measure number="{bar.number}"{implicit}>'
        if bar.signs:
            yield from opening_signs(bar, words)
        time = "" if index else "<senza-misura/>"
        while meters and events and score.tick(meters[-1].quarter) <= events[0].time:
            meter = meters.pop()
            time = _element("beats", meter.numerator) + _element("beat-type", meter.denominator)
            time = "<senza-misura/>" if meter.is_free else time
        if not index:
            yield _opening(piece, staff, score.resolution // unit, time)
        elif time:
            yield _element("attributes", _element("time", time))
        signs = accidentals(staff.bars[index], key_sharps(piece.key))
        for event in events:
            while tempos and score.tick(tempos[-1].quarter) <= event.time:
                yield f'<sound tempo="{tempos.pop().quarters_per_minute:.6g}"/>'
            yield from _notes(event, event.length // unit, 1, signs, unsung)
        for voice, others in enumerate(other_voices, 2):
            length = sum(event.length for event in others) // unit
            yield _element("backup", _element("duration", length))
            for event in others:
                yield from _notes(event, event.length // unit, voice, signs, unsung)
        if bar.signs or bar.closes_ending:
            yield from closing_signs(bar, words, is_last=bar is bars[-1])
        yield "</measure>"


def _opening(piece: Piece, staff: Staff, divisions: int, time: str) -> str:
    parts = [_element("divisions", divisions)]
    if piece.key:
        mode = _element("mode", "minor" if piece.key.minor else "major")
        parts.append(_element("key", _element("fifths", key_sharps(piece.key)) + mode))
    clef = "<sign>F</sign><line>4</line>" if staff.is_low else "<sign>G</sign><line>2</line>"
    return _element("attributes", "".join([*parts, _element("time", time), _element("clef", clef)]))


def rests(duration: int, divisions: int) -> Iterator[str]:
    """The <note> elements that fill a time with silence."""
    for event in rests_of(duration, divisions):
        yield from _notes(event, event.length, 0, set(), {})


@lru_cache(maxsize=1024)
def _rhythm(
    duration: int,
    voice: int,
    value: float,
    dots: int,
    tuplet: tuple[int, int],
    ties: tuple[str, ...],
) -> tuple[str, str]:
    """What comes before a note's accidental, and what comes after. Voice 0 is left unnamed."""
    before = _element("duration", duration) + "".join(f'<tie type="{kind}"/>' for kind in ties)
    before += _element("voice", voice) if voice else ""
    before += _element("type", _TYPES.get(value) or f"{4 / value:.0f}th")
    after = ""
    if tuplet != (1, 1):
        actual, normal = tuplet
        counts = _element("actual-notes", actual) + _element("normal-notes", normal)
        after += _element("time-modification", counts)
    if ties:
        after += _element("notations", "".join(f'<tied type="{kind}"/>' for kind in ties))
    return before + "<dot/>" * dots, after


def _notes(
    event: Event,
    duration: int,
    voice: int,
    signs: set[tuple[int, Spelling]],
    unsung: dict[int, list[Sung]],
) -> Iterator[str]:
    ties = ("stop",) * event.tied_from + ("start",) * event.tied_on
    before, after = _rhythm(duration, voice, event.value, event.dots, event.tuplet, ties)
    is_sung = unsung and event.pitches and not event.tied_from
    words = "".join(map(_lyric, unsung.pop(event.time, ()))) if is_sung else ""
    for index, name in enumerate(event.pitches):
        step, alter, octave = name
        pitch = f"<step>{step}</step><alter>{alter}</alter><octave>{octave}</octave>"
        sign = _element("accidental", _ACCIDENTALS[alter]) if (event.time, name) in signs else ""
        content = f"<pitch>{pitch}</pitch>{before}{sign}{after}"
        yield f"<note><chord/>{content}</note>" if index else f"<note>{content}{words}</note>"
    if not event.pitches:
        hidden = ' print-object="no"' * (voice > 1)
        yield f"<note{hidden}><rest/>{before}{after}</note>"


def _lyric(sung: Sung) -> str:
    place = _SYLLABIC[sung.starts_word, sung.goes_on]
    content = _element("syllabic", place) + _element("text", escaped(sung.text))
    return f'<lyric number="{sung.verse}">{content}</lyric>'
