"""Write a piece that didn't come from kern as kern."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from symseg.core.limits import MAX_VERSES, check_limit
from symseg.formats.kern.form import bar_style, labels_for, signs_and_list, text_comment
from symseg.formats.kern.marker import one_line
from symseg.formats.lyrics import Syllable
from symseg.formats.notation import Event, Spelling, exact, key_sharps, notate, rests_of, spell
from symseg.formats.signs import OPENING, Passage, Sign
from symseg.formats.underlay import Sung
from symseg.formats.written_bars import printed_words, written_bars
from symseg.piece import Meter, Piece

_Item = TypeVar("_Item")
_HIDDEN = "yy"
_RESERVED = re.compile(r"&|^[*!=]")  # in a syllable


def to_kern(
    piece: Piece,
    signs: Sequence[Sign] = (),
    order: Sequence[Passage] | None = None,
    lyrics: Sequence[Syllable] = (),
) -> str:
    signs, listed = signs_and_list(piece, signs, order)
    piece, bars = written_bars(piece, signs)
    score = notate(piece, lyrics)
    words, labels = printed_words(signs), labels_for(bars, listed)
    staves = score.staves[::-1]

    verses = [sorted({s.verse for own in staff.lyrics.values() for s in own}) for staff in staves]
    check_limit(max(map(len, verses)), MAX_VERSES, "verses")

    def beside(for_staves: Iterable[_Item], for_verse: _Item) -> list[_Item]:
        """Each verse has a spine on the right of its staff's."""
        pairs = zip(for_staves, verses, strict=True)
        return [item for own, sung in pairs for item in (own, *[for_verse] * len(sung))]

    unsplit = beside([1] * len(staves), 1)
    spines = unsplit.copy()  # into which each is split

    def across(token: str) -> str:
        return "\t".join([token] * sum(spines))

    lines = [f"!!!OTL: {one_line(piece.title)}"] if piece.title else []
    lines.append("\t".join(beside(["**kern"] * len(staves), "**text")))
    if len(staves) > 1:
        names = (f'*I"{one_line(staff.name)}' if staff.name else "*" for staff in staves)
        lines.append("\t".join(beside(names, "*")))
    lines.append("\t".join(beside(("*clefF4" if s.is_low else "*clefG2" for s in staves), "*")))
    lines += map(across, _key_tokens(piece))
    changes = [
        *((score.tick(meter.quarter), _meter_token(meter)) for meter in piece.meters),
        *((score.tick(quarter), f"*MM{speed:.6g}") for quarter, speed in piece.tempos),
    ]
    changes.sort(reverse=True)
    for bar, written in enumerate(bars):
        number = written.number if written.is_counted else ""
        if bar:
            lines.append(across(f"={number}{bar_style(bars[bar - 1].signs, written.signs)}"))
        elif number not in ("", 1):
            lines.append(across(f"={number}-"))
        lines += map(across, labels.get(bar, ()))
        texts = [(kind in OPENING, words[kind]) for kind in written.signs if kind in words]
        lines += (text_comment(text, opens) for opens, text in texts if opens)
        if (wanted := beside((len(staff.bars[bar]) for staff in staves), 1)) != spines:
            lines += _respined(spines, wanted)
        rows: dict[int, list[str]] = defaultdict(lambda: ["."] * sum(spines))
        column = 0
        for staff, numbers in zip(staves, verses, strict=True):
            first_verse = column + len(staff.bars[bar])
            for voice, events in enumerate(staff.bars[bar]):
                for event in events:
                    row, hidden = rows[event.time], _HIDDEN if voice and not event.pitches else ""
                    row[column + voice] = _token(event) + hidden
                    for sung in staff.lyrics.get(event.time, ()):
                        row[first_verse + numbers.index(sung.verse)] = _syllable(sung)
            column = first_verse + len(numbers)
        for time, row in sorted(rows.items()):
            while changes and changes[-1][0] <= time:
                lines.append(across(changes.pop()[1]))
            lines.append("\t".join(row))
        lines += (text_comment(text, opens) for opens, text in texts if not opens)
    lines += _respined(spines, unsplit)
    final = "==:|!" if "repeat end" in bars[-1].signs else "=="
    return "\n".join([*lines, across(final), across("*-"), ""])


def _respined(spines: list[int], wanted: list[int]) -> Iterator[str]:
    """The lines that split or join each staff's spines, whose counts are updated on the way."""
    for staff, count in enumerate(wanted):
        while spines[staff] != count:
            own = ["*^"] if spines[staff] < count else ["*v"] * (spines[staff] - count + 1)
            before, after = sum(spines[: staff + 1]) - len(own), sum(spines[staff + 1 :])
            yield "\t".join(["*"] * before + own + ["*"] * after)
            spines[staff] = min(spines[staff] + 1, count)


def rest_token(quarters: float, is_visible: bool = True) -> str:
    """One rest of any length, which is hidden if no single sign has that length."""
    length = exact(quarters)
    rests = rests_of(length.numerator, length.denominator)
    if is_visible and len(rests) == 1:
        return _token(rests[0])
    return f"{4 / length}r{_HIDDEN}".replace("/", "%")


def _meter_token(meter: Meter) -> str:
    return "*MX" if meter.is_free else f"*M{meter.numerator}/{meter.denominator}"


def _key_tokens(piece: Piece) -> list[str]:
    if not piece.key:
        return []
    sharps = key_sharps(piece.key)
    signature = "f#c#g#d#a#e#b#"[: 2 * sharps] if sharps > 0 else "b-e-a-d-g-c-f-"[: -2 * sharps]
    tonic = spell(piece.key.tonic, piece.key)._replace(octave=4 if piece.key.minor else 3)
    return [f"*k[{signature}]", f"*{_pitch(tonic)}:"]


@lru_cache(maxsize=256)
def _pitch(name: Spelling) -> str:
    letters = name.letter.lower() * (name.octave - 3) or name.letter * (4 - name.octave)
    return letters + "#" * name.alteration + "-" * -name.alteration


@lru_cache(maxsize=256)
def _reciprocal(value: float, tuplet: tuple[int, int]) -> str:
    fraction = str(4 / Fraction(value) * Fraction(*tuplet))
    return "0" if fraction == "1/2" else fraction.replace("/", "%")


def _token(event: Event) -> str:
    duration = _reciprocal(event.value, event.tuplet) + "." * event.dots
    opening = "[" if event.tied_on and not event.tied_from else ""
    closing = ("_" if event.tied_on else "]") if event.tied_from else ""
    notes = [opening + duration + _pitch(name) + closing for name in event.pitches]
    return " ".join(notes) or duration + "r"


def _syllable(sung: Sung) -> str:
    text = _RESERVED.sub(lambda sign: f"&#{ord(sign[0])};", one_line(sung.text))
    return "-" * (not sung.starts_word) + text + "-" * sung.goes_on
