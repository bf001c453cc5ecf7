"""An ABC voice's clef, key and meter as they are printed, in MEI."""

import re
from collections.abc import Mapping

from symseg.piece import Meter

ACCIDENTALS = {-2: "ff", -1: "f", 0: "n", 1: "s", 2: "x"}
_FIFTHS = "FCGDAEB"
_CLEFS = {"treble": ("G", 2), "bass": ("F", 4), "alto": ("C", 3), "tenor": ("C", 4)}
_CLEF_NAME = re.compile(rf"(?i)(?:^|\s|clef=)({'|'.join(_CLEFS)})(?![a-z])")
_METER_SIGNS = {"C": ' sym="common"', "C|": ' sym="cut"'}


def clef_name(field: str) -> str | None:
    """The clef that a K: or V: field names."""
    match = _CLEF_NAME.search(re.sub(r'"[^"]*"', "", field))
    return match[1].lower() if match else None


def clef(name: str, shift: int) -> str:
    """`shift` is in semitones, for the 8 above or below it."""
    shape, line = _CLEFS[name]
    place = "above" if shift > 0 else "below"
    octave = f' dis="{8 if abs(shift) == 12 else 15}" dis.place="{place}"' * bool(shift)
    return f'<clef shape="{shape}" line="{line}"{octave}/>'


def key_signature(signature: Mapping[str, int]) -> str:
    altered = {letter: steps for letter, steps in signature.items() if steps}
    for order, steps, sign in ((_FIFTHS, 1, "s"), (_FIFTHS[::-1], -1, "f")):
        if altered == dict.fromkeys(order[: len(altered)], steps):
            return f'<keySig sig="{len(altered)}{sign * bool(altered)}"/>'
    signs = (
        f'<keyAccid pname="{letter.lower()}" accid="{ACCIDENTALS.get(steps, "n")}"/>'
        for letter, steps in altered.items()
    )
    return f"<keySig>{''.join(signs)}</keySig>"


def meter_signature(meter: Meter | None, field: str) -> str:
    if meter is None:
        return ""
    sign = _METER_SIGNS.get(field.upper(), "") * (meter.bar_length == 4)
    return f'<meterSig count="{meter.numerator}" unit="{meter.denominator}"{sign}/>'
