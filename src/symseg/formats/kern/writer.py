"""Write a piece that didn't come from kern as kern."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from symseg.formats.notation import Event, Spelling, key_sharps, notate, spell
from symseg.piece import Ints, Piece


def to_kern(piece: Piece, top_line: Ints | None = None) -> str:
    score = notate(piece, top_line)
    staves = score.staves[::-1]

    def across(token: str) -> str:
        return "\t".join([token] * len(staves))

    lines = [f"!!!OTL: {_one_line(piece.title)}"] if piece.title else []
    lines.append(across("**kern"))
    if len(staves) > 1:
        lines.append("\t".join(f'*I"{_one_line(s.name)}' if s.name else "*" for s in staves))
    lines.append("\t".join("*clefF4" if staff.is_low else "*clefG2" for staff in staves))
    lines += map(across, _key_tokens(piece))
    changes = [
        *((score.tick(m.quarter), f"*M{m.numerator}/{m.denominator}") for m in piece.meters),
        *((score.tick(quarter), f"*MM{speed:.6g}") for quarter, speed in piece.tempos),
    ]
    changes.sort(reverse=True)
    for bar in range(len(staves[0].bars)):
        if bar:
            lines.append(across(f"={bar + (not piece.pickup)}"))
        rows: dict[int, list[str]] = defaultdict(lambda: ["."] * len(staves))
        for column, staff in enumerate(staves):
            for event in staff.bars[bar]:
                rows[event.time][column] = _token(event)
        for time, row in sorted(rows.items()):
            while changes and changes[-1][0] <= time:
                lines.append(across(changes.pop()[1]))
            lines.append("\t".join(row))
    return "\n".join([*lines, across("=="), across("*-"), ""])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _key_tokens(piece: Piece) -> list[str]:
    if not piece.key:
        return []
    sharps = key_sharps(piece.key)
    signature = "f#c#g#d#a#e#b#"[: 2 * sharps] if sharps > 0 else "b-e-a-d-g-c-f-"[: -2 * sharps]
    tonic = spell(piece.key.tonic, piece.key)._replace(octave=4 if piece.key.minor else 3)
    return [f"*k[{signature}]", f"*{_pitch(tonic)}:"]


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
