"""The words in a MIDI file: track names, markers and lyrics."""

import re
from collections import defaultdict
from typing import NamedTuple

from symseg.core.text import decode
from symseg.formats.midi.events import LYRIC, MARKER, TEXT, TRACK_NAME, Events, read_events
from symseg.piece import Ints

_OWN_MARKER = re.compile(r"""(Phrase|Section|Subsection) \d+(?: \((?:\w+'*(?:, .+)?|".+")\))?""")


class TimedText(NamedTuple):
    quarter: float
    text: str


class SungWords(NamedTuple):
    """In order of time, with their spaces and their line breaks: CR, LF, / or a backslash."""

    lyrics: list[TimedText]
    texts: list[TimedText]  # where .kar files keep their words; their headers start with @


def read_words(data: bytes) -> SungWords:
    return words_among(read_events(data))


def words_among(events: Events) -> SungWords:
    return SungWords(_timed_texts(events, LYRIC), _timed_texts(events, TEXT))


def track_names(events: Events) -> dict[int, str]:
    """Of several names the last holds."""
    rows = events.metas(TRACK_NAME)
    return dict(zip(events.track[rows].tolist(), decoded_texts(events, rows), strict=True))


def phrase_and_section_marks(events: Events) -> tuple[dict[float, str], dict[float, str]]:
    """For each, symseg's own markers of that kind or, without those, all that aren't symseg's."""
    by_kind: dict[str, dict[float, str]] = defaultdict(dict)
    for quarter, text in _timed_texts(events, MARKER):
        marks = by_kind[own_kind(text)]
        marks[quarter] = text.strip() or marks.get(quarter, "")
    return by_kind["Phrase"] or by_kind[""], by_kind["Section"] or by_kind[""]


def own_kind(marker: str) -> str:
    """Phrase, Section or Subsection for a marker as symseg writes them, and empty for any other."""
    own = _OWN_MARKER.fullmatch(marker)
    return own[1] if own else ""


def as_own(marker: str) -> str:
    """A label of several words is quoted, since `Section 2 (guitar solo)` may be a user's."""
    return marker if own_kind(marker) else re.sub(r"\((.*)\)$", r'("\1")', marker)


def _timed_texts(events: Events, meta_type: int) -> list[TimedText]:
    if not len(rows := events.metas(meta_type)):
        return []
    quarters = events.tick[rows] / events.chunks.resolution
    return list(map(TimedText, quarters.tolist(), decoded_texts(events, rows)))


def decoded_texts(events: Events, rows: Ints) -> list[str]:
    """All at once, since one syllable is too short to show its encoding. Zeros are padding."""
    joined = b"".join(b"\0" + text.replace(b"\0", b"") for text in events.contents(rows))
    return decode(b" " + joined).split("\0")[1:] if joined else []
