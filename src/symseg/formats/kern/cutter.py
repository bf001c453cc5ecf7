"""Cut a kern score into scores of their own, which keep all that is written in them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from symseg.core.text import lines_of
from symseg.formats.cuts import NEEDS_JUMP, Cuts
from symseg.formats.directions import meaning_of
from symseg.formats.kern.form import EXPANSION_LIST, bar_style, parse_bar_line, words_in
from symseg.formats.kern.records import Column, Head, KernRecord, read_records
from symseg.formats.kern.writer import rest_token
from symseg.formats.reading import Reading
from symseg.piece import DECIMALS, EPSILON

_BAR_LINE = re.compile(r"=(\d+[a-z]?)?(.*)")
_DURATION = re.compile(r"\d+(?:%\d+)?\.*")
_JOINING_SIGN = re.compile(r"&*[(){}][<>]?|[LJ][<>]?")
_OPENED_BY = {")": "(", "}": "{", "J": "L"}
_STAFF_LINES = ("*8va", "*8ba", "*15ma", "*15ba", "*ped")


def cut_kern(text: str, reading: Reading, starts: Sequence[float]) -> list[str | None]:
    """One score for each start; None where no note starts."""
    cuts = Cuts(reading, starts)
    records = list(read_records(lines_of(text), reading, cuts))
    body = [index for index, record in enumerate(records) if not record.is_global]
    first = next(index for index in body if records[index].columns)
    header, trailer = (
        [r.tokens[0] for r in part if r.is_global and not r.tokens[0].startswith("!!!!SEGMENT")]
        for part in (records[:first], records[body[-1] + 1 :])
    )
    cutter = _Cutter(cuts, {sign.quarter for sign in reading.signs if sign.kind == "ending"})
    for is_data, run in groupby(records[first : body[-1] + 1], lambda record: record.is_data):
        if is_data:
            for record in run:
                cutter.add_data(record)
        else:
            cutter.between = list(run)
    cutter.pass_on(reading.piece.end, closing_all=True)
    return [
        "\n".join([*header, *map("\t".join, excerpt.rows), *trailer, ""]) if has_notes else None
        for excerpt, has_notes in zip(cutter.excerpts, cuts.has_notes, strict=True)
    ]


class _Excerpt:
    def __init__(self) -> None:
        self.rows: list[list[str]] = []
        self.columns: list[Column] = []
        self.has_started = False  # to sound, as opposed to grace notes
        self._signs: dict[tuple[Column, str], list[tuple[list[str], int, str]]] = defaultdict(list)

    def open(self, columns: list[Column], bar_line: str) -> None:
        runs = [(column, len(list(run))) for column, run in groupby(columns)]
        self.rows.append([column.kind for column, _ in runs])
        for name in dict.fromkeys(name for column, _ in runs for name in column.held):
            self.rows.append([column.held.get(name, "*") for column, _ in runs])
        if bar_line:
            self.rows.append([bar_line] * len(runs))
        for count in range(1, max(size for _, size in runs)):
            splits = (
                ["*"] * (min(size, count) - 1) + ["*^" if size > count else "*"] for _, size in runs
            )
            self.rows.append([token for tokens in splits for token in tokens])

    def add_notes(self, row: list[str], record: KernRecord) -> None:
        """Slurs, phrase marks and beams are kept only if both of their ends are."""
        self.columns = record.columns
        self.rows.append(row)
        for place in record.heads:
            signs = _JOINING_SIGN.findall(row[place])
            kinds = [(sign.rstrip("<>"), sign) for sign in signs]
            unmatched = []
            for kind, sign in sorted(kinds, key=lambda pair: pair[0][-1] not in _OPENED_BY):
                opener = kind[:-1] + _OPENED_BY.get(kind[-1], kind[-1])
                unclosed = self._signs[record.columns[place], opener]
                if kind != opener and unclosed:
                    unclosed.pop()
                elif kind != opener:
                    unmatched.append((opener, sign))
                elif own := next((pair for pair in unmatched if pair[0] == kind), None):
                    unmatched.remove(own)  # it opens and closes on this note
                else:
                    unclosed.append((row, place, sign))
            for _, sign in unmatched:
                row[place] = row[place].replace(sign, "", 1)

    def close(self, bar_line: str) -> None:
        for unclosed in self._signs.values():
            for row, place, sign in unclosed:
                row[place] = row[place].replace(sign, "", 1)
        stops = [
            [f"*X{token[1:]}" for token in column.held.values() if token in _STAFF_LINES]
            for column in self.columns
        ]
        self.rows += map(list, zip_longest(*stops, fillvalue="*"))
        self.rows += [[token] * len(self.columns) for token in (bar_line, "*-")]


class _Cutter:
    def __init__(self, cuts: Cuts, endings: set[float]) -> None:
        self._endings = endings  # their times
        self.excerpts = [_Excerpt() for _ in cuts.starts]
        self.between: list[KernRecord] = []  # the lines since the last line of data
        self._cuts = cuts
        self._running: list[int] = []
        self._bar_number = ""

    def pass_on(self, time: float, closing_all: bool = False) -> None:
        """Close the segments that are over, and give the others the lines in between."""
        bars = (record.tokens[0] for record in self.between if record.tokens[0][0] == "=")
        closing = "=" + _BAR_LINE.sub(r"\2", next(bars, "="))
        running, self._running = self._running, []
        for segment in running:
            if closing_all or (
                segment < self._cuts.at(time) and self._cuts.ends[segment] < time + EPSILON
            ):
                self._add_last_words(segment)
                self.excerpts[segment].close(self._restyled(closing, segment, time))
            else:
                self._running.append(segment)
        for record in self.between:
            first = record.tokens[0]
            if any(map(EXPANSION_LIST.match, record.tokens)):  # it names the other segments' bars
                continue
            is_ending = round(time, DECIMALS) in self._endings and any(
                token.startswith("*>") for token in record.tokens
            )
            if first[0] == "*" and not is_ending:
                for column, token in zip(record.columns, record.tokens, strict=True):
                    column.interpret(token)
            elif bar := _BAR_LINE.match(first):
                self._bar_number = bar[1] or self._bar_number
            for segment in self._running:
                rows = self.excerpts[segment].rows
                if first[0] == "=":
                    rows.append([self._restyled(token, segment, time) for token in record.tokens])
                elif first[0] == "!":
                    rows += self._comment(record, segment) * (segment == self._cuts.at(time))
                elif not is_ending or "ending" in self._cuts.signs(segment, time):
                    rows.append(record.tokens)

    def _add_last_words(self, segment: int) -> None:
        """Such as "D.C.", which stands between a segment's last note and its bar line."""
        excerpt = self.excerpts[segment]
        for record in self.between if self._cuts.has_jumps[segment] else ():
            if any(map(_needs_jump, record.tokens)) and (
                record.is_global or record.columns == excerpt.columns
            ):
                excerpt.rows.append(record.tokens)

    def _restyled(self, bar_line: str, segment: int, time: float) -> str:
        """With only those repeat signs that the segment keeps."""
        repeats = self._cuts.signs(segment, time) & {"repeat start", "repeat end"}
        if repeats == set(parse_bar_line(bar_line)[1]) - {"double bar"}:
            return bar_line
        return _BAR_LINE.sub(r"=\1", bar_line) + bar_style(repeats, repeats)

    def _comment(self, record: KernRecord, segment: int) -> list[list[str]]:
        """Without words such as "Fine", unless the segment holds their whole jump."""
        if self._cuts.has_jumps[segment]:
            return [record.tokens]
        tokens = ["!" if _needs_jump(token) else token for token in record.tokens]
        return [tokens] if tokens == record.tokens or not record.is_global else []

    def add_data(self, record: KernRecord) -> None:
        owner = self._cuts.at(record.time)
        self.pass_on(record.time)
        if not self.excerpts[owner].rows:
            self.excerpts[owner].open(record.columns, self._bar_number and f"={self._bar_number}-")
            self.excerpts[owner].rows += self._opening_comments(record.columns, owner)
            self._running.append(owner)
        self.between = []
        for segment in self._running:
            self.excerpts[segment].add_notes(list(self._tokens(record, segment)), record)

    def _opening_comments(self, columns: list[Column], segment: int) -> list[list[str]]:
        return [
            row
            for record in self.between
            if record.is_global or (record.tokens[0][0] == "!" and record.columns == columns)
            for row in self._comment(record, segment)
        ]

    def _tokens(self, record: KernRecord, segment: int) -> Iterator[str]:
        excerpt, end = self.excerpts[segment], self._cuts.ends[segment]
        is_first = not excerpt.has_started and record.is_timed
        excerpt.has_started |= is_first
        for place, token in enumerate(record.tokens):
            if heads := record.heads.get(place):
                yield _share(heads, segment, end)
            elif is_first and (until := record.busy_until[place]) > record.time + EPSILON:
                yield rest_token(min(until, end) - record.time)
            else:
                is_rhythm = record.columns[place].kind == "**recip"
                yield token if is_rhythm or segment == self._cuts.at(record.time) else "."


def _needs_jump(token: str) -> bool:
    return not NEEDS_JUMP.isdisjoint(map(meaning_of, words_in(token)))


def _share(heads: list[Head], segment: int, end: float) -> str:
    """A segment's own notes of a token, or else a rest that stops with the segment."""
    first = heads[0]
    own = [
        head
        for head in heads
        if head.note.owner == segment and (head.note.sounds or head.note.end < end + EPSILON)
    ]
    if not own and not first.is_timed:
        return "r"
    if not own:
        length = min(first.note.end, end) - first.note.time
        return rest_token(length) if length > EPSILON else "."
    texts = [_with_whole_ties(head) for head in own]
    if own[0] is not first and (duration := _DURATION.search(first.text)):
        texts = [text if _DURATION.search(text) else duration[0] + text for text in texts]
    if own[0].note.end != first.note.end:  # a chord's first note gives its length
        texts.insert(0, rest_token(min(first.note.end, end) - first.note.time, is_visible=False))
    return " ".join(texts)


def _with_whole_ties(head: Head) -> str:
    text, note = head.text, head.note
    if not note.sounds:
        return text
    if not note.tied_on:
        text = re.sub(r"\[[<>]?", "", text).replace("_", "]")
    if not note.tied_from and not head.follows_tied_grace:
        text = "[" * ("_" in text) + re.sub(r"[]_][<>]?", "", text)
    return text
