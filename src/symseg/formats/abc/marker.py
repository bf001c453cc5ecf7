"""Put marks into an ABC tune's own text."""

import re

from symseg.formats.marks import Marks, edited, phrase_places, section_places
from symseg.formats.reading import Reading

_ABC_PHRASE = "!longphrase!"


def mark_abc(text: str, reading: Reading, marks: Marks) -> str:
    """A phrase's last note gets a decoration, and a section's first an annotation. Earlier marks
    of the same kind become remarks."""
    earlier = r"!((?:short|medium|long)phrase)!" if marks.phrases else r'"\^(Section \d+[^"\]]*)"'
    edits = [(*old.span(), f"[r:was {old[1]}]") for old in re.finditer(earlier, text)]
    edits += [(last, last, _ABC_PHRASE) for _, last in phrase_places(reading, marks)]
    edits += [(place, place, f'"^{name}"') for place, name in section_places(reading, marks)]
    return edited(text, edits)
