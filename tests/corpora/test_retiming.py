from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.corpora.retiming import on_flat_grid
from symseg.piece import Meter, Piece, ProgramChange, Tempo, Track

ONES = np.ones(6, np.int64)
WALTZ = Piece(
    onset=np.arange(6.0),
    duration=np.ones(6),
    pitch=60 * ONES,
    velocity=80 * ONES,
    track=0 * ONES,
    end=6.0,
    bar_starts=np.array([0.0, 3.0]),
    meters=(Meter(0.0, 3, 4),),
    tempos=(Tempo(0.0, 60.0), Tempo(2.5, 120.0)),
    tracks=(Track(programs=(ProgramChange(0.0, 0), ProgramChange(3.0, 40))),),
)


def test_a_flat_grid_keeps_nothing_of_the_tempo_or_the_meter():
    flat = on_flat_grid(WALTZ)
    assert flat.onset.tolist() == [0, 2, 4, 5.5, 6.5, 7.5]
    assert flat.duration.tolist() == [2, 2, 1.5, 1, 1, 1]
    assert (flat.end, flat.bar_starts.tolist()) == (8.5, [0, 4, 8])
    assert (flat.meters, flat.tempos) == ((Meter(0, 4, 4),), (Tempo(0, 120),))
    assert flat.tracks[0].programs == ((0, 0), (5.5, 40))


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.floats(20, 300), max_size=6))
def test_a_piece_on_a_flat_grid_sounds_the_same(speeds):
    piece = replace(WALTZ, tempos=tuple(Tempo(0.7 * i, speed) for i, speed in enumerate(speeds)))
    flat = on_flat_grid(piece)
    assert np.allclose(flat.seconds_at(flat.onset), piece.seconds_at(piece.onset))
