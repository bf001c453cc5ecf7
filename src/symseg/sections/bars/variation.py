"""Other ways in which a user might bring the same piece, for the networks to train on."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from symseg.corpora.section_names import SUNG_NAMES
from symseg.piece import DEFAULT_VELOCITY, EPSILON, Floats, Meter, Piece, Tempo, Track
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.route import choose_track
from symseg.prepare.melody.skyline import skyline
from symseg.sections.bars.targets import Annotation

_MOST_PIANO_TRACKS = 3
_TRIADS = (np.arange(12)[:, None, None] + np.array([(0, 4, 7), (0, 3, 7)])).reshape(-1, 3) % 12
_REPEATED_WHOLE = (("exposition",), ("development",))


def varied(piece: Piece, known: Annotation, random: Generator) -> tuple[Piece, Annotation]:
    """A band loses players, a song may become a lead sheet, and a piano piece a performance."""
    piece = piece.by_program()
    if random.random() < 0.5:
        piece, known = _without_repeats(piece, known)
    is_song = any(name in SUNG_NAMES for names in known.names for name in names)
    if is_song and random.random() < 0.3 and len(pitched_tracks(piece)) > 1:
        return _as_lead_sheet(piece, random), known
    if len(np.unique(piece.track)) > _MOST_PIANO_TRACKS or piece.is_drum.any():
        piece = _thinned(piece, random)
    elif random.random() < 0.7:
        piece, known = _counted_otherwise(_performed(piece, random), known, random)
    else:
        piece = _thinned(piece, random) if random.random() < 0.3 else piece
    if random.random() < 0.2:  # as in a score
        piece = replace(piece, velocity=np.full(len(piece), DEFAULT_VELOCITY), tempos=())
    return piece, known


def _with_notes(piece: Piece, chosen: NDArray[np.bool_] | NDArray[np.int64]) -> Piece:
    names = ("onset", "duration", "pitch", "velocity", "track")
    return replace(piece, **{name: getattr(piece, name)[chosen] for name in names})


def _thinned(piece: Piece, random: Generator) -> Piece:
    """Without some tracks, unless that takes most of the notes."""
    is_kept = (random.random(len(piece.tracks)) > random.uniform(0.05, 0.4))[piece.track]
    is_kept &= ~piece.is_drum | (random.random() > 0.25)
    return _with_notes(piece, is_kept) if is_kept.mean() > 0.25 else piece


def _as_lead_sheet(piece: Piece, random: Generator) -> Piece:
    """The melody over a block chord for each bar, and for each half bar in which it changes."""
    track = choose_track(piece)
    melody = skyline(piece, track)
    lines = np.union1d(piece.bar_starts, [0.0, piece.end])
    halves = np.union1d(lines, (lines[:-1] + lines[1:]) / 2)
    band = _with_notes(piece, ~piece.is_drum & (piece.track != track))
    first = np.searchsorted(halves, band.onset + 0.125, "right") - 1
    weights = np.zeros((len(halves) + 1, 12))
    np.add.at(
        weights, (first, band.pitch % 12), np.minimum(band.duration, 2) * (1 + (band.pitch < 48))
    )
    weights[1::2] += 0.5 * weights[:-1:2]  # a chord tends to stay
    fit = weights[: len(halves) - 1, _TRIADS].sum(axis=2)
    chord = fit.argmax(axis=1)
    is_struck = (np.arange(len(chord)) % 2 == 0) | (np.diff(chord, prepend=0) != 0)
    struck = np.flatnonzero(is_struck & fit.any(axis=1))
    held = np.diff(halves[struck], append=piece.end)
    notes = np.column_stack([_TRIADS[chord[struck], 0] + 36, _TRIADS[chord[struck]] + 48])
    sung = np.round(piece.onset[melody] * 12) / 12
    is_legato = random.random() < 0.5
    lengths = np.diff(sung, append=piece.end) if is_legato else piece.duration[melody]
    sheet = replace(
        piece,
        onset=np.append(sung, np.repeat(halves[struck], 4)),
        duration=np.clip(np.append(lengths, np.repeat(held, 4)), 0.1, 4),
        pitch=np.append(piece.pitch[melody], notes),
        velocity=np.full(len(melody) + notes.size, DEFAULT_VELOCITY),
        track=np.repeat([0, 1], [len(melody), notes.size]),
        tracks=(Track(), Track()),
        tempos=piece.tempos[-1:] and (Tempo(0.0, np.median([t[1] for t in piece.tempos])),),
    )
    return _with_notes(sheet, np.argsort(sheet.onset, kind="stable"))


def _performed(piece: Piece, random: Generator) -> Piece:
    """On one track, with a player's timing, touch, dynamics and slips."""
    count, lines = len(piece), np.union1d(0.0, piece.bar_starts)

    def drift(bars: int) -> Floats:
        knots = lines[::bars]
        return np.interp(piece.onset, knots, random.normal(size=len(knots)))

    spread = random.uniform(0.01, 0.07)
    loudness = 0.4 * (piece.velocity - piece.velocity.mean() + piece.pitch - 60) + 64
    loudness += random.uniform(2, 9) * drift(4) + random.normal(0, 6, count)
    touch = np.exp(random.uniform(-0.6, 0.1) + 0.15 * drift(4) + random.normal(0, 0.25, count))
    pace = piece.tempos[0].quarters_per_minute if piece.tempos else random.uniform(50, 180)
    speeds = pace * np.exp(random.normal(0, random.uniform(0, 0.08), len(lines)))
    is_merged = random.random() < 0.75
    played = replace(
        piece,
        onset=np.maximum(piece.onset + spread * (drift(1) + random.normal(size=count)) / 1.4, 0),
        duration=piece.duration * touch,
        velocity=np.clip(loudness, 10, 127).astype(np.int64),
        track=piece.track * (not is_merged),
        tracks=(Track(),) if is_merged else piece.tracks,
        tempos=tuple(map(Tempo, lines.tolist(), speeds.tolist())),
    )
    order = np.argsort(played.onset, kind="stable")
    return _with_notes(played, order[np.append(True, random.random(count - 1) > 0.02)])


def _counted_otherwise(
    piece: Piece, known: Annotation, random: Generator
) -> tuple[Piece, Annotation]:
    """As a beat tracker might: in halved or doubled bars, or now and then losing the downbeat."""
    lines, way = piece.bar_starts, random.choice(4, p=(0.5, 0.15, 0.15, 0.2))
    if not way or len(lines) < 16:
        return piece, known
    if way == 1:
        lines = np.union1d(lines, (lines[1:-1] + lines[2:]) / 2)
    elif way == 2:
        lines = np.append(0.0, lines[1 + random.integers(2) :: 2])
    else:
        is_lost = np.cumsum(random.random(len(lines) - 1) < 0.02) % 3 == 2
        lines = np.append(0.0, lines[1:] - is_lost * np.diff(lines) * random.choice([0.25, 0.5]))
    scale = (2.0, 0.5, 1.0)[way - 1] if random.random() < 0.5 else 1.0
    counted = replace(
        piece,
        onset=piece.onset * scale,
        duration=piece.duration * scale,
        end=piece.end * scale,
        bar_starts=lines * scale,
        meters=(Meter(0.0, max(round(4 * scale * np.median(np.diff(lines))), 1), 16),),
        tempos=tuple(Tempo(quarter * scale, speed * scale) for quarter, speed in piece.tempos),
    )
    return counted, known.moved(lambda times: times * scale)


def _without_repeats(piece: Piece, known: Annotation) -> tuple[Piece, Annotation]:
    """Players often take neither of a sonata's repeats."""
    for name in _REPEATED_WHOLE:
        starts = np.append(piece.pickup, known.name_starts)
        own = [start for start, names in zip(starts, known.names, strict=True) if names == name]
        if len(own) == 2:
            piece, known = _without(piece, known, *piece.bar_starts[piece.bar_at(np.array(own))])
    return piece, known


def _without(piece: Piece, known: Annotation, start: float, end: float) -> tuple[Piece, Annotation]:
    def move(times: Floats) -> Floats:
        return np.asarray(times - np.clip(times - start, 0, end - start))

    kept = _with_notes(piece, (piece.onset < start - EPSILON) | (piece.onset > end - EPSILON))
    lines = np.unique(move(piece.bar_starts).round(6))
    shorter = replace(kept, onset=move(kept.onset), bar_starts=lines, end=piece.end - end + start)
    return replace(shorter, meters=piece.meters[:1], tempos=piece.tempos[:1]), known.moved(move)
