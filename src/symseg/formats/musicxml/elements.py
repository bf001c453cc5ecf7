"""Edits to a MusicXML tree that leave it valid."""

import xml.etree.ElementTree as ET

# The children of a <note>, in the schema's order.
_NOTE_ORDER = (
    *("grace", "cue", "chord", "pitch", "unpitched", "rest", "duration", "tie", "instrument"),
    *("footnote", "level", "voice", "type", "dot", "accidental", "time-modification", "stem"),
    *("notehead", "notehead-text", "staff", "beam", "notations", "lyric", "play", "listen"),
)


def add_to_note(note: ET.Element, child: ET.Element) -> None:
    earlier = _NOTE_ORDER[: _NOTE_ORDER.index(child.tag) + 1]
    note.insert(sum(other.tag in earlier for other in note), child)


def remove_sign(holder: ET.Element, sign: ET.Element) -> None:
    """With the wrappers that it leaves empty."""
    for child in list(holder):
        if child is sign:
            holder.remove(child)
        elif len(child):
            remove_sign(child, sign)
            if not len(child):
                holder.remove(child)
