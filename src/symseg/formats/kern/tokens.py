"""What a single kern token means: a note, a rest, a chord, a duration, a key or a meter."""

import html
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from symseg.core.errors import UnreadableError
from symseg.formats.reading import DEFAULT_DRUM, PITCH_CLASSES
from symseg.piece import Key

# Essen writes a triplet whole note with the decimal reciprocal 1.5.
_DURATION = re.compile(r"(\d+(?:\.\d+)?)(?:%(\d+))?")
_PITCH = re.compile(r"([A-Ga-g])\1*")
_TREMOLO = re.compile(r"@\d+@")
_ORNAMENT = re.compile(r"[TtMmWwS$]")  # after one of these, R is a closing turn
_KEY = re.compile(r"\*([A-Ga-g])([#-]*):(dor|phr|aeo|loc)?")
_LONG_BEATS = re.compile(r"(\d{1,4})/(?:(0{1,3})|(\d{1,4})%(\d{1,4}))")


@dataclass(frozen=True, slots=True)
class KernNote:
    pitch: int | None  # None for a rest
    duration: float  # 0 for a grace note, and where none is written
    is_timed: bool  # whether the token says how long it lasts
    opens_tie: bool
    ends_tie: bool
    is_unpitched: bool


@lru_cache(maxsize=4096)
def parse_token(token: str) -> tuple[KernNote, ...]:
    """A note, a rest or a chord, whose notes may share one duration."""
    parts = _TREMOLO.sub("", token).split()
    durations = [0.0 if "q" in part.lower() else parse_duration(part) for part in parts]
    shared = next((duration for duration in durations if duration is not None), None)
    notes = []
    for part, duration in zip(parts, durations, strict=True):
        letters = [match[0] for match in _PITCH.finditer(part)]
        is_rest, is_unpitched = "r" in part, "R" in part and not _ORNAMENT.search(part)
        if not (is_rest or len(letters) == 1 or (is_unpitched and not letters)):
            raise UnreadableError(f"{part[:40]!r} is not one note or rest")
        pitch = _natural_pitch(letters[0]) + alteration(part) if letters else DEFAULT_DRUM
        ties = "[" in part or "_" in part, "]" in part or "_" in part
        length = shared if duration is None else duration
        timing = length or 0.0, length is not None
        notes.append(KernNote(None if is_rest else pitch, *timing, *ties, is_unpitched))
    if not notes:
        raise UnreadableError(f"{token[:40]!r} is not one note or rest")
    return tuple(notes)


def parse_duration(token: str) -> float | None:
    """In quarter notes, or None if the token gives none."""
    matches = list(_DURATION.finditer(token))
    if not matches:
        return None
    if len(matches) > 1:
        raise UnreadableError(f"{token[:40]!r} is not one note or rest")
    (match,) = matches
    if len(match[0]) > 20:
        raise UnreadableError(f"impossible duration in '{token[:40]}'")
    reciprocal = float(match[1])
    # Each zero doubles a whole note: 0 is a breve, and 00 a longa.
    wholes = int(match[2] or 1) / reciprocal if reciprocal else 2.0 ** len(match[1])
    dots = token.count(".") - match[1].count(".")
    return 4 * wholes * (2 - 0.5**dots)


def parse_key(token: str) -> Key | None:
    """A mode with a minor third counts as minor, whatever the case of its letter."""
    if not (key := _KEY.match(token)):
        return None
    tonic = PITCH_CLASSES[key[1].upper()] + alteration(key[2])
    return Key(tonic % 12, minor=key[1].islower() or bool(key[3]))


def plain_meter(text: str) -> str:
    """Kern gives the beat as a duration, so 2/0 is two breves: 4/1."""
    if not (meter := _LONG_BEATS.fullmatch(text)):
        return text
    wholes = 2 ** len(meter[2]) if meter[2] else int(meter[4])
    return f"{int(meter[1]) * wholes}/{meter[3] or 1}"


def alteration(token: str) -> int:
    return token.count("#") - token.count("-")


def _natural_pitch(letters: str) -> int:
    """`c` is middle C, `cc` the octave above it, and `C` the octave below."""
    octave = len(letters) - 1 if letters.islower() else -len(letters)
    return 60 + 12 * octave + PITCH_CLASSES[letters[0].upper()]


def lyric_text(token: str) -> str:
    r"""Without the signs for melismas and phrases. Old files write an umlaut as in \u3."""
    text = re.sub(r"\\([aouAOU])3", "\\1\N{COMBINING DIAERESIS}", html.unescape(token))
    return unicodedata.normalize("NFC", text).strip("|{}")
