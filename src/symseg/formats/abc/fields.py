"""The values in ABC: note lengths, and the K:, V:, L: and Q: fields."""

import re
from fractions import Fraction
from functools import lru_cache

from symseg.core.errors import UnreadableError
from symseg.formats.reading import PITCH_CLASSES
from symseg.piece import Key

ALTERATIONS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
_FIFTHS = "FCGDAEB"
# How many sharps a mode adds to the signature of the major key on the same tonic.
_MODES = {"lyd": 1, "": 0, "maj": 0, "ion": 0, "mix": -1, "exp": 0}
_MINOR_MODES = {"dor": -2, "m": -3, "min": -3, "aeo": -3, "phr": -4, "loc": -5}
_KEY = re.compile(r"([A-G])([#b]?)\s*([A-Za-z]*)((?:\s*(?:\^\^?|__?|=)[A-Ga-g])*)")
_CLEF = r"\b(?:clef=)?(?:treble|alto|tenor|bass|baritone|perc)\d?([+-]8)?|([+-]8)va\b"
_PROPERTY = re.compile(rf'{_CLEF}|\b(?:[a-z]{{4,}}|m|t)=(?:"[^"]*"|\S+)')
_FRACTION = re.compile(r"([1-9]\d{0,5})(?:/([1-9]\d{0,5}))?")
_TEMPO = re.compile(r"([1-9]\d{0,5}/[1-9]\d{0,5})\s*=\s*([1-9]\d{0,5})")


def parse_key(text: str, current: dict[str, int]) -> tuple[Key | None, dict[str, int]]:
    """The key, and the signature as the alteration of each capital letter."""
    name = _PROPERTY.sub("", text).strip()
    if name.lower() in ("", "none"):
        return None, current if text and not name else {}  # a clef alone keeps the signature
    match = _KEY.fullmatch("Amix" if name in ("HP", "Hp") else name)  # the Highland pipes' scale
    mode = match[3][:3].lower() if match else ""
    if not match or mode not in _MODES | _MINOR_MODES:
        raise UnreadableError(f"unknown key {text[:40]!r}")
    alteration = {"#": 1, "": 0, "b": -1}[match[2]]
    sharps = _FIFTHS.index(match[1]) - 1 + 7 * alteration + (_MODES | _MINOR_MODES)[mode]
    if mode == "exp":
        sharps = 0
    signature = {letter: (sharps + 6 - index) // 7 for index, letter in enumerate(_FIFTHS)}
    for sign, letter in re.findall(r"([\^_=]+)(\w)", match[4]):
        signature[letter.upper()] = ALTERATIONS[sign]
    return Key((PITCH_CLASSES[match[1]] + alteration) % 12, mode in _MINOR_MODES), signature


def parse_shift(text: str, current: int) -> int:
    """The semitones by which a K: or V: field makes notes sound away from their letters."""
    octaves = ("".join(signs) for signs in re.findall(_CLEF, text))
    shifts = [12 if octave == "+8" else -12 for octave in octaves if octave]
    for name, amount in re.findall(r"\b(octave|transpose)=([+-]?\d{1,2})", text):
        shifts.append(int(amount) * (12 if name == "octave" else 1))
    return sum(shifts) if shifts else current


def parse_unit(text: str) -> float:
    """The unit note length, in quarter notes."""
    if not (match := _FRACTION.fullmatch(text)):
        raise UnreadableError(f"impossible unit length {text[:40]!r}")
    return 4 * int(match[1]) / int(match[2] or 1)


def parse_tempo(text: str, unit: float) -> float | None:
    """Quarter notes a minute, or None for a tempo in words. A bare number counts units."""
    if match := _TEMPO.search(text):
        return float(4 * Fraction(match[1]) * int(match[2]))
    return int(text) * (unit or 0.5) if re.fullmatch(r"\d{1,4}", text) else None


@lru_cache(maxsize=256)
def parse_length(text: str) -> float:
    """A note's length in units: `3`, `3/2`, `/4`, or a halving for each bare slash."""
    numerator, _, rest = text[:12].partition("/")
    denominator = int(rest.strip("/")) if rest.strip("/") else 2 ** text[:12].count("/")
    if len(text) > 12 or not denominator or not int(numerator or 1):
        raise UnreadableError(f"impossible note length '{text[:12]}'")
    return int(numerator or 1) / denominator
