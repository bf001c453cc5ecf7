"""A kern score's lines, each with its spines, its time and its written notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from symseg.formats.cuts import Cuts, WrittenNote, known_times
from symseg.formats.kern.reader import origins, split_tokens
from symseg.formats.kern.tokens import parse_token
from symseg.formats.reading import Reading

# The start of an interpretation that holds until the next one with the same start.
_LASTING = re.compile(
    r"""\*(?:(?P<key>[A-Ga-g?X][#-]*:)|X?(MM|M|ITr|I["'#CG]?|Tr|>|\d+[a-z]+|k\[|[a-z]{2,}|[A-Z]+$))"""
)


@dataclass(eq=False)
class Column:
    """A spine, together with the spines that it splits into."""

    kind: str = ""  # such as **kern
    held: dict[str, str] = field(default_factory=dict)  # its clef, key, meter and so on

    def interpret(self, token: str) -> None:
        if match := _LASTING.match(token):
            name = "key" if match["key"] else match[2]
            if name == "M":
                self.held.pop("met", None)  # the sign of the earlier meter
            self.held[name] = token


class Head(NamedTuple):
    text: str
    note: WrittenNote
    is_timed: bool  # or else a spine or a time base gives the length of its line
    follows_tied_grace: bool


class KernRecord(NamedTuple):
    tokens: list[str]
    columns: list[Column]  # of each token, before any change of spines on this line
    time: float  # of the next note, on a line without one
    heads: dict[int, list[Head]]  # for each token that is a note, a chord or a rest
    busy_until: list[float]  # when each spine's earlier note or rest ends

    @property
    def is_data(self) -> bool:
        return self.tokens[0][0] not in "!*="

    @property
    def is_timed(self) -> bool:
        return any(
            head.note.end > self.time or not head.is_timed for head, *_ in self.heads.values()
        )

    @property
    def is_global(self) -> bool:
        return self.tokens[0].startswith("!!")


def read_records(lines: list[str], reading: Reading, cuts: Cuts) -> Iterator[KernRecord]:
    """Each note is given to its segment in `cuts` on the way."""
    line_times = {line: time for (line, _), time in known_times(reading).items()}
    upcoming = sorted(line_times, reverse=True)
    columns: list[Column] = []
    busy_until: list[float] = []
    graces: set[tuple[float, int | None]] = set()  # the time and pitch of those that are tied
    reached = 0.0
    for index, line in enumerate(map(str.strip, lines)):
        while upcoming and upcoming[-1] < index:
            reached = line_times[upcoming.pop()]
        if not line:
            continue
        tokens = [line] if line.startswith("!!") else split_tokens(line)
        time = line_times[upcoming[-1]] if upcoming else reading.piece.end
        if line.startswith("**") and not columns:
            columns, busy_until = [Column() for _ in tokens], [0.0] * len(tokens)
        if line[0] in "!*=":
            yield KernRecord(tokens, columns, time, {}, busy_until)
            reached = time if line[0] == "=" else reached
            if line[0] == "*":
                for column, token in zip(columns, tokens, strict=True):
                    column.kind = token if token.startswith("**") else column.kind
                spines = origins(tokens)
                columns = [columns[old[0]] if old else Column() for old in spines]
                busy_until = [max((busy_until[i] for i in old), default=0.0) for old in spines]
            continue
        parsed = {
            place: parse_token(token)
            for place, (column, token) in enumerate(zip(columns, tokens, strict=True))
            if column.kind == "**kern" and token != "."
        }
        # Grace notes go with the note after them, and a line without notes with the one before.
        are_graces = parsed and not any(notes[0].duration for notes in parsed.values())
        time = time if are_graces else line_times.get(index, reached)
        heads: dict[int, list[Head]] = {place: [] for place in parsed}
        for place, notes in parsed.items():
            for text, note in zip(tokens[place].split(), notes, strict=True):
                span = time, time + note.duration
                own = WrittenNote(*span, cuts.at(time))
                if note.pitch is not None:
                    own = cuts.claim((index, place), *span, note.pitch)
                heads[place].append(Head(text, own, note.is_timed, (time, note.pitch) in graces))
                if note.opens_tie and not own.sounds:
                    graces.add((time, note.pitch))
        yield KernRecord(tokens, columns, time, heads, busy_until)
        busy_until = [
            heads[place][0].note.end if place in heads else end
            for place, end in enumerate(busy_until)
        ]
