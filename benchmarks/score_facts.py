"""What a score's file literally says about each note and bar, to settle who read it rightly.

This is plain arithmetic on the file, and shares no code with either reader.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from symseg.core.text import lines_of
from symseg.formats.musicxml.container import parse_xml

_TYPES = "long breve whole half quarter eighth 16th 32nd 64th 128th 256th"
_VALUES = {name: 16 / 2**index for index, name in enumerate(_TYPES.split())}
ROUNDING = 0.02  # quarter notes


@dataclass
class NoteFacts:
    bar: int
    position: float | None = None  # in its bar, by the stated durations
    pitch: float | None = None
    follows_tie: bool = False  # a tie starts on the last note of its pitch in its part
    ends_tie: bool = False
    has_stray_end: bool = False  # of a tie for which no start is left
    is_silent: bool = False  # a cue note, a slash or a drum
    share: float = 0.0  # of its own meter's bar that is printed before it in its voice


@dataclass
class Facts:
    notes: dict = field(default_factory=dict)  # by place
    reaches: dict = field(default_factory=lambda: defaultdict(set))  # each bar's voices' ends
    sounds_until: dict = field(default_factory=lambda: defaultdict(float))  # in each bar
    oddities: dict = field(default_factory=lambda: defaultdict(set))  # by bar


class _Head(NamedTuple):
    pitch: str
    bar: int
    time: float
    starts: bool  # a tie
    ends: bool
    facts: NoteFacts


def musicxml_facts(text):
    root, facts = parse_xml(text), Facts()
    places = {note: place for place, note in enumerate(root.iter("note"))}
    directions = defaultdict(float)  # the last one in each bar
    meters = defaultdict(list)  # each part's length of each bar
    parts = []
    for part in root.iterfind("part"):
        divisions, transposition, meter, written = 1.0, 0.0, 4.0, []
        for bar, measure in enumerate(part.iterfind("measure")):
            position = onset = printed = printed_onset = 0.0
            meters[bar].append(meter := _meter_length(measure) or meter)
            for element in measure:
                divisions = float(element.findtext("divisions") or divisions)
                if (shift := element.find("transpose")) is not None:
                    octaves = float(shift.findtext("octave-change") or 0)
                    transposition = float(shift.findtext("chromatic")) + 12 * octaves
                duration = float(element.findtext("duration") or 0) / divisions
                if element.tag == "backup":
                    facts.reaches[bar].add(position)
                    position, printed = max(position - duration, 0.0), 0.0
                elif element.tag == "forward":
                    position += duration
                    facts.oddities[bar].add("gap")
                elif element.tag == "note" and element.find("grace") is None:
                    if element.find("chord") is None:
                        onset, position = position, position + duration
                        printed_onset, printed = printed, printed + _printed(element)
                    note = facts.notes[places[element]] = _note(element, bar, onset, transposition)
                    note.share = printed_onset / meter
                    ties = "start" in _ties(element) and not note.is_silent, note.ends_tie
                    written.append(_Head(str(note.pitch), bar, onset, *ties, note))
                    if element.find("rest") is None:
                        facts.sounds_until[bar] = max(facts.sounds_until[bar], onset + duration)
                    facts.oddities[bar].update(_oddities(element, duration))
                elif element.tag == "direction":
                    offset = float(element.findtext("offset") or 0) / divisions
                    directions[bar] = max(directions[bar], position + offset)
                if element.tag == "backup" and position:
                    facts.oddities[bar].add("gap")
            facts.reaches[bar].add(position)
        parts.append(written)
    for bar, position in directions.items():
        if position > max(facts.reaches[bar]) + ROUNDING:
            facts.oddities[bar].add("direction")
    _fit_meters(facts, {bar: own[0] for bar, own in meters.items() if len(set(own)) > 1})
    for heads in parts:
        _trace_ties([head._replace(time=round(head.facts.position, 6)) for head in heads])
    return facts


def _meter_length(measure):
    beats, unit = (measure.findtext(f"attributes/time/{tag}", "") for tag in ("beats", "beat-type"))
    return 4 * sum(map(int, beats.split("+"))) / int(unit) if unit.isdecimal() else None


def _fit_meters(facts, top_lengths):
    """Where parts are in different meters, each one's bar lasts as long as the top part's."""
    for bar, length in top_lengths.items():
        facts.oddities[bar].add("meters")
        facts.reaches[bar] = {length}
    for note in facts.notes.values():
        if note.bar in top_lengths:
            note.position = note.share * top_lengths[note.bar]


def _trace_ties(heads):
    last = {}  # for each pitch, its latest bar and how many ties start there
    for (pitch, bar, _), group in groupby(sorted(heads, key=lambda h: h[:3]), lambda h: h[:3]):
        unison = list(group)
        earlier_bar, starts = last.get(pitch, (bar, 0))
        starts *= bar - earlier_bar < 2
        for head in unison:
            head.facts.follows_tie |= starts > 0
            head.facts.has_stray_end |= head.ends and sum(h.ends for h in unison) > starts
        last[pitch] = bar, sum(head.starts for head in unison)


def _ties(note):
    return {tie.get("type") for tie in (*note.iter("tie"), *note.iter("tied"))}


def _note(note, bar, position, transposition):
    pitch = None
    if (written := note.find("pitch")) is not None:
        step = "C D EF G A B".index(written.findtext("step"))
        pitch = 12 * (int(written.findtext("octave")) + 1) + step + transposition
        pitch += float(written.findtext("alter") or 0)
    is_silent = pitch is None or note.find("cue") is not None
    is_silent |= note.findtext("notehead") == "slash"
    return NoteFacts(bar, position, pitch, ends_tie="stop" in _ties(note), is_silent=is_silent)


def _printed(note):
    printed = _VALUES.get(note.findtext("type"), 0) * (2 - 0.5 ** len(note.findall("dot")))
    if (tuplet := note.find("time-modification")) is not None:
        printed *= float(tuplet.findtext("normal-notes")) / float(tuplet.findtext("actual-notes"))
    return printed


def _oddities(note, duration):
    if note.find("time-modification") is not None:
        yield "tuplet"
    if note.find("rest") is not None and (
        note.findtext("type", "whole") == "whole" or note.find("rest").get("measure") == "yes"
    ):
        yield "bar rest"
    elif abs(_printed(note) - duration) > ROUNDING:
        yield "misprint"


def kern_facts(text):
    """A line's time is the sum of the durations before it, in the spine where that is longest."""
    facts, heads, bar, sums, disagree = Facts(), [], 0, [], False
    for index, line in enumerate(lines_of(text)):
        tokens = line.rstrip("\r\n").split("\t")
        if line.startswith("*"):
            sums = _respined(tokens, sums)
        elif line.startswith("=") and any(sums):
            if ";" in line:
                facts.oddities[bar].add("fermata")
            length = facts.sounds_until[bar] = max(filter(None, sums))
            facts.reaches[bar] = {length}
            bar, sums = bar + 1, [None if own is None else 0.0 for own in sums]
        if line[0] in "!*=" or not line.strip():
            continue
        moving = [c for c, token in enumerate(tokens) if token != "." and sums[c] is not None]
        position = max((sums[column] for column in moving), default=0.0)
        for column in moving:
            token, note = tokens[column], NoteFacts(bar, position)
            facts.notes[index, column] = note
            disagree |= position - sums[column] > ROUNDING
            sums[column] = position + _kern_duration(token.split()[0])
            for part in token.split():
                ties = (bool(re.search(signs, part)) for signs in (r"[\[_]", r"[\]_]"))
                heads.append(_Head(re.sub(r"[^A-Ga-g#-]", "", part), bar, index, *ties, note))
                note.ends_tie |= heads[-1].ends
    for each in range(bar + 1) if disagree else ():  # Verovio then pads the earlier bars too
        facts.oddities[each].add("spines")
    _trace_ties(heads)
    return facts


def _kern_duration(token):
    value = re.search(r"(\d+)(?:%(\d+))?(\.*)", token)
    if not value or "q" in token.lower():
        return 0.0
    return 4 * int(value[2] or 1) / (int(value[1]) or 0.5) * (2 - 0.5 ** len(value[3]))


def _respined(tokens, sums):
    """Each spine's sum after a line of interpretations. Any spine but **kern has None."""
    if tokens[0].startswith("**"):
        return [0.0 if token == "**kern" else None for token in tokens]
    counts = (
        2 if token == "*^" else 0 if token == "*-" or token == left == "*v" else 1
        for token, left in zip(tokens, ["", *tokens], strict=False)
    )
    return [own for own, count in zip(sums, counts, strict=True) for _ in range(count)]
