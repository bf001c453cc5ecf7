"""A dance tune in ABC as it is played, with its strains. What needs a guess is refused."""

import re
from bisect import bisect_left
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from symseg.core.errors import SymsegError
from symseg.formats.abc.lines import MusicLine, TuneLines
from symseg.formats.abc.tokens import TOKEN
from symseg.formats.reading import Reading
from symseg.piece import EPSILON, Piece
from symseg.segmentation import Segmentation

_JUMP = re.compile(r"^S$|(?i:segno|coda|fine\b|da ?capo|\bd\.? ?[cs]\b(?<![\"(]d[cs])|\bbis\b)")
_ENDING = re.compile(r"\[\d[\d,-]*")
_CLOSES = re.compile(r":[|:\]]")
_OPENS = re.compile(r"[|:\[]:")
_DOUBLE_BAR = re.compile(r"\|\||\|\]|\[\|")
_FEWEST_BARS = 3  # a strain of four bars may lack its upbeat

_Stretch = tuple[float, float]
# A strain's name, or none for an upbeat outside its repeat, and what is played once through.
_Playing = tuple[str, list[_Stretch]]


class UnclearFormError(SymsegError):
    """The signs leave open how the tune is played."""


def played_tune(text: str, reading: Reading) -> tuple[Piece, Segmentation]:
    """The tune in whole bars, and a segment from the first downbeat of each strain played."""
    piece = reading.piece
    if len(piece.meters) != 1 or len(piece.tracks) != 1 or len(piece.tempos) > 1:
        raise UnclearFormError("not one voice in one meter and tempo")
    bar = piece.meters[0].bar_length
    signs = _signs(text, reading)
    notes, onsets, durations, starts, names = [], [], [], [], []
    now = 0.0
    for name, stretches in _playings(signs, bar):
        if name:
            starts.append(now)
            names.append(name)
        for start, end in stretches:
            lines = piece.bar_starts[(piece.bar_starts > start) & (piece.bar_starts < end)]
            bars = (lines - start + now - piece.pickup) / bar
            if np.any(np.abs(bars - bars.round()) > EPSILON):
                raise UnclearFormError("its bars don't add up when it is played")
            own = np.arange(*piece.note_at(np.array([start, end])))
            notes.append(own)
            onsets.append(piece.onset[own] - start + now)
            durations.append(np.minimum(piece.duration[own], end - piece.onset[own]))
            now += end - start
    if len(set(names)) < 2:
        raise UnclearFormError("fewer than two strains")
    order = np.concatenate(notes)
    played = replace(
        piece,
        onset=np.concatenate(onsets).round(9),
        duration=np.concatenate(durations).round(9),
        pitch=piece.pitch[order],
        velocity=piece.velocity[order],
        track=piece.track[order],
        end=round(now, 9),
        bar_starts=np.union1d(0.0, np.arange(piece.pickup, now - EPSILON, bar)),
    )
    downbeats = piece.pickup + bar * np.ceil((np.array(starts[1:]) - piece.pickup) / bar - EPSILON)
    return played, Segmentation(downbeats, labels=tuple(names))


def _signs(text: str, reading: Reading) -> dict[float, str]:
    """Repeat signs, endings and double bars by their time, with the end as a double bar."""
    places, times = zip(*sorted((at, time) for time, at in reading.anchors.items()), strict=True)
    times = (*times, reading.piece.end)
    signs: dict[float, str] = {}
    for line in TuneLines(text).lines:
        if not isinstance(line, MusicLine):
            continue
        for token in TOKEN.finditer(line.text):
            sign = token[0].strip()
            if token.lastgroup == "silent" and _JUMP.search(sign):
                raise UnclearFormError(f"a jump: {sign}")
            if (token.lastgroup == "bar" and sign != "|") or _ENDING.fullmatch(sign):
                time = round(times[bisect_left(places, line.offsets[token.start()])], 9)
                signs[time] = f"{signs.get(time, '')} {sign}"
    return signs | {times[-1]: f"{signs.get(times[-1], '')} |]"}


def _playings(signs: dict[float, str], bar: float) -> list[_Playing]:
    """As the ABC standard has it, a repeat with no start goes back to the last sign."""
    playings: list[_Playing] = []
    names = iter(ascii_uppercase)
    start, is_open = 0.0, False
    endings: list[float] = []
    for time, sign in signs.items():
        closes = bool(_CLOSES.search(sign))
        if number := "".join(filter(str.isdigit, sign)):
            if (number, closes, len(endings)) not in (("1", False, 0), ("2", True, 1)):
                raise UnclearFormError("endings other than a first and a second")
            endings.append(time)
            continue
        if not (closes or _OPENS.search(sign) or _DOUBLE_BAR.search(sign)):
            raise UnclearFormError(f"an unknown sign:{sign}")
        if time - start < bar - EPSILON and not closes and not is_open and not endings:
            playings.append(("", [(start, time)]))
        elif time - start < _FEWEST_BARS * bar or not (name := next(names, "")):
            raise UnclearFormError("signs too close together to mark strains")
        else:
            playings += [(name, own) for own in _passes(start, endings, time, closes, is_open, bar)]
        start, is_open, endings = time, bool(_OPENS.search(sign)), []
    return playings


def _passes(
    start: float, endings: list[float], end: float, closes: bool, is_open: bool, bar: float
) -> list[list[_Stretch]]:
    """The stretches of each time through a strain."""
    match endings:
        case [] if closes:
            return [[(start, end)], [(start, end)]]
        case [] if not is_open:
            return [[(start, end)]]
        case [first, second] if not closes and abs(end - 2 * second + first) < bar - EPSILON:
            return [[(start, second)], [(start, first), (second, end)]]
    raise UnclearFormError("a repeat or an ending that doesn't close")
