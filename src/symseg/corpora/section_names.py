"""What the text of a section's label says: which sections are alike, and what each is called."""

import re
from collections.abc import Iterable
from typing import NamedTuple

SUNG_NAMES = ("verse", "pre-chorus", "chorus", "bridge")
SONG_NAMES = ("intro", *SUNG_NAMES, "instrumental", "outro")
CLASSICAL_NAMES = ("exposition", "development", "recapitulation", "coda", "minuet", "trio")
# The first that fits decides, so a "solo chorus" is instrumental. Sequencers write in many tongues.
_SPELLINGS = {
    "pre-chorus": r"pre\W*(ch(orus)?|refrain|rit(ornello)?|coro)",
    "intro": r"intro(duction|duzione)?|prelude|vorspiel",
    "outro": r"outro|postlude|ending|fade\W*(out)?|nachspiel",
    "solo": r"\w*solo",
    "instrumental": r"interlude|instr(umental)?|break|zwischenspiel",
    "chorus": r"chorus|chor|refrain|refrein|ritornello|estribillo|coro|ch|ref|rit(?=-)",
    "verse": r"verses?|vers|verso|couplet|strophe|e?strofa|vs?|str(?=-)",
    "bridge": r"bridge|brdg|middle\W*eight|puente|ponte?",
    "exposition": r"exposition",
    "development": r"development",
    "recapitulation": r"recap(itulation)?",
    "coda": r"coda",
    "minuet": r"m[ei]nuet(to)?",
    "trio": r"trio",
}
_KNOWN = {
    kind: re.compile(rf"\b(?:{pattern})\b\W*(?P<part>[a-d]\b)?")
    for kind, pattern in _SPELLINGS.items()
}
_NUMBERING = re.compile(r"\d+(?:st|nd|rd|th)\b|[\d_#]+")
_LETTER = re.compile(r"([A-Za-z]|[A-Z]{2}|[a-z]{2}(?='))['\u2032]*")
_OWN_MARK = re.compile(r"(?:Section|Subsection) \d+(?: \((.*)\))?", re.DOTALL)
_LETTER_AND_NAME = re.compile(r"([A-Za-z]{1,2})['\u2032]*, (.+)", re.DOTALL)


class SectionLabel(NamedTuple):
    kind: str | None = None  # the same for sections that are alike
    name: str | None = None  # one of ours, if the text is a spelling of it
    own_name: str | None = None  # as it is written, without its numbering


def read_labels(texts: Iterable[str], known_only: bool = False) -> list[SectionLabel]:
    """Those of one piece. A song's coda is its outro."""
    labels = [read_label(text, known_only) for text in texts]
    if all(label.name not in SUNG_NAMES for label in labels):
        return labels
    return [
        label._replace(kind="outro" if known_only else label.kind, name="outro")
        if label.name == "coda"
        else label
        for label in labels
    ]


def read_label(text: str, known_only: bool = False) -> SectionLabel:
    """ "Chorus 2b" is a chorus of the kind "chorus b", and "A2" and "A'" are of the kind "a".

    `known_only` is for markers, whose other texts are as likely to be credits as names.
    """
    if own := _OWN_MARK.fullmatch(text.strip()):
        text = (own[1] or "").strip('"')
    if both := _LETTER_AND_NAME.fullmatch(text.strip()):
        return read_label(both[2], known_only)._replace(kind=both[1].lower())
    plain = " ".join(_NUMBERING.sub(" ", text).split()).strip(" .:-")
    if letter := re.fullmatch(r"([A-Za-z])['\u2032]*", text.strip()):
        return SectionLabel(letter[1].lower())
    for kind, pattern in _KNOWN.items():
        if found := pattern.search(_NUMBERING.sub(" ", text.lower())):
            name = "instrumental" if kind == "solo" else kind
            kind = f"{kind} {found['part']}" if found["part"] else kind
            return SectionLabel(kind if known_only else plain.lower(), name, plain)
    if (letter := _LETTER.fullmatch(plain)) and (len(letter[1]) == 1 or not known_only):
        return SectionLabel(letter[1].lower())
    if known_only:
        return SectionLabel()
    if not any(map(str.isalpha, plain)):
        return SectionLabel(text.strip() or None)
    return SectionLabel(plain.lower(), None, plain)
