"""Put marks into an ABC tune's own text."""

from collections.abc import Iterator

from symseg.formats.abc.escapes import escaped
from symseg.formats.abc.lines import MusicLine, TuneLines
from symseg.formats.abc.tokens import all_tokens
from symseg.formats.marks import Edit, Marks, edited, phrase_places, section_places
from symseg.formats.reading import Reading


def mark_abc(text: str, reading: Reading, marks: Marks) -> str:
    """A phrase's last note gets a decoration, and a section's first an annotation. Earlier marks
    of the same kind become remarks. Only music is touched, never lyrics, text or comments."""
    tune = TuneLines(text)
    music = [line for line in tune.lines if isinstance(line, MusicLine)]
    kinds = ["phrase_end"] * bool(marks.phrases) + ["section", "subsection"] * marks.has_sections
    edits = list(_remarks(music, kinds))
    after_bang = _notes_after_bang(music)
    for _, last in phrase_places(reading, marks):
        space = " " if last in after_bang else ""
        edits.append((last, last, f"{space}{tune.decoration_sign}longphrase{tune.decoration_sign}"))
    for side, names in (("^", marks.sections), ("_", marks.subsections)):
        places = section_places(reading, names)
        edits += [(place, place, f'"{side}{escaped(name)}"') for place, name in places]
    return edited(text, edits)


def _remarks(music: list[MusicLine], kinds: list[str]) -> Iterator[Edit]:
    for line in music:
        for token in all_tokens(line.text):
            if (kind := token.lastgroup) and kind in kinds:
                start, last = line.offsets[token.start(kind)], line.offsets[token.end() - 1]
                words = token[kind][1:-1].lstrip("^_").replace("]", ")").replace("%", "")
                yield start, last + 1, f"[r:was {words}]"


def _notes_after_bang(music: list[MusicLine]) -> set[int]:
    """Where a decoration would pair up with a lone "!", unless a space parts them."""
    places = set()
    for line in music:
        is_open = False
        for token in all_tokens(line.text) if "!" in line.text else ():
            is_open = bool(token["bang"] or (is_open and not token["bar"]))
            if is_open and token["note"]:
                places.add(line.offsets[token.start("note")])
    return places
