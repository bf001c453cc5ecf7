"""The values in ABC: note lengths, accidentals, and the K:, V:, M:, L: and Q: fields."""

import re
from functools import lru_cache
from typing import NamedTuple

from symseg.core.errors import UnreadableError
from symseg.formats.abc.escapes import unescaped
from symseg.formats.reading import PITCH_CLASSES
from symseg.piece import Key

_FIFTHS = "FCGDAEB"
# How many sharps a mode adds to the signature of the major key on the same tonic.
_MINOR_MODES = {"dor": -2, "m": -3, "min": -3, "aeo": -3, "phr": -4, "loc": -5}
_MODES = {"lyd": 1, "": 0, "maj": 0, "ion": 0, "mix": -1} | _MINOR_MODES
_TONIC_SIGNS = {"#": 1, "♯": 1, "": 0, "b": -1, "♭": -1}
_KEY = re.compile(
    r"([A-G])([#♯b♭]?)(?i:(\s*(?:maj|min|ion|aeo|mix|dor|phr|lyd|loc)[a-z]*|m|\s+m(?!=))?"
    r"(?:(?![a-z#])|(?=exp)))"
)
_KEY_ACCIDENTAL = re.compile(r"((?:\^\^?|__?)(?:\d{0,3}/\d{0,3})?|=)([A-Ga-g])[,']*")
_PROPERTY = re.compile(r'(?<![^\s"])(?!exp=)([A-Za-z][\w:-]*)=\s*("[^"]*"|\S*)')
_CLEF_NAMES = "treble|alto|tenor|bass|baritone|soprano|mezzo(?:soprano)?|perc|drum|none|tab|auto"
_CLEF = re.compile(rf"(?i)(?<!\S)(?:(?:{_CLEF_NAMES})\d?(?:[-+^_](?:8|15))?|[+-]8v[ab])(?!\S)")
_CLEF_OCTAVES = {"+8": 12, "-8": -12, "+15": 24, "-15": -24}
_METER_SIGNS = {"C": "4/4", "C|": "2/2"}
_FRACTION = re.compile(r"([1-9]\d{0,5})(?:/([1-9]\d{0,5}))?")
_RATE = r"(?:ca?\.?\s*)?(?P<rate>\d{1,6}(?:\.\d{1,6})?)"
_BEAT = r"[1-9]\d{0,5}/[1-9]\d{0,5}"
_TEMPO = re.compile(rf"(?P<beats>(?:{_BEAT}\s*){{1,4}})=\s*{_RATE}")
_TEMPO_IN_UNITS = re.compile(rf"(?:[CL](?P<units>[1-9]?(?:/[1-9]?)?)\s*=\s*)?{_RATE}(?![\d/])")


class Clef(NamedTuple):
    """What a K: or V: field says about a voice's sound. Each part holds until it is set again."""

    is_percussion: bool = False
    sign_shift: int = 0  # semitones, for the 8 above or below the clef
    octave: int = 0
    transpose: int = 0
    ottava_shift: int = 0  # semitones, for "-8va"

    def shift(self, midi_transpose: int) -> int:
        """Files say "-8va" to one player and `%%MIDI transpose` to another, for the same shift."""
        standard = self.sign_shift + 12 * self.octave + self.transpose
        return standard + (midi_transpose or self.ottava_shift)


def parse_key(text: str, current: dict[str, int]) -> tuple[Key | None, dict[str, int]]:
    """The key, and the signature as the alteration of each capital letter."""
    key, signature = _parsed_key(text, tuple(current.items()))
    return key, dict(signature)


@lru_cache(maxsize=256)
def _parsed_key(
    text: str, current: tuple[tuple[str, int], ...]
) -> tuple[Key | None, dict[str, int]]:
    name = re.sub(r"^H[Pp]\b", "Amix", text)  # the Highland pipes' scale
    key, signature = None, {} if not name or name.lower().startswith("none") else dict(current)
    if match := _KEY.match(name):
        mode, alteration = (match[3] or "").strip()[:3].lower(), _TONIC_SIGNS[match[2]]
        sharps = _FIFTHS.index(match[1]) - 1 + 7 * alteration + _MODES[mode]
        signature = {letter: (sharps + 6 - index) // 7 for index, letter in enumerate(_FIFTHS)}
        key = Key((PITCH_CLASSES[match[1]] + alteration) % 12, mode in _MINOR_MODES)
        name = name[match.end() :]
    if not name:
        return key, signature
    rest = _CLEF.sub("", _PROPERTY.sub("", re.sub(r"\([^()]*\)", " ", name)))
    rest, is_explicit = re.subn(r"(?i)\bexp(?:licit)?", "", rest)
    if _KEY_ACCIDENTAL.sub("", rest).strip():
        raise UnreadableError(f"unknown key {text[:40]!r}")
    own = {letter.upper(): parse_sign(sign) for sign, letter in _KEY_ACCIDENTAL.findall(rest)}
    return key, own if is_explicit else signature | own


@lru_cache(maxsize=256)
def parse_clef(text: str, clef: Clef) -> Clef:
    """The clef after a K: or V: field."""
    if not text or _KEY.fullmatch(text):
        return clef
    properties = dict(_PROPERTY.findall(text))
    names = _CLEF.findall(_PROPERTY.sub("", text))
    if name := " ".join([properties.get("clef", ""), *names]).strip():
        octaves = re.search(r"([+-](?:8|15))(v?)", name)
        shift, is_ottava = (_CLEF_OCTAVES[octaves[1]], octaves[2]) if octaves else (0, "")
        clef = clef._replace(
            is_percussion=bool(re.match(r"(?i:perc|drum)|P\b", name)),
            sign_shift=0 if is_ottava else shift,
            ottava_shift=shift if is_ottava else 0,
        )
    if (octave := parse_integer(properties.get("octave", ""))) is not None:
        clef = clef._replace(octave=octave)
    if (steps := parse_integer(properties.get("transpose", properties.get("t", "")))) is not None:
        clef = clef._replace(transpose=steps)
    return clef


def parse_voice_name(text: str) -> str:
    properties = dict(_PROPERTY.findall(text))
    return unescaped(properties.get("name", properties.get("nm", "")).strip('"'))


def parse_integer(text: str) -> int | None:
    return int(match[0]) if (match := re.match(r"[+-]?\d{1,3}", text)) else None


@lru_cache(maxsize=256)
def parse_meter(text: str) -> str:
    """The meter in figures, or the text as it is."""
    text = re.sub(r" ?([/+|()]) ?", r"\1", " ".join(text.split()))
    return _METER_SIGNS.get(text.upper(), text)


@lru_cache(maxsize=256)
def parse_unit(text: str) -> float:
    """The unit note length, in quarter notes."""
    if not (match := _FRACTION.fullmatch(text.replace(" ", ""))):
        raise UnreadableError(f"impossible unit length {text[:40]!r}")
    return 4 * int(match[1]) / int(match[2] or 1)


@lru_cache(maxsize=256)
def parse_tempo(text: str, unit: float) -> float | None:
    """Quarter notes a minute, or None for a tempo in words. A bare number counts units."""
    figures = re.sub(r'"[^"]*"', " ", text).strip()
    if match := _TEMPO.search(figures):
        return sum(map(parse_unit, re.findall(_BEAT, match["beats"]))) * float(match["rate"])
    if match := _TEMPO_IN_UNITS.match(figures):
        return unit * parse_length(match["units"] or "") * float(match["rate"])
    return None


@lru_cache(maxsize=256)
def parse_sign(text: str) -> int:
    """An accidental in semitones. Of a microtone, such as `^3/2`, the fraction is dropped."""
    fraction = text.lstrip("^_")
    steps = text.count("^") - text.count("_")
    return steps and int(steps * parse_length(fraction))


@lru_cache(maxsize=256)
def parse_length(text: str) -> float:
    """A note's length in units: `3`, `3/2`, `/4`, or a halving for each bare slash."""
    numerator, _, rest = text[:12].partition("/")
    denominator = int(rest.strip("/")) if rest.strip("/") else 2 ** text[:12].count("/")
    if len(text) > 12 or not denominator or not int(numerator or 1):
        raise UnreadableError(f"impossible note length '{text[:12]}'")
    return int(numerator or 1) / denominator
