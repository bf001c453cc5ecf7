"""How MusicXML writes a score's form: in bar lines, in directions, and for playback in <sound>."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Mapping

from symseg.formats.directions import Meaning, meaning_of
from symseg.formats.form import WrittenForm
from symseg.formats.musicxml.mark_reader import is_own
from symseg.formats.signs import OPENING, Sign, SignKind, ending_numbers, repeat_end
from symseg.formats.written_bars import WrittenBar

SOUND_ATTRIBUTES: dict[SignKind, str] = {
    "da capo": "dacapo",
    "dal segno": "dalsegno",
    "to coda": "tocoda",
    "fine": "fine",
    "segno": "segno",
    "coda": "coda",
}
_DOUBLE_BARS = ("light-light", "light-heavy", "heavy-light", "heavy-heavy")
_NUMBER = re.compile(r"\s*(\d{1,9})")


def read_number(form: WrittenForm, measure: ET.Element, time: float) -> None:
    """Programs call a measure that isn't counted "X1", or give it the last one's number."""
    if number := _NUMBER.match(measure.get("number", "")):
        form.bar_numbers[time] = int(number[1])


def read_bar_line(form: WrittenForm, line: ET.Element, start: float, at: float, end: float) -> None:
    """`start` and `end` are its measure's. A sign that opens never stands at the measure's end."""
    time = {"left": start, "middle": at}.get(line.get("location", ""), end)
    opening = start if line.get("location") is None and at == start else time
    repeat, style = line.find("repeat"), (line.findtext("bar-style") or "").strip()
    if repeat is not None and repeat.get("direction") == "forward":
        form.sign(opening, "repeat start")
    elif repeat is not None:
        stated = _NUMBER.match(repeat.get("times", ""))
        form.add([repeat_end(time, int(stated[1]) if stated else None)])
    elif style in _DOUBLE_BARS:
        form.sign(time, "double bar")
        if style == "light-heavy":
            form.direction(time, "final bar")
    for ending in line.iterfind("ending[@type='start']"):
        numbers = ending_numbers(ending.get("number", "")) or ending_numbers(ending.text or "")
        form.add([Sign(opening, "ending", numbers)])
    for meaning in meanings(line):
        form.direction(time, meaning)


def meanings(element: ET.Element) -> Iterator[Meaning]:
    """What a direction says about the order. Its playback outranks what is printed."""
    played = [
        kind
        for sound in element.iter("sound")
        for kind, name in SOUND_ATTRIBUTES.items()
        if sound.get(name, "no") != "no"
    ]
    printed = (own for tag in ("words", "rehearsal") for own in element.iter(tag))
    words = [own.text or "" for own in printed if not is_own(own)]  # a section's name is no jump
    if played:
        yield from played
    elif words and (meaning := meaning_of(" ".join(words))):
        yield meaning
    else:
        symbols: tuple[Meaning, ...] = ("segno", "coda")
        yield from (tag for tag in symbols if next(element.iter(tag), None) is not None)


def opening_signs(bar: WrittenBar, words: Mapping[SignKind, str]) -> Iterator[str]:
    """The elements that a measure begins with."""
    opens, ending = "repeat start" in bar.signs, bar.signs.get("ending")
    if opens or ending:
        style = "<bar-style>heavy-light</bar-style>" * opens
        bracket = _bracket(ending.numbers, "start") if ending else ""
        repeat = '<repeat direction="forward"/>' * opens
        yield f'<barline location="left">{style}{bracket}{repeat}</barline>'
    yield from (_direction(k, f"<{k}/>") for k in bar.signs if k in words and k in OPENING)


def closing_signs(bar: WrittenBar, words: Mapping[SignKind, str], is_last: bool) -> Iterator[str]:
    for kind in bar.signs:
        if kind in words and kind not in OPENING:
            yield _direction(kind, f'<words justify="right">{words[kind]}</words>')
    end, parts = bar.signs.get("repeat end"), []
    if end and end.times > 2 and words:  # the sign itself looks like any other
        yield _over_staff(f'<words justify="right">Play {end.times} times</words>')
    if end or "double bar" in bar.signs:
        parts.append(f"<bar-style>light-{'heavy' if end or is_last else 'light'}</bar-style>")
    if bar.closes_ending:
        parts.append(_bracket(bar.closes_ending, "stop" if end else "discontinue"))
    if end:
        times = f' times="{end.times}"' * (end.times > 2)
        parts.append(f'<repeat direction="backward"{times}/>')
    if parts:
        yield f'<barline location="right">{"".join(parts)}</barline>'


def _bracket(numbers: tuple[int, ...], kind: str) -> str:
    return f'<ending number="{", ".join(map(str, numbers))}" type="{kind}"/>'


def _direction(kind: SignKind, printed: str) -> str:
    target = "segno" if "segno" in kind else "coda" if "coda" in kind else "yes"
    sound = f'<sound {SOUND_ATTRIBUTES[kind]}="{target}"/>'
    return _over_staff(printed, sound)


def _over_staff(printed: str, sound: str = "") -> str:
    content = f"<direction-type>{printed}</direction-type>{sound}"
    return f'<direction placement="above">{content}</direction>'
