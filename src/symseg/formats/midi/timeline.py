"""A piece from notes and signatures that are timed in ticks, and the signatures of a piece."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_BARS, check_limit
from symseg.piece import EPSILON, Floats, Ints, Key, Meter, Piece, ProgramChange, Tempo, Track

_DEFAULT_METER = Meter(0.0, 4, 4)


class TickNotes(NamedTuple):
    time: Ints
    duration: Ints
    pitch: Ints
    velocity: Ints
    track: Ints
    program: Ints


class Conductor(NamedTuple):
    """What holds for all tracks."""

    resolution: int
    meters: Iterable[tuple[int, int, int]]  # tick, numerator and denominator
    tempos: Iterable[tuple[int, int]]  # tick, and microseconds to a quarter note
    keys: Iterable[tuple[int, int]]  # sharps, and 1 for minor


def assemble(notes: TickNotes, tracks: list[Track], conductor: Conductor) -> Piece:
    """Notes that start together go by track, and then keep their order, as MidiTok has them."""
    resolution = conductor.resolution
    if notes.time.min() < 0 or notes.duration.min() < 0:
        raise UnreadableError("damaged: a note's time is out of range")
    end = int((notes.time + notes.duration).max()) / resolution
    meters = _meters(conductor)
    bar_starts = _bar_starts(meters or (_DEFAULT_METER,), end)
    order = np.argsort(notes.time * (notes.track.max() + 1) + notes.track, kind="stable")
    keys = (
        Key((7 * sharps + 9 * bool(minor)) % 12, bool(minor)) for sharps, minor in conductor.keys
    )
    return Piece(
        onset=notes.time[order] / resolution,
        duration=notes.duration[order] / resolution,
        pitch=notes.pitch[order],
        velocity=notes.velocity[order],
        track=notes.track[order],
        end=end,
        bar_starts=bar_starts,
        meters=meters,
        key=next(keys, None),
        tempos=tuple(
            Tempo(tick / resolution, 60e6 / microseconds)
            for tick, microseconds in sorted(dict(conductor.tempos).items())
            if microseconds > 0 and tick >= 0
        ),
        tracks=_with_programs(tracks, notes, resolution),
        ticks_per_quarter=resolution,
    )


def _with_programs(tracks: list[Track], notes: TickNotes, resolution: int) -> tuple[Track, ...]:
    """Each track comes with one of its programs, and gets any others from its notes."""
    differs = notes.program != np.array([track.program for track in tracks])[notes.track]
    for index in np.bincount(notes.track[differs]).nonzero()[0]:
        own = np.flatnonzero(notes.track == index)
        own = own[np.argsort(notes.time[own], kind="stable")]
        firsts = own[np.diff(notes.program[own], prepend=-1) != 0]
        quarters = notes.time[firsts] / resolution
        tracks[index] = tracks[index]._replace(
            program=int(np.bincount(notes.program[own]).argmax()),
            programs=tuple(map(ProgramChange, quarters.tolist(), notes.program[firsts].tolist())),
        )
    return tuple(tracks)


def _meters(conductor: Conductor) -> tuple[Meter, ...]:
    """Of several signatures at one time the last holds, and 4/4 holds before the first."""
    at_tick = {
        tick: Meter(tick / conductor.resolution, numerator, denominator)
        for tick, numerator, denominator in conductor.meters
        if numerator and denominator and tick >= 0
    }
    if not at_tick:
        return ()
    first, *later = sorted(({0: _DEFAULT_METER} | at_tick).values())
    meters = [first]
    for meter in later:
        # A recorder may log the same signature again a few ticks late; that moves no bar line.
        sixteenths = 4 * (meter.quarter - meters[-1].quarter)
        if meter[1:] != meters[-1][1:] or abs(sixteenths - round(sixteenths)) < EPSILON:
            meters.append(meter)
    return tuple(meters)


def _bar_starts(meters: tuple[Meter, ...], end: float) -> Floats:
    """Each time signature starts a bar, even where the one before it is incomplete."""
    starts = np.array([meter.quarter for meter in meters])
    lengths = np.array([meter.bar_length for meter in meters])
    spans = np.minimum(np.append(starts[1:], end), end) - starts
    counts = np.maximum(np.ceil((spans - EPSILON) / lengths), 0).astype(np.int64)
    counts[0] = max(counts[0], 1)
    check_limit(counts.sum(), MAX_BARS, "bars")
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.asarray(np.repeat(starts, counts) + within * np.repeat(lengths, counts))


def signatures(piece: Piece) -> Iterator[tuple[float, int, int]]:
    """MIDI has no bar lines, so each irregular bar needs a signature."""
    if not piece.meters:
        return
    starts = piece.bar_starts.tolist() or [0.0]
    changes = [meter.quarter for meter in piece.meters]
    current = None
    for start, length in zip(starts, [*np.diff(starts).tolist(), None], strict=True):
        meter = piece.meters[max(bisect_right(changes, start + EPSILON) - 1, 0)]
        length = length or meter.bar_length or piece.end - start
        fitting = [
            (round(beats), unit)
            for unit in (1, 2, 4, 8, 16, 32, 64)
            if unit >= meter.denominator
            and abs((beats := length * unit / 4) - round(beats)) < EPSILON
        ]
        if fitting and fitting[0] != current and 0 < fitting[0][0] < 256:
            current = fitting[0]
            yield start, *current
