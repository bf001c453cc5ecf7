import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.entry import Entry
from symseg.piece import Piece, Track

MAJOR = np.array([60, 62, 64, 65, 67, 69, 71, 72, 74, 76])


def tune(seed, notes=60):
    moves = np.random.default_rng(seed).choice([-2, -1, -1, 1, 1, 2, 3], notes)
    return MAJOR[np.cumsum(moves) % len(MAJOR)]


def entry(*lines, drums=(), melody_track=None):
    onset = np.concatenate([np.arange(len(line), dtype=float) for line in lines])
    order = np.argsort(onset, kind="stable")
    piece = Piece(
        onset=onset[order],
        duration=np.ones(len(onset)),
        pitch=np.concatenate(lines).astype(np.int64)[order],
        velocity=np.full(len(onset), 80),
        track=np.repeat(np.arange(len(lines)), list(map(len, lines)))[order],
        end=float(max(map(len, lines))),
        bar_starts=np.empty(0),
        tracks=tuple(Track(is_drum=index in drums) for index in range(len(lines))),
    )
    return Entry("", piece, melody_track=melody_track)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 4), st.integers(-7, 12), st.integers(1, 3))
def test_a_melody_and_its_arrangement_match_in_any_key(song, shift, verses):
    alone = [entry(tune(seed)) for seed in range(5)]
    arranged = [entry(tune(seed + 100), np.tile(tune(seed), verses) + shift) for seed in range(5)]
    for held_out, queries in ((alone, arranged), (arranged, alone)):
        tunes = HeldOutTunes((str(seed), piece) for seed, piece in enumerate(held_out))
        assert tunes.match(queries[song]) == str(song)
        assert tunes.match(entry(tune(50 + song))) is None


def test_a_variant_with_a_changed_note_and_more_syllables_matches():
    variant = tune(1)
    variant[30] += 1
    variant = np.repeat(variant, 1 + (np.arange(len(variant)) % 4 == 0))
    assert HeldOutTunes([("a", entry(tune(1)))]).match(entry(variant)) == "a"


def test_an_identical_tune_matches_however_plain():
    plain = np.array([67, 67, 69, 67, 64])
    tunes = HeldOutTunes([("a", entry(plain))])
    assert tunes.match(entry(plain + 3)) == "a"
    assert tunes.match(entry(plain[::-1])) is None


SCALES = np.concatenate([np.r_[MAJOR[:top], MAJOR[top:0:-1]] for top in (7, 8, 9)] * 2)
ARPEGGIOS = np.concatenate([root + np.array([0, 4, 7, 12, 7, 4]) for root in (60, 65, 55, 62) * 2])


@pytest.mark.parametrize(
    ("shared", "drums"), [(SCALES, ()), (ARPEGGIOS, ()), (tune(9) - 30, ()), (tune(9), (1,))]
)
def test_scales_arpeggios_a_bass_line_or_drums_make_no_duplicate(shared, drums):
    tunes = HeldOutTunes([("a", entry(tune(1), shared, drums=drums))])
    assert tunes.match(entry(tune(2), shared, drums=drums)) is None


def test_only_the_melody_counts_where_it_is_known():
    tunes = HeldOutTunes([("a", entry(tune(1), tune(2), melody_track=1))])
    assert tunes.match(entry(tune(2))) == "a"
    assert tunes.match(entry(tune(1))) is None


def test_pieces_without_a_tune_match_nothing():
    silent, drummed = entry(np.empty(0)), entry(tune(1), drums=(0,))
    assert HeldOutTunes([]).match(entry(tune(1))) is None
    tunes = HeldOutTunes([("a", silent), ("b", drummed)])
    assert [tunes.match(silent), tunes.match(drummed)] == [None, None]
