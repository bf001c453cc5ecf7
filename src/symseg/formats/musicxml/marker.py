"""Put marks into a MusicXML score's own text."""

import re
from functools import partial

from symseg.core.markup import escaped
from symseg.formats.marks import Marks, edited, phrase_places, section_places
from symseg.formats.musicxml.mark_reader import OWN_ID
from symseg.formats.musicxml.writer import XML_DECLARATION
from symseg.formats.reading import Reading

_ANY_DECLARATION = re.compile(r"^<\?xml\s.*?\?>\s*", re.DOTALL)
# A note's start, and whatever must come after its notations. Comments may hold such tags too.
_XML_NOTE_TAGS = re.compile(
    r"<(?:!--.*?-->|!\[CDATA\[.*?]]>|\?.*?\?>|(note|/note|lyric|play|listen)[\s/>])", re.DOTALL
)
_OWN = rf"""\s[^<>]*\bid=["']{OWN_ID}[^<>]*"""
_OWN_SLUR = rf"<slur{_OWN}(?:/>|>\s*</slur>)"
_TEXT = "(?:rehearsal|words)"
_OWN_REHEARSAL = rf"<direction-type>\s*<{_TEXT}{_OWN}>[^<]*</{_TEXT}>\s*</direction-type>"
# Each with its holder, unless another program has put more into that.
_OWN_PHRASE = re.compile(rf"<notations>{_OWN_SLUR}</notations>|{_OWN_SLUR}")
_OWN_SECTION = re.compile(
    rf"<direction(?:\s[^<>]*)?>\s*{_OWN_REHEARSAL}(?:\s*<(staff|voice|offset)\b[^<]*</\1>)*"
    rf"\s*</direction>|{_OWN_REHEARSAL}"
)
_SLUR_NUMBER = re.compile(r"""<slur\s(?:[^<>]*\bnumber=["'](\d+))?""")
_SLUR_NUMBERS = 16
_VOICE = re.compile(r"<(voice|staff)>\s*([^<\s]*)")


def mark_musicxml(text: str, reading: Reading, marks: Marks) -> str:
    """Phrases are dashed slurs, sections rehearsal marks, and subsections words.

    They replace only symseg's own.
    """
    text = _OWN_PHRASE.sub("", text) if marks.phrases else text
    text = _OWN_SECTION.sub("", text) if marks.has_sections else text
    starts, notation_places = note_offsets(text)
    taken = {number or "1" for number in _SLUR_NUMBER.findall(text)}
    number = next((n for n in range(1, _SLUR_NUMBERS) if str(n) not in taken), _SLUR_NUMBERS)
    insertions = []
    slurs = phrase_places(reading, marks, partial(_rest_at, text, starts))
    for count, (first, last) in enumerate(slurs, 1):
        own = f'number="{number}" id="{OWN_ID}phrase-{count}'
        for note, attributes in (
            (first, f'type="start" {own}" line-type="dashed" placement="above"'),
            (last, f'type="stop" {own}-end"'),
        ):
            insertions.append(
                (notation_places[note], f"<notations><slur {attributes}/></notations>")
            )
    for tag, kind, names in (
        ("rehearsal", "section", marks.sections),
        ("words", "subsection", marks.subsections),
    ):
        for count, (note, name) in enumerate(section_places(reading, names), 1):
            mark = f'<{tag} id="{OWN_ID}{kind}-{count}">{escaped(name)}</{tag}>'
            direction = (
                f'<direction placement="above"><direction-type>{mark}</direction-type></direction>'
            )
            insertions.append((starts[note], direction))
    text = edited(text, ((offset, offset, added) for offset, added in insertions))
    return XML_DECLARATION + _ANY_DECLARATION.sub("", text)


def _rest_at(text: str, starts: list[int], early: int, note: int) -> int | None:
    """The early place, if it is a rest in the note's own voice."""
    before, after = (text[starts[i] : text.find("</note", starts[i])] for i in (early, note))
    is_same_part = early < note and text.find("</part>", starts[early], starts[note]) < 0
    is_same_voice = is_same_part and _VOICE.findall(before) == _VOICE.findall(after)
    return early if is_same_voice and "<rest" in before else None


def note_offsets(text: str) -> tuple[list[int], list[int]]:
    """For each <note>, where it starts and where notations may be added to it."""
    starts: list[int] = []
    notation_places: list[int] = []
    for tag in _XML_NOTE_TAGS.finditer(text):
        if tag[1] == "note":
            starts.append(tag.start())
        elif tag[1]:
            notation_places += [tag.start()] * (len(starts) - len(notation_places))
    return starts, notation_places
