"""A keyboard or chamber texture as the network hears it: beat by beat, from all its voices.

Each beat has four slots, so that a phrase can start on an upbeat. Nothing depends on the key, on
the dynamics, or on how the voices are shared among tracks.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from symseg.phrases.learned.cue_rows import (
    TURN,
    Cues,
    one_hot,
    outline,
    previous,
)
from symseg.phrases.learned.echoes import find_echoes
from symseg.phrases.learned.repeats import find_repeats
from symseg.phrases.learned.sound import Sound, change_across, keys_of, sound_in, sums_around
from symseg.piece import EPSILON, Floats, Ints, Piece, Singles
from symseg.prepare.bars import meter_lengths

SLOTS = 4
TEXTURE_CUES = 237
_EARLY = 0.25  # of a slot
_MOST_BEATS_IN_A_BAR = 12
_LONGEST_SILENCE = 16  # beats that are heard of a stretch in which nothing is struck
_KEY_REACH = 12  # beats
_CLASSES = np.arange(12)


class HeardTexture(NamedTuple):
    edges: Floats  # the start of each beat and then the end, in quarter notes
    bars: Floats  # the same times in bars; whole numbers are bar lines
    kinds: list[tuple[str, Singles]]  # kinds of cue, with a row for each beat
    views: Ints  # the respects in which a passage may return
    pauses: Floats  # how much the place before each beat looks like a boundary

    def __len__(self) -> int:
        return len(self.pauses)

    def slots_of(self, quarters: Floats) -> Ints:
        """Counted from the first beat's first."""
        return _slots_of(quarters, self.edges)


def hear_texture(piece: Piece, split: float = 1.0) -> HeardTexture:
    """`split` divides the beats, as if the meter were written otherwise."""
    edges, bars = _beats(piece, split)
    count = len(edges) - 1
    slot_edges = np.interp(np.arange(SLOTS * count + 1) / SLOTS, np.arange(count + 1), edges)
    sound, slot = sound_in(piece, slot_edges, _EARLY), _slots_of(piece.onset, edges)
    voices = _Voices.of(piece, slot, sound, np.diff(slot_edges))
    chroma = np.sqrt(np.minimum(sound.chroma, 1).reshape(count, SLOTS, 12).sum(axis=1) / SLOTS)
    bass, top = _held_on(voices.bass), _held_on(voices.top)
    lowest = bass.reshape(count, SLOTS).min(axis=1)
    rhythm = _rhythm(voices, sound)
    pauses = np.minimum(previous(rhythm[-1][SLOTS - 1 :: SLOTS]), 3) + (bars[:-1] % 1 == 0)
    views = _views(voices, top, lowest)
    echoes = find_echoes(np.array([views[0], 16 * views[1] + views[2] % 16]), pauses)
    per_bar = max(round(count / (bars[-1] - bars[0])), 1)
    kinds: dict[str, list[Any]] = {
        "rhythm": [_by_slot(rhythm), *_turns(voices, top, bass, per_bar)],
        "rests": [_by_slot(_rests(voices, sound, top, bass))],
        "pitch": [_by_slot(_contour(top, bass))],
        "harmony": _harmony(chroma, lowest, top[::SLOTS], per_bar),
        "bars": _meter(piece, edges, bars),
        "repeats": [echoes.T],
    }
    stacked = [(name, np.vstack(rows, dtype=np.float32).T) for name, rows in kinds.items()]
    return HeardTexture(edges, bars, stacked, views, pauses)


def texture_cues(texture: HeardTexture, beats: slice, without: Collection[str] = ()) -> Cues:
    repeats = find_repeats(texture.views[:, beats])
    bars = texture.bars[beats.start : beats.stop + 1]
    kinds = [
        ("outline", outline(len(bars) - 1)),
        ("repeats", repeats.cues),
        *((name, cues[beats]) for name, cues in texture.kinds),
    ]
    shown = [np.zeros_like(cues) if name in without else cues for name, cues in kinds]
    units = np.concatenate(shown, axis=1, dtype=np.float32)
    # These phrases are twice as long as a song's.
    return Cues.of(units, bars, repeats.pairs, without, bars_in_measure=2)


def _beats(piece: Piece, split: float) -> tuple[Floats, Floats]:
    """Without a meter, a beat is a quarter note; without bar lines, a bar has four."""
    end = max(piece.end, float(piece.onset[-1]) + 1)
    lines = piece.bar_starts if len(piece.bar_starts) > 1 else np.zeros(1)
    closing = (meter_lengths(piece, lines[-1:])[0][0] or 4.0) if len(lines) > 1 else 4.0
    later = np.unique(np.floor((piece.onset - lines[-1]) / closing + 0.02).clip(0))
    lines = np.union1d(lines, lines[-1] + closing * np.concatenate([later, later + 1]))
    if piece.pickup:
        lines[0] = piece.pickup - piece.meters[0].bar_length
    beat = meter_lengths(piece, lines[:-1].clip(0))[1] / split
    counts = np.clip(np.rint(np.diff(lines) / beat), 1, _MOST_BEATS_IN_A_BAR).astype(np.int64)
    bar = np.repeat(np.arange(len(counts)), counts)
    into = np.arange(len(bar)) - np.repeat(np.cumsum(counts) - counts, counts)
    bars = np.append(bar + into / counts[bar], len(counts))
    edges = np.interp(bars, np.arange(len(lines)), lines)
    struck = np.bincount(_slots_of(piece.onset, edges) // SLOTS, minlength=len(bar))
    is_heard = (sums_around(struck, _LONGEST_SILENCE, 1) > 0) & (edges[:-1] < end - EPSILON)
    heard = np.flatnonzero(is_heard | (struck > 0))
    heard = np.append(heard, heard[-1] + 1)
    return edges[heard], bars[heard]


def _slots_of(quarters: Floats, edges: Floats) -> Ints:
    places = np.interp(quarters, edges, SLOTS * np.arange(len(edges))) + _EARLY
    return np.minimum(places.astype(np.int64), SLOTS * (len(edges) - 1) - 1)


class _Voices(NamedTuple):
    """A value for each slot. A pitch is -1 where that voice strikes nothing."""

    struck: Ints
    top: Ints
    bass: Ints
    top_length: Floats  # in slots

    @classmethod
    def of(cls, piece: Piece, slot: Ints, sound: Sound, widths: Floats) -> "_Voices":
        top, bass, length = np.full(len(widths), -1), np.full(len(widths), -1), widths * 0
        is_top, is_bass = piece.pitch >= sound.highest[slot], piece.pitch <= sound.lowest[slot]
        top[slot[is_top]], bass[slot[is_bass]] = piece.pitch[is_top], piece.pitch[is_bass]
        np.maximum.at(length, slot[is_top], piece.duration[is_top])
        return cls(np.bincount(slot, minlength=len(widths)), top, bass, length / widths)


def _last_where(flags: Any) -> Ints:
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), np.argmax(flags)))


def _held_on(pitches: Ints) -> Ints:
    return pitches[_last_where(pitches >= 0)]


def _by_slot(rows: list[Any]) -> Floats:
    """From rows over the slots, rows over the beats: one for each of their slots."""
    by_beat = np.array(rows, float).reshape(len(rows), -1, SLOTS)
    return by_beat.swapaxes(1, 2).reshape(len(rows) * SLOTS, -1)


def _rhythm(voices: _Voices, sound: Sound) -> list[Any]:
    index = np.arange(len(voices.top))
    waits = [index - _last_where(flags) for flags in (voices.top >= 0, voices.struck > 0)]
    return [
        voices.struck > 0,
        np.log1p(voices.struck),
        voices.top >= 0,
        voices.bass >= 0,
        *(np.log1p(wait.clip(0)) for wait in waits),
    ]


def _rests(voices: _Voices, sound: Sound, top: Ints, bass: Ints) -> list[Any]:
    """An outer voice rests where what is left lies well inside the last notes that it struck."""
    is_silent = sound.highest < 0
    high, low = (sums_around(voice, 2 * SLOTS, 0) / (2 * SLOTS) for voice in (top, bass))
    return [
        2 * is_silent,
        np.clip((high - sound.highest) / 12, 0, 2) * ~is_silent,
        np.clip((sound.lowest - low) / 12, 0, 2) * (np.arange(len(low)) >= 2 * SLOTS),
        np.log1p(np.minimum(voices.top_length, 32)) / 2,
        np.log1p(sound.chroma.sum(axis=1)),
    ]


def _contour(top: Ints, bass: Ints) -> list[Any]:
    step = np.diff(top, prepend=top[0])
    return [
        np.clip(step / 3, -1, 1),
        np.minimum(np.abs(step) / 6, 2),
        np.clip((top - np.median(top)) / 10, -2, 2),
        np.clip((bass - np.median(bass)) / 10, -2, 2),
    ]


def _turns(voices: _Voices, top: Ints, bass: Ints, per_bar: int) -> list[Floats]:
    """How the motion and the register change across each beat's start."""
    played = [voices.struck, voices.top >= 0, voices.bass >= 0]
    levels = np.array([*played, top / 12, bass / 12]).reshape(5, -1, SLOTS).mean(axis=2).T
    levels[:, :3] = np.sqrt(levels[:, :3])
    levels -= levels.mean(axis=0)
    return [
        np.clip(
            2 * (sums_around(levels, 0, reach) - sums_around(levels, reach, 0)).T / reach, -3, 3
        )
        for reach in (per_bar, 3 * per_bar)
    ]


def _harmony(chroma: Floats, bass: Ints, top: Ints, per_bar: int) -> list[Any]:
    """The chord over its bass, and in the key of the beats around it: a cadence shows in both."""
    origin = int(bass[0])
    home = keys_of(chroma.sum(axis=0), origin)
    past, coming, key = (
        keys_of(sums_around(chroma, before, after), origin)
        for before, after in (
            (2 * _KEY_REACH, 1),
            (0, 2 * _KEY_REACH),
            (_KEY_REACH, _KEY_REACH // 2),
        )
    )
    return [
        *(np.take_along_axis(chroma, (_CLASSES + low[:, None]) % 12, 1).T for low in (bass, key)),
        *(one_hot(pitch % 12, 0, 11) for pitch in (bass - np.roll(bass, 1), bass - key, top - key)),
        (top - bass) % 12 == np.array([[0], [3], [4], [7]]),
        (bass - home) % 12 == np.array([[0], [7]]),
        (bass - past) % 12 == np.array([[0], [7]]),
        [key >= 12, key == home, (key - home) % 12 == 7, past != coming],
        *(2 * change_across(chroma, reach) for reach in (1, per_bar, 2 * per_bar)),
    ]


def _meter(piece: Piece, edges: Floats, bars: Floats) -> list[Any]:
    share, bars = np.minimum(np.diff(bars), 1), bars[:-1]
    since, until = bars - np.ceil(bars[0] - 0.3), np.floor(bars[-1]) + 1 - bars
    cycles = np.vstack([bars, 2 * bars, since / np.array([[2], [4], [8]]), until / 4])
    density = np.log2(len(np.unique(piece.onset.round(1))) / len(bars))
    return [
        np.cos(TURN * cycles),
        np.sin(TURN * cycles),
        2 * (bars % 1 == 0),
        one_hot(1 / share, 1, 6),
        np.clip(np.log2(np.diff(edges)), -2, 2),
        np.isin(np.diff(edges).round(3), (0.375, 0.75, 1.5, 3)),  # a dotted beat
        np.full(len(bars), np.clip(density - 1, -2, 2)),
        np.full(len(bars), np.clip(np.log(len(bars) / 256), -3, 3)),
    ]


def _views(voices: _Voices, top: Ints, bass: Ints) -> Ints:
    """For each beat: its pitches, its top voice's ups and downs, and its rhythm."""
    is_top = voices.top >= 0
    moves = is_top * (2 + np.sign(np.diff(top, prepend=top[0])))
    kinds = (voices.struck > 0) + 2 * is_top
    pitches, contour, rhythm = (
        values.reshape(-1, SLOTS) @ base ** np.arange(SLOTS)
        for values, base in ((is_top * (1 + top % 12), 13), (moves, 4), (kinds, 4))
    )
    return np.array([12 * pitches + bass % 12, contour, rhythm])
