"""The ways in which ABC spells accented letters in plain ASCII."""

import html
import re
import unicodedata

_ACCENTS = {
    "`": "\N{COMBINING GRAVE ACCENT}",
    "'": "\N{COMBINING ACUTE ACCENT}",
    "^": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "~": "\N{COMBINING TILDE}",
    '"': "\N{COMBINING DIAERESIS}",
    "=": "\N{COMBINING MACRON}",
    ".": "\N{COMBINING DOT ABOVE}",
    ";": "\N{COMBINING OGONEK}",
    ",": "\N{COMBINING CEDILLA}",
    "c": "\N{COMBINING CEDILLA}",
    "o": "\N{COMBINING RING ABOVE}",
    "u": "\N{COMBINING BREVE}",
    "v": "\N{COMBINING CARON}",
    "H": "\N{COMBINING DOUBLE ACUTE ACCENT}",
}
_LETTERS = {
    **{"ss": "ß", "AE": "Æ", "ae": "æ", "OE": "Œ", "oe": "œ", "AA": "Å", "aa": "å"},
    **{"/O": "Ø", "/o": "ø", "/L": "Ł", "/l": "ł", "DH": "Ð", "dh": "ð", "TH": "Þ", "th": "þ"},
    **{"\\": "\\", "%": "%", "&": "&", "n": " "},
}
_UNSAFE = re.compile(r"[^A-Za-z0-9 ()',./?_-]")
_ESCAPE = re.compile(
    rf"""&\#?\w{{1,31}}; | (?P<brace>\{{)? \\(?:
        (?P<code>u[\da-fA-F]{{4}}|U[\da-fA-F]{{8}}) | (?P<octal>[23][0-7][0-7])
      | (?P<letter>{"|".join(map(re.escape, _LETTERS))})
      | (?P<accent>[{re.escape("".join(_ACCENTS))}])(?P<base>[A-Za-z])
    )(?(brace)\}})""",
    re.VERBOSE,
)


def escaped(text: str) -> str:
    """In ASCII, without any sign that could end an annotation, a remark or the line."""
    return _UNSAFE.sub(lambda sign: _by_number(ord(sign[0])), text)


def _by_number(code: int) -> str:
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text or "&" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape["letter"]:
        return _LETTERS[escape["letter"]]
    if escape["accent"]:
        return unicodedata.normalize("NFC", escape["base"] + _ACCENTS[escape["accent"]])
    if escape["octal"]:
        return chr(int(escape["octal"], 8))
    return html.unescape(f"&#x{escape['code'][1:]};" if escape["code"] else escape[0])
