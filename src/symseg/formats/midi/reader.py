"""Standard MIDI files of formats 0, 1 and 2, karaoke files and RIFF MIDI.

Markers, lyrics and other text never reach the piece, not even through its length.
"""

from typing import Any

import numpy as np
from symusic import Score

from symseg.core.errors import UnreadableError
from symseg.core.limits import MAX_BARS, MAX_FILE_BYTES, MAX_NOTES, check_limit
from symseg.formats.midi.chunks import plain_midi
from symseg.piece import EPSILON, Floats, Key, Meter, Piece, Tempo, Track

_DEFAULT_METER = Meter(0.0, 4, 4)
_NOTE_FIELDS = ("time", "duration", "pitch", "velocity")


def read_midi(data: bytes) -> Piece:
    check_limit(len(data), MAX_FILE_BYTES, "bytes")
    try:
        score = Score.from_midi(plain_midi(data))
    except (RuntimeError, ValueError):
        try:
            score = Score.from_midi(plain_midi(data, check_events=True))
        except (RuntimeError, ValueError) as error:
            raise UnreadableError(f"damaged: {error}") from error
    return piece_from_symusic(score)


def piece_from_symusic(score: Any) -> Piece:
    """Tracks keep their order, even those without notes, and so do notes that start together:
    MidiTok's tokens depend on both."""
    score = score.to("tick")
    resolution = score.ticks_per_quarter
    if not score.note_num():
        raise UnreadableError("it holds no notes")
    check_limit(score.note_num(), MAX_NOTES, "notes")
    tracks = list(score.tracks)
    notes = [track.notes.numpy() for track in tracks]
    time, duration, pitch, velocity = (
        np.concatenate([part[field] for part in notes], dtype=np.int64) for field in _NOTE_FIELDS
    )
    if time.min() < 0 or duration.min() < 0:
        raise UnreadableError("damaged: a note's time is out of range")
    track = np.repeat(np.arange(len(notes)), [len(part["time"]) for part in notes])
    order = np.argsort(time, kind="stable")
    end = int((time + duration).max()) / resolution
    meters = _meters(score)
    return Piece(
        onset=time[order] / resolution,
        duration=duration[order] / resolution,
        pitch=pitch[order],
        velocity=velocity[order],
        track=track[order],
        end=end,
        bar_starts=_bar_starts(meters or (_DEFAULT_METER,), end),
        meters=meters,
        key=_key(score),
        tempos=_tempos(score),
        tracks=tuple(Track(_name(track), track.program, track.is_drum) for track in tracks),
        ticks_per_quarter=resolution,
    )


def _name(track: Any) -> str:
    try:
        return str(track.name)
    except UnicodeDecodeError:
        return ""


def _meters(score: Any) -> tuple[Meter, ...]:
    """Of several signatures at one time the last holds, and 4/4 holds before the first."""
    at_tick = {
        sign.time: Meter(sign.time / score.ticks_per_quarter, sign.numerator, sign.denominator)
        for sign in score.time_signatures
        if sign.numerator and sign.denominator and sign.time >= 0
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


def _tempos(score: Any) -> tuple[Tempo, ...]:
    events = score.tempos.numpy()
    at_tick = dict(zip(events["time"].tolist(), events["mspq"].tolist(), strict=True))
    return tuple(
        Tempo(tick / score.ticks_per_quarter, 60e6 / microseconds)
        for tick, microseconds in sorted(at_tick.items())
        if microseconds > 0 and tick >= 0
    )


def _key(score: Any) -> Key | None:
    if not len(score.key_signatures):
        return None
    signature = score.key_signatures[0]
    minor = bool(signature.tonality)
    return Key((7 * signature.key + 9 * minor) % 12, minor)
