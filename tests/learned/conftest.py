import numpy as np
import pytest

from symseg.corpora.entry import Entry
from symseg.piece import Key, Meter, Piece, Track

SCALE = np.array([0, 2, 4, 5, 7, 9, 11])
# Two bars of 4/4, less the upbeat to the next phrase, each closing on a long note.
RHYTHMS = ([1, 1, 1, 1, 1, 1, 2], [1, 1.5, 0.5, 1, 1, 1, 2], [1, 1, 0.5, 0.5, 1, 1, 3])


def compose(seed, phrases=4, rhythms=RHYTHMS):
    """A made-up song with an upbeat, whose reference marks the start of each rhythm."""
    generator = np.random.default_rng(seed)
    lines = [rhythms[generator.integers(len(rhythms))] for _ in range(phrases)]
    duration = np.concatenate(lines).astype(float)
    onset = np.cumsum(duration) - duration
    degrees = np.abs(np.cumsum(generator.integers(-2, 3, len(onset))) % 20 - 10)
    piece = Piece(
        onset=onset,
        duration=duration,
        pitch=60 + 12 * (degrees // 7) + SCALE[degrees % 7],
        velocity=np.full(len(onset), 80),
        track=np.zeros(len(onset), np.int64),
        end=float(duration.sum()),
        bar_starts=np.append(0.0, np.arange(1, duration.sum(), 4)),
        meters=(Meter(0.0, 4, 4),),
        key=Key(0, False),
    )
    reference = np.cumsum([sum(line) for line in lines], dtype=float)[:-1]
    return Entry(f"song{seed}", piece, reference, "train", "made up")


@pytest.fixture(name="compose", scope="session")
def compose_fixture():
    return compose


def movement(seed, phrases=6, bars=4):
    """Two hands in 4/4. Each phrase runs in eighths over broken chords to a cadence and a rest."""
    generator = np.random.default_rng(seed)
    notes = []
    for phrase in range(phrases):
        roots = [0, *generator.choice([3, 5, 1], bars - 3), 4]
        for bar, root in enumerate(roots):
            start = 4.0 * (bars * phrase + bar)
            run = 14 + root + np.cumsum(np.append(0, generator.choice([-1, 1], 7)))
            notes += [(start + i / 2, 0.5, degree, 0) for i, degree in enumerate(run)]
            notes += [(start + i, 1.0, root + step, 1) for i, step in enumerate([0, 4, 2, 4])]
        close = 4.0 * (bars * phrase + bars - 1)
        notes += [(close, 2.0, degree, degree < 8) for degree in (14, 11, 9, 0)]
    onset, duration, degree, track = np.array(sorted(notes)).T
    degree = degree.astype(np.int64)
    end = 4.0 * bars * phrases
    piece = Piece(
        onset=onset,
        duration=duration,
        pitch=48 + 12 * (degree // 7) + SCALE[degree % 7],
        velocity=np.full(len(onset), 80),
        track=track.astype(np.int64),
        end=end,
        bar_starts=np.arange(0, end, 4),
        meters=(Meter(0.0, 4, 4),),
        tracks=(Track("Piano"), Track("Piano")),
    )
    return Entry(f"movement{seed}", piece, np.arange(4.0 * bars, end, 4 * bars), "train")


@pytest.fixture(name="movement", scope="session")
def movement_fixture():
    return movement
