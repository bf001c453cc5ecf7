import numpy as np
import pytest

from symseg.corpora.entry import Entry
from symseg.piece import Key, Meter, Piece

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
