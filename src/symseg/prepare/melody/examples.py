"""What the melody finder learns from: pieces whose melody is known, and arrangements of them.

Karaoke files have habits that other music lacks, such as a loud flute for the singer. So each
piece is also met without its sounds or its touch, with fewer tracks, as if for a piano, and
with a melody that moves between tracks.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symseg.piece import DEFAULT_VELOCITY, Floats, Piece, Singles, Track
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.cues import Lines
from symseg.prepare.melody.sung import fit

DOUBLES = 0.9  # the fit of a track's rhythm to the melody's, from which it doubles that
_HANDED_OVER = 0.25  # of the arrangements; in real files it is about one in forty


class KnownMelody(NamedTuple):
    kind: str
    piece: Piece
    track: int
    syllables: Floats | None  # empty if no other track takes a turn, and None if that is unknown


class Choice(NamedTuple):
    """The options of one decision, and how right each is."""

    cues: Singles
    right: Floats


def arrangements(
    example: KnownMelody, count: int, random: np.random.Generator
) -> Iterator[KnownMelody]:
    """The example itself, and so many others."""
    yield example
    for _ in range(count):
        source = handed_over(example, random) if random.random() < _HANDED_OVER else example
        piece = _arranged(source.piece, example.track, random)
        if len(pitched_tracks(piece)) > 1:
            yield source._replace(piece=piece)


def track_choice(lines: Lines, main: int) -> Choice:
    """1 for the melody's own track, and for each other the fit of its rhythm to that one's."""
    onsets = lines.onsets()
    right = np.minimum([fit(line, onsets[main]) for line in onsets], 0.99)
    right[main] = 1
    return Choice(lines.track_cues, right)


def handed_over(example: KnownMelody, random: np.random.Generator) -> KnownMelody:
    """With some lines or sections of its melody in a track of their own."""
    piece = example.piece
    notes = np.flatnonzero(piece.track == example.track)
    onset = piece.onset[notes]
    breath = np.append(True, onset[1:] - (onset + piece.duration[notes])[:-1] > 0.4)
    stretch = (np.maximum.accumulate(onset * breath) // random.choice([8, 16, 32, 48])).astype(int)
    moved = notes[(random.random(stretch.max() + 1) < random.uniform(0.15, 0.45))[stretch]]
    if not 0 < len(moved) < len(notes) / 2:
        return example
    track, pitch, own = piece.track.copy(), piece.pitch.copy(), piece.tracks[example.track]
    track[moved] = len(piece.tracks)
    pitch[moved] += random.choice([0, 0, 0, 12, -12])
    guest = own._replace(program=int(random.choice([own.program, int(random.integers(96))])))
    piece = replace(piece, track=track, pitch=pitch, tracks=(*piece.tracks, guest))
    is_sung = example.syllables is not None and len(example.syllables) > 0
    syllables = example.syllables if is_sung else np.unique(onset)
    return example._replace(piece=piece, syllables=None if example.syllables is None else syllables)


def _arranged(piece: Piece, melody: int, random: np.random.Generator) -> Piece:
    tracks, track = piece.tracks, piece.track
    is_kept = random.random(len(tracks)) < random.choice([0.3, 0.6, 1.0])
    is_kept[[melody, -1]] = True  # the last may be a guest
    is_kept &= ~np.array([part.is_drum for part in tracks])
    pitch = piece.pitch + random.integers(-4, 5)
    onset, duration, velocity = piece.onset, piece.duration, piece.velocity
    if random.random() < 0.25:  # sung in another octave
        height = pitch[track == melody].mean()
        pitch = pitch + (track == melody) * (12 if height < 66 else -12)
    if random.random() < 0.25:  # the accompaniment as one or two staves
        others = np.flatnonzero(is_kept & (np.arange(len(tracks)) != melody))
        hands = np.append(others[:2], [melody, melody])[:2]
        split = random.choice([0, 60]) if len(others) > 1 else 0
        track = np.where(np.isin(track, others), hands[1 * (pitch < split)], track)
    if random.random() < 0.6:
        programs = random.choice([0, 0, 40, 52]) * np.ones(len(tracks), int)
        programs[melody] = random.choice([programs[melody], random.integers(96)])
        tracks = tuple(Track(program=int(program)) for program in programs)
    if random.random() < 0.6:
        velocity = np.full(len(piece), DEFAULT_VELOCITY)
    if random.random() < 0.4:  # as in a score
        onset, duration = np.round(onset * 4) / 4, np.ceil(duration * 4 - 0.2).clip(min=1) / 4
    notes = is_kept[piece.track]
    if random.random() < 0.2:  # a few bars
        start = random.choice(piece.onset[(piece.track == melody) & (piece.duration > 0)])
        notes &= np.abs(piece.onset - start) <= random.choice([2, 6, 16, 32])
    return replace(
        piece,
        onset=onset[notes],
        duration=np.where(piece.duration > 0, duration, 0)[notes],
        pitch=pitch[notes].clip(0, 127),
        velocity=velocity[notes],
        track=track[notes],
        tracks=tracks,
    )
