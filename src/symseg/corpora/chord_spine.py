"""Make a lead sheet's chord symbols sound, by writing its **harte spine as **kern.

The syntax is that of Harte et al. (2005), with kern's `-` for a flat root.
"""

import re

from symseg.core.errors import UnreadableError
from symseg.core.text import lines_of
from symseg.formats.reading import PITCH_CLASSES

_CHORD = re.compile(r"([A-G])([#-]*):(\w*)(?:\((.*)\))?(?:/(.+))?")
_SHORTHANDS = {
    "": "", "1": "", "5": "5", "maj": "3 5", "min": "b3 5", "dim": "b3 b5", "aug": "3 #5",
    "sus2": "2 5", "sus4": "4 5", "maj6": "3 5 6", "min6": "b3 5 6", "7": "3 5 b7",
    "maj7": "3 5 7", "min7": "b3 5 b7", "minmaj7": "b3 5 7", "dim7": "b3 b5 bb7",
    "hdim7": "b3 b5 b7", "9": "3 5 b7 9", "maj9": "3 5 7 9", "min9": "b3 5 b7 9",
    "11": "3 5 b7 9 11", "min11": "b3 5 b7 9 11", "13": "3 5 b7 9 13", "maj13": "3 5 7 9 13",
    "min13": "b3 5 b7 9 13",
}  # fmt: skip
_MAJOR_SCALE = sorted(PITCH_CLASSES.values())
_NAMES = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]  # below middle C
_DURATION = re.compile(r"\d+(?:%\d+)?\.*")


def with_sounding_chords(text: str) -> str:
    """The first **harte spine takes its durations from the **harm spine to its left.

    A chord without a duration is struck again in each bar, as the others are written.
    """
    lines, column, held, opens_bar = [], None, ".", False
    for line in lines_of(text):
        tokens = line.split("\t")
        if line.startswith("**") and "**harte" in tokens:
            column = tokens.index("**harte")
            tokens[column] = "**kern"
        elif line.startswith("="):
            opens_bar = True
        elif column and line[:1] not in "!*" and len(tokens) > column:
            numeral, symbol = tokens[column - 1 : column + 1]
            if duration := _DURATION.match(numeral):
                # A pause on a rest is the silence around the recording, outside any bar.
                tokens[column] = "." if "r;" in numeral else _kern(symbol, duration[0])
            elif numeral != ".":
                tokens[column] = held = _kern(symbol, "")
            else:
                tokens[column] = held if opens_bar else "."
            opens_bar = False
        lines.append("\t".join(tokens))
    return "\n".join(lines)


def _kern(symbol: str, duration: str) -> str:
    """The bass note, and the chord's notes in the octave above it."""
    if symbol in ("N", "."):
        return f"{duration}r"
    if not (chord := _CHORD.fullmatch(symbol)) or chord[3] not in _SHORTHANDS:
        raise UnreadableError(f"unknown chord {symbol[:40]!r}")
    root = PITCH_CLASSES[chord[1]] + chord[2].count("#") - chord[2].count("-")
    degrees = ["1", *_SHORTHANDS[chord[3]].split(), *re.findall(r"[#b]*\d+", chord[4] or "")]
    notes = [_NAMES[step] for step in sorted({_step(root, degree) for degree in degrees})]
    bass = _NAMES[_step(root, chord[5] or "1")]
    return " ".join(duration + note for note in [bass[0] + bass, *notes])


def _step(root: int, degree: str) -> int:
    natural = _MAJOR_SCALE[(int(degree.lstrip("#b")) - 1) % 7]
    return (root + natural + degree.count("#") - degree.count("b")) % 12
