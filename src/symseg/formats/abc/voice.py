"""One voice of an ABC tune, which turns its tokens into notes at their times and pitches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from symseg.formats.abc.fields import Clef, parse_length, parse_sign
from symseg.formats.abc.tokens import note_parts, notes_within
from symseg.formats.abc.words import Underlay
from symseg.formats.reading import PITCH_CLASSES, ReadingBuilder
from symseg.piece import EPSILON, Key, Meter

_MOST_JOINED_BARS = 64
_DEEPEST_TUPLET = 4
_TUPLET_SPANS = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}

# An accidental, a name, the share of its chord's length, and a tie. Plain tuples unpack fastest.
_Head = tuple[str, str, float, str]


@dataclass
class VoiceSettings:
    """What fields set. Each voice starts with a copy of the header's."""

    unit: float = 0.0
    meter: Meter | None = None
    key: Key | None = None
    signature: dict[str, int] = field(default_factory=dict)
    clef: Clef = field(default_factory=Clef)
    midi_transpose: int = 0
    on_drum_channel: bool = False
    program: int = 0
    propagation: str = "pitch"  # how far an accidental reaches: "not", "octave" or "pitch"


@dataclass
class _Tuplet:
    ratio: float
    notes_left: int
    may_nest: bool


class AbcVoice:
    def __init__(self, reading: ReadingBuilder, track: int, settings: VoiceSettings) -> None:
        self.reading = reading
        self.track = track
        self.settings = settings
        self.time = 0.0
        self.opens_line = True
        self.ends_phrase = False
        self._accidentals: dict[str, int] = {}
        self._pitches: dict[str, int] = {}  # of names without a sign, until something changes them
        self._shift = 0  # semitones from written to sounding
        self._is_settled = False
        self._own_tracks: dict[bool, int] = {}  # by whether they are drums
        self._bar_starts = [0.0]
        self.underlay = Underlay(self._bar_starts)
        self._last_chord: tuple[Sequence[_Head], int] = (), 0  # with the index of its last note
        self._tied: dict[str, tuple[int, float]] = {}  # a tie carries its accidental onwards
        self.tuplets: list[_Tuplet] = []
        self._broken_ratio = 1.0
        self._overlaid_until = 0.0
        self._overlaid_bars = 0  # still to come
        self._long_overlay_start: float | None = None

    @property
    def opens_bar(self) -> bool:
        return self.time == self._bar_starts[-1]

    def unsettle(self) -> None:
        """Have changed settings take effect, but only once a note is struck."""
        self._is_settled = False
        self._pitches = {}

    def cancel_accidentals(self) -> None:
        self._accidentals, self._pitches = {}, {}

    def _settle(self) -> None:
        settings, reading = self.settings, self.reading
        is_drum = settings.on_drum_channel or settings.clef.is_percussion
        self._shift = 0 if is_drum else settings.clef.shift(settings.midi_transpose)
        if is_drum not in self._own_tracks:
            track = reading.tracks[self.track]._replace(program=settings.program, is_drum=is_drum)
            if self._own_tracks:  # a player who changes between drums and pitched notes
                self.track = reading.add_track(track)
            reading.tracks[self.track] = track
            self._own_tracks[is_drum] = self.track
        self.track = self._own_tracks[is_drum]
        if settings.key and not is_drum and not reading.key:
            reading.key = Key((settings.key.tonic + self._shift) % 12, settings.key.minor)
        self._is_settled = True

    def read_run(self, run: list[str], offsets: Sequence[int], column: int) -> None:
        """Notes, rests, chords and plain bar lines, which stand in a line from that column on."""
        reading, notes, unit = self.reading, self.reading.notes, self.settings.unit
        for own_width, width, units, broken, heads in map(_parsed, run):
            column += width
            if not heads:
                self.read_bar_line()
                continue
            time, length, place = self.time, unit * units, offsets[column - own_width]
            if broken or self._broken_ratio != 1.0 or self.tuplets:
                length = self._in_rhythm(length, broken)
            for sign, name, share, tie in heads:
                if sign or (pitch := self._pitches.get(name)) is None:
                    if name in "zx":
                        reading.rest(time, length * share, place)
                        continue
                    pitch = self._struck_pitch(sign, name)
                if name in self._tied and not sign:
                    held, until = self._tied[name]
                    pitch = held if abs(until - time) < EPSILON else pitch
                notes.append((time, length * share, pitch, self.track, place, place))
                if tie:
                    self._tied[name] = reading.tie(len(notes) - 1)
            self.time = time + length * heads[0][2]  # a chord is as long as its first note
            last_heads = heads
            if self.ends_phrase:
                reading.start_phrase(self.track, self.time)
                self.ends_phrase = False
        self._last_chord = last_heads, len(notes) - 1
        reading.check_size()

    def _in_rhythm(self, length: float, broken: str) -> float:
        """Under a broken rhythm on either side of the note, and its tuplets."""
        length *= self._broken_ratio
        self._broken_ratio = 1.0
        if broken:
            shortened = 0.5 ** min(len(broken), 4)
            own_ratio = 2 - shortened if broken[0] == ">" else shortened
            length *= own_ratio
            self._broken_ratio = 2 - own_ratio
        if self.tuplets:
            for tuplet in self.tuplets:
                length *= tuplet.ratio
                tuplet.notes_left -= 1
            self.tuplets = [tuplet for tuplet in self.tuplets if tuplet.notes_left]
        return length

    def _struck_pitch(self, sign: str, name: str) -> int:
        if not self._is_settled:
            self._settle()
        self.reading.check_pitch(pitch := self._pitch(sign, name))
        if not sign:
            self._pitches[name] = pitch
        return pitch

    def _pitch(self, sign: str, name: str) -> int:
        natural, letter = _natural_pitch(name)
        alteration = self.settings.signature.get(letter, 0)
        if sign or self._accidentals:
            reach = letter if self.settings.propagation == "pitch" else str(natural)
            alteration = parse_sign(sign) if sign else self._accidentals.get(reach, alteration)
            if sign and self.settings.propagation != "not":
                self._accidentals[reach], self._pitches = alteration, {}
        return natural + alteration + self._shift

    def read_graces(self, graces: str) -> None:
        """Grace notes are left out, but their accidentals hold like any other."""
        for sign, name, _, _ in notes_within(graces):
            if sign and name not in "zx":
                self._pitch(sign, name)

    def tie(self) -> None:
        """Tie the notes of the last chord that have no tie of their own."""
        (heads, last), self._last_chord = self._last_chord, ((), 0)
        struck = [(name, tie) for _, name, _, tie in heads if name not in "zx"]
        for index, (name, tie) in enumerate(struck, last + 1 - len(struck)):
            if not tie:
                self._tied[name] = self.reading.tie(index)

    def read_bar_line(self) -> None:
        if self._accidentals:
            self.cancel_accidentals()
        if self._overlaid_bars > 1 or self._long_overlay_start is not None:
            self._overlaid_bars -= 1
        elif self._overlaid_bars or self._overlaid_until > self.time:
            self.time, self._overlaid_bars = max(self.time, self._overlaid_until), 0
        time, start, meter = self.time, self._bar_starts[-1], self.settings.meter
        # Essen leaves out the bar line at the end of a line. Restore it from the meter alone:
        # a bar of double length would give the phrase's end away.
        bars = (time - start) / meter.bar_length if meter else 0
        if meter and 1 < bars < _MOST_JOINED_BARS and abs(bars - round(bars)) < EPSILON:
            for bar in range(1, round(bars)):
                self.reading.bar_line(start + bar * meter.bar_length)
        self.reading.bar_line(time)
        if time > start:
            self._bar_starts.append(time)

    def read_overlay(self, sign: str) -> None:
        """Each `&` goes back a bar, or between `(&` and `&)` to where the group began."""
        self._overlaid_until = max(self._overlaid_until, self.time)
        if sign == "(&":
            self._long_overlay_start = self.time
        elif sign == "&)" and self._long_overlay_start is not None:
            self.time, self._long_overlay_start = self._overlaid_until, None
        elif self._long_overlay_start is not None:
            self.time = self._long_overlay_start
        else:
            self._overlaid_bars = bars = sign.count("&")
            at_bar_line = bars > 1 and self.opens_bar
            self.time = self._bar_starts[max(0, len(self._bar_starts) - bars - at_bar_line)]

    def read_bars_rest(self, count: int, place: int) -> None:
        length = self.settings.meter.bar_length if self.settings.meter else 4.0
        for bar in range(count):
            if bar:
                self.read_bar_line()
            self.reading.rest(self.time, length, None if bar else place)
            self.time += length

    def read_tuplet(self, text: str) -> None:
        """`p:q:r` puts p notes into the time of q, for the next r notes."""
        notes, span, count = (int(part or 0) for part in [*text.split(":"), "", ""][:3])
        meter = self.settings.meter
        compound = meter and meter.is_compound
        ratio = (span or _TUPLET_SPANS.get(notes, 3 if compound else 2)) / notes
        tuplet = _Tuplet(ratio, count or notes, may_nest=bool(count))
        # People write (3A2B for two notes, so only a tuplet that counts its notes holds another.
        outer = [t for t in self.tuplets if t.may_nest and t.notes_left >= tuplet.notes_left]
        self.tuplets = [*outer[-_DEEPEST_TUPLET:], tuplet]


@lru_cache(maxsize=4096)
def _parsed(note: str) -> tuple[int, int, float, str, Sequence[_Head]]:
    """Its width without and with what is passed over, its units, broken rhythm and heads."""
    if note.endswith("|"):
        return 1, len(note), 0.0, "", ()
    start, heads, length, broken = note_parts(note)
    units = parse_length(length)
    shares = tuple((sign, name, parse_length(own), tie) for sign, name, own, tie in heads)
    return len(note) - start, len(note), units, broken, shares


@lru_cache(maxsize=256)
def _natural_pitch(name: str) -> tuple[int, str]:
    """The pitch of a note's name with no accidental, and its capital letter."""
    octave = name[0].islower() + name.count("'") - name.count(",")
    letter = name[0].upper()
    return 60 + 12 * octave + PITCH_CLASSES[letter], letter
