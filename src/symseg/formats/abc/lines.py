"""Sort a tune's text into fields and music. Comments and free text go no further."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symseg.core.limits import MAX_TEXT_BYTES, check_limit
from symseg.core.text import lines_of
from symseg.formats.abc.book import numbered_starts
from symseg.formats.abc.prose import is_free_text, without_text_blocks, without_words
from symseg.formats.abc.tokens import DECORATION, INLINE_FIELD, QUOTED

_FIELD = re.compile(r"[\s\ufeff]*(?:([A-Za-z+]):|%%(?=[A-Za-z]))")
_VOICE_WITH_MUSIC = re.compile(r'V:\s*+(\w++)\s(?=(?:[^"%|]|"[^"]*")*+\|)')  # not standard
_CODE = re.compile(r'(?:[^%"\\]+|"[^"]*"|\\[\\%]?|")*+')  # a line up to its comment
_BOOK_FIELD = re.compile(r"[IUm]|[LM](?:\d|C\|?$|none)")  # a name and its value, joined
_NEVER_MUSIC = "wWsrmIN+"  # other letters before ":|" are a note or a sign, and a repeat
_RUNS_ON = "WHN"  # in old books, these go on in lines with no field name
_DEFINITION = re.compile(r"([H-Wh-w~])\s*=\s*(.{1,200})")
_SYMBOL = re.compile(rf"{QUOTED}|{DECORATION}|{INLINE_FIELD}|\+[^+|]{{1,40}}\+|[H-Wh-w~]")
_BANG = re.compile(rf"{QUOTED}|![a-z]*[h-tw][a-z]*!|!")
# The last characters of one line and the first of the next, where mail has cut a token in two.
_CUT_TOKEN = re.compile(
    r"[A-Ga-gz,'/|]\n\d|[A-Ga-gz,'\d/]\n[/<>]|[\^_]\n[A-Ga-g]"
    r"|\[[A-Ga-g\d,'/^_=]*\n[A-Ga-g\d,'/^_=]*\]"
)
_CUT_HINT = re.compile(r"[\d/<>]|[A-Ga-g,'^_=][A-Ga-g\d,'/^_=]*\]|\]")
_LONGEST_MENDED_LINE = 2000


@dataclass(slots=True)
class FieldLine:
    """A directive such as `%%MIDI channel 10` is the same as an I: field."""

    name: str
    value: str


@dataclass(slots=True)
class MusicLine:
    text: str
    offsets: Sequence[int]  # of each character, in the tune's text


class TuneLines:
    """The fields and the music that hold for one tune, in their order."""

    def __init__(self, text: str) -> None:
        self.lines: list[FieldLine | MusicLine] = []
        self.bang_breaks_line = False
        self.decoration_sign = "!"
        self._symbols: dict[str, str] = {}
        self._expanded = 0
        self._continuations: list[tuple[FieldLine, list[str]]] = []
        self._last_field = FieldLine("", "")
        self._sort(without_text_blocks(text))
        for field, parts in self._continuations:
            field.value = " ".join([field.value, *parts]).strip()

    def _sort(self, text: str) -> None:
        tune_start, _ = next(numbered_starts(text), (0, ""))
        last_bar = text.rfind("|")
        in_body = may_be_text = False
        last_music, end = "", 0
        for raw_line in lines_of(text):
            offset, end = end, end + len(raw_line)
            field = _FIELD.match(raw_line)
            if in_body and field and (voice := _VOICE_WITH_MUSIC.match(raw_line)):
                self._add_field("V", voice[1])
                raw_line, field = " " * voice.end() + raw_line[voice.end() :], None
            if field and not (in_body and _is_repeat_sign(field)):
                name, value = field[1] or "I", _uncommented(raw_line[field.end() :]).strip()
                if offset >= tune_start or _BOOK_FIELD.match(name + value):
                    self._add_field(name, value)
                    may_be_text |= in_body and (name in _RUNS_ON or value.endswith("\\"))
                    in_body |= name == "K"
            elif not in_body:
                continue
            elif raw_line.isspace():
                may_be_text = True
            elif line := _uncommented(raw_line).rstrip():
                before = last_music if offset > last_bar else ""
                if may_be_text and is_free_text(line, self._symbols, before):
                    continue
                if line := without_words(line, self._symbols):
                    self._add_music(MusicLine(line, range(offset, offset + len(line))))
                    last_music, may_be_text = line, False

    def _add_field(self, name: str, value: str) -> None:
        if name == "+":
            if not self._continuations or self._continuations[-1][0] is not self._last_field:
                self._continuations.append((self._last_field, []))
            self._continuations[-1][1].append(value)
            return
        field = FieldLine(name, value)
        self.lines.append(field)
        if name != "I":
            self._last_field = field
        # A macro that has a note in its name spells out an ornament, and those are left out.
        if name in "Um" and (definition := _DEFINITION.fullmatch(value)):
            self._symbols[definition[1]] = definition[2]
        elif name == "I" and value.startswith("linebreak"):
            self.bang_breaks_line = "!" in value
            self.decoration_sign = "+" if self.bang_breaks_line else self.decoration_sign
        elif name == "I" and value.startswith("decoration"):
            self.decoration_sign = "+" if "+" in value else "!"

    def _add_music(self, line: MusicLine) -> None:
        if self.bang_breaks_line:
            line.text = _BANG.sub(lambda sign: "$" if sign[0] == "!" else sign[0], line.text)
        if self._symbols:
            line = self._with_symbols_spelled_out(line)
        above = self.lines[-1]
        if isinstance(above, MusicLine) and _is_cut(start := above.text.rstrip("\\"), line.text):
            offsets = [*above.offsets[: len(start)], *line.offsets]
            self.lines[-1] = MusicLine(start + line.text, offsets)
        else:
            self.lines.append(line)

    def _with_symbols_spelled_out(self, line: MusicLine) -> MusicLine:
        texts: list[str] = []
        offsets: list[int] = []
        reached = 0
        for symbol in _SYMBOL.finditer(line.text):
            if meaning := self._symbols.get(symbol[0]):
                self._expanded += len(meaning)
                check_limit(self._expanded, MAX_TEXT_BYTES, "characters from macros")
                texts += [line.text[reached : symbol.start()], meaning]
                offsets += line.offsets[reached : symbol.start()]
                offsets += [line.offsets[symbol.start()]] * len(meaning)
                reached = symbol.end()
        return MusicLine("".join(texts) + line.text[reached:], [*offsets, *line.offsets[reached:]])


def _uncommented(line: str) -> str:
    return code[0] if "%" in line and (code := _CODE.match(line)) else line


def _is_repeat_sign(field: re.Match[str]) -> bool:
    return field.string.startswith(("|", ":"), field.end()) and field[1] not in _NEVER_MUSIC


def _is_cut(above: str, below: str) -> bool:
    if len(above) > _LONGEST_MENDED_LINE or not (
        above.endswith(("^", "_")) or _CUT_HINT.match(below)
    ):
        return False
    return bool(_CUT_TOKEN.search(f"{above[-40:]}\n{below[:40]}"))
