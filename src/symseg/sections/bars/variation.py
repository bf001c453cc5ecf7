"""Other ways in which a user might bring the same piece, for the networks to train on."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from symseg.corpora.section_names import SUNG_NAMES
from symseg.piece import DEFAULT_VELOCITY, EPSILON, Floats, Ints, Meter, Piece, Tempo, Track
from symseg.prepare.bars import nearest_lines
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.route import choose_track
from symseg.prepare.melody.skyline import skyline
from symseg.sections.bars.targets import Annotation

_MOST_PIANO_TRACKS = 3
_FEWEST_SECTIONS = 4
_TRIADS = (np.arange(12)[:, None, None] + np.array([(0, 4, 7), (0, 3, 7)])).reshape(-1, 3) % 12


def varied(piece: Piece, known: Annotation, random: Generator) -> tuple[Piece, Annotation]:
    """The form changes, a band loses players, a song may become a lead sheet, and a piano piece a
    performance."""
    piece = piece.by_program()
    if random.random() < 0.8:
        piece, known = _with_other_repeats(piece, known, random)
    is_song = any(name in SUNG_NAMES for names in known.names for name in names)
    is_marked = known.coarse is not None and known.fine is None
    if is_song and is_marked and len(known.names) > _FEWEST_SECTIONS and random.random() < 0.55:
        piece, known = _with_other_sections(piece, known, random)
        if random.random() < 0.4:
            return piece, known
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


def _thinned(piece: Piece, random: Generator) -> Piece:
    """Without some tracks, unless that takes most of the notes."""
    is_kept = (random.random(len(piece.tracks)) > random.uniform(0.05, 0.4))[piece.track]
    is_kept &= ~piece.is_drum | (random.random() > 0.25)
    return piece.only(np.flatnonzero(is_kept)) if is_kept.mean() > 0.25 else piece


def _as_lead_sheet(piece: Piece, random: Generator) -> Piece:
    """The melody over a block chord for each bar, and for each half bar in which it changes."""
    track = choose_track(piece)
    melody = skyline(piece, track)
    lines = np.union1d(piece.bar_starts, [0.0, piece.end])
    halves = np.union1d(lines, (lines[:-1] + lines[1:]) / 2)
    band = piece.only(np.flatnonzero(~piece.is_drum & (piece.track != track)))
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
    return sheet.only(np.argsort(sheet.onset, kind="stable"))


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
    return played.only(order[np.append(True, random.random(count - 1) > 0.02)])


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


def _with_other_sections(
    piece: Piece, known: Annotation, random: Generator
) -> tuple[Piece, Annotation]:
    """Another cut of a song, with a few runs of its sections left out or played again."""
    order = list(range(len(known.names)))
    for _ in range(random.integers(1, 4)):
        first, count = random.integers(1, len(order) - 1), random.integers(1, 4)
        before, run, after = order[:first], order[first : first + count], order[first + count :]
        is_cut = random.random() < 0.5 and len(before + after) > _FEWEST_SECTIONS
        order = before + run * (0 if is_cut else 2) + after
    other = _replayed(piece, known, order)
    return other if len(other[0]) > len(piece) / 4 else (piece, known)


def _with_other_repeats(
    piece: Piece, known: Annotation, random: Generator
) -> tuple[Piece, Annotation]:
    """Either half of a sonata may be played once or twice, and an early one has no coda."""
    names = [own[0] if len(own) == 1 else "" for own in known.names]
    if not {"exposition", "recapitulation"} <= set(names):
        return piece, known
    first, end = names.index("exposition"), names.index("recapitulation") + 1
    last = end - 1 - names[:end][::-1].index("exposition")
    order = [*range(first), *[first] * (random.random() < 0.7), last]
    order += [*range(last + 1, end)] * (1 + (random.random() < 0.4))
    order += [len(names) - 1] * (names[-1] == "coda" and random.random() < 0.5)
    return _replayed(piece, known, order)


def _replayed(piece: Piece, known: Annotation, order: list[int]) -> tuple[Piece, Annotation]:
    """The named stretches in that order, each from its nearest bar line."""
    lines = np.append(piece.bar_starts, piece.end)
    edges = lines[[0, *nearest_lines(lines, known.name_starts), -1]]
    edges[0] = piece.pickup if order[1] == 0 else edges[0]  # so that a repeat keeps the bars whole
    starts, ends = edges[:-1][order], edges[1:][order]
    placed = starts[0] + np.append(0, np.cumsum(ends - starts))

    def spliced(times: Floats) -> tuple[Ints, Floats]:
        early = times + EPSILON
        stretch, own = np.nonzero((early > starts[:, None]) & (early <= ends[:, None]))
        return own, (times[own] + (placed[:-1] - starts)[stretch]).round(6)

    def moved_lines(times: Floats) -> Floats:
        return np.union1d(spliced(lines[nearest_lines(lines, times)])[1], placed[1:-1])

    notes, onset = spliced(piece.onset)
    replayed = replace(
        piece.only(notes),
        onset=onset,
        bar_starts=np.union1d(lines[0], spliced(lines[:-1])[1]),
        end=placed[-1],
        meters=piece.meters[:1],
        tempos=piece.tempos[:1],
    )
    names = tuple(known.names[stretch] for stretch in order)
    return replayed, known.moved(moved_lines)._replace(name_starts=placed[1:-1], names=names)
