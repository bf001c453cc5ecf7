"""The cues keep the values that stored models were trained on, and match their definitions."""

from dataclasses import replace

import numpy as np
import pytest
from band import band_piece
from hypothesis import given
from hypothesis import strategies as st

from symseg.formats.split_bars import usual_lengths
from symseg.piece import Tempo
from symseg.sections.bars.cues import CUE_COUNT, CUE_GROUPS, cue_columns, describe
from symseg.sections.bars.form import BarMusic, pair_cues
from symseg.sections.bars.grid import bar_grid
from symseg.sections.bars.lead import describe_lead
from symseg.sections.bars.parts import describe_parts
from symseg.sections.bars.repetition import lag_cues, repetition_cues
from symseg.sections.bars.similarity import (
    bar_vectors,
    in_seven_keys,
    repeat_weights,
    runs,
    similarities,
    transposed_runs,
)

# A weighted sum of each group for `uneven_song`. If one changes, stored models no longer fit.
FINGERPRINTS = {
    "novelty": -45.464,
    "repetition": 92.777,
    "tracks": 1.964,
    "drums": 2.789,
    "pitch": 7.186,
    "meter": -3.314,
    "split bars": -0.72,
    "place": -25.866,
    "long repeats": 2.31,
    "lead": -34.74,
    "lead repeats": -14.809,
    "periods": 1.562,
    "repeats": 3.618,
    "sung": -1.307,
    "parts": -8.323,
    "traits": -2.505,
}


def cues_of(piece):
    grid = bar_grid(piece)
    return describe(grid, similarities(bar_vectors(grid)))


def uneven_song():
    """With a long repeat, a split bar, a short bar, a new tempo, gaps and dynamics."""
    song = band_piece(form="ABCABCB")
    note = np.arange(len(song))
    song = replace(
        song,
        velocity=40 + note * 7 % 61,
        duration=song.duration * (1 + note % 3 / 4),
        bar_starts=np.union1d(song.bar_starts[song.bar_starts != 208], [35, 206]),
        tempos=(Tempo(0, 100), Tempo(96, 130)),
    )
    return song.only(note[(note % 17 > 0) & (song.onset // 6 % 16 != song.track)])


def fingerprints(cues):
    groups = {name: cues.values[:, cue_columns(name)] for name in CUE_GROUPS}
    groups |= {
        "repeats": cues.repeats[:4],
        "sung": cues.repeats[4],
        "parts": cues.parts,
        "traits": cues.traits,
    }
    return {name: x.ravel() @ np.sin(np.arange(x.size) ** 2) for name, x in groups.items()}


def test_cues_keep_the_values_that_models_were_trained_on():
    assert fingerprints(cues_of(uneven_song())) == pytest.approx(FINGERPRINTS, abs=5e-3)


@pytest.mark.parametrize("notes", [[0], [1], [0, 1, 2], [0, -1], range(40)])
def test_a_few_notes_have_finite_cues(notes):
    cues = cues_of(band_piece(form="AB").only(np.array(notes)))
    assert cues.values.shape[1] == CUE_COUNT
    assert all(np.isfinite(array).all() for array in cues)


def along_diagonals(likeness, steps):
    """For each two bars, the mean likeness of those so many steps on; 0 outside the piece."""
    count, padded = len(likeness), np.pad(likeness, 8)
    total = sum(padded[8 + step :, 8 + step :][:count, :count] for step in steps)
    return total / len(steps) * (np.abs(np.subtract.outer(range(count), range(count))) > 1)


@given(st.integers(1, 20), st.lists(st.integers(-8, 4), min_size=1, max_size=3))
def test_runs_are_means_along_diagonals(count, starts):
    likeness = np.random.default_rng(count).random((count, count), np.float32)
    wanted = [along_diagonals(likeness, range(start, start + 4)) for start in starts]
    assert np.allclose(runs(likeness, *starts), wanted, atol=1e-6)


@given(st.integers(1, 40))
def test_likeness_across_a_line_compares_the_runs_on_its_two_sides(count):
    view = np.random.default_rng(count).random((count, count), np.float32)
    cues, wanted = repetition_cues([view[None]], view), []
    for bars in (2, 8):
        change = along_diagonals(view**2, range(bars)) - along_diagonals(view**2, range(-bars, 0))
        wanted += [change.max(axis=0), -change.min(axis=0), np.sqrt((change**2).mean(axis=0))]
    assert np.allclose(cues[:6], wanted, atol=1e-5)
    for row, steps in ((6, range(4)), (8, range(-4, 0))):
        earlier = np.triu(along_diagonals(view**2, steps)).max(axis=0)
        assert np.allclose(cues[row], earlier, atol=1e-6)


def test_the_weight_of_a_repeat_is_exponential_in_its_likeness():
    likeness = np.linspace(0, 1, 400, dtype=np.float32).reshape(20, 20)
    odds = np.exp(12 * (likeness - 0.6)) * (likeness > 0)
    wanted = odds / (1 + odds.sum(axis=1, keepdims=True))
    assert np.allclose(repeat_weights(likeness)[0], wanted, rtol=2e-5, atol=0)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5))
def test_sections_are_compared_by_their_openings_and_by_their_mean_bars(lengths):
    edges, random = np.cumsum([0, *lengths]), np.random.default_rng(len(lengths))
    bars, harmony = random.random((2, edges[-1], 24), np.float32) / 5
    cues = pair_cues(BarMusic(bars, bars, in_seven_keys(harmony)), edges[1:-1])
    mean, keys = bars.mean(axis=0), range(12)
    own = np.array([part.mean(axis=0) - mean for part in np.split(bars, edges[1:-1])])
    size = np.sqrt((own**2).sum(axis=1) + 1e-3)
    assert np.allclose(cues.mean_notes, own @ own.T / np.outer(size, size), atol=1e-4)
    for one, other in np.ndindex(cues.notes.shape):
        count = min(lengths[one], lengths[other], 8)
        here, there = (slice(edges[each], edges[each] + count) for each in (one, other))
        alike = (np.vdot(bars[here], bars[there]) / count - mean @ mean) / (1 - mean @ mean)
        halves = harmony[here].reshape(-1, 12)
        by_key = [np.vdot(np.roll(halves, up, 1), harmony[there]) / count for up in keys]
        found = [cue[one, other] for cue in (cues.notes, cues.harmony, cues.in_any_key)]
        assert found == pytest.approx([alike, by_key[0], max(by_key)], abs=1e-5)


@given(st.integers(1, 12))
def test_transposed_runs_take_the_best_of_the_eleven_other_keys(count):
    harmony = np.random.default_rng(count).standard_normal((count, 24), np.float32)
    moved = (np.roll(harmony.reshape(-1, 12), up, 1).reshape(-1, 24) for up in range(1, 12))
    best = np.max([along_diagonals(harmony @ other.T, range(4)) for other in moved], 0, initial=0)
    assert np.allclose(transposed_runs(harmony), best, atol=1e-5)


@given(st.lists(st.sampled_from([1.0, 2.0, 3.0, 4.0]), min_size=1, max_size=12))
def test_the_usual_length_fills_the_most_time_among_nine_bars(lengths):
    mirrored = np.pad(lengths, 4, "reflect").tolist()
    windows = [mirrored[bar : bar + 9] for bar in range(len(lengths))]
    usual = [max(nine, key=lambda length: length * nine.count(length)) for nine in windows]
    assert usual_lengths(np.array(lengths)).tolist() == usual


@given(st.integers(1, 40))
def test_a_period_is_a_run_of_bars_that_is_played_again_at_once(count):
    likeness = np.random.default_rng(count).random((count, count), np.float32)
    eight_bars_on = np.pad(likeness.diagonal(8), (16, 32))
    for back, row in enumerate(lag_cues(likeness)[-5:-2]):
        wanted = [eight_bars_on[16 + bar - 8 * back :][:8].mean() for bar in range(count)]
        assert row == pytest.approx(wanted, abs=1e-5)


def lead_of(piece):
    pitched = bar_grid(piece).pitched
    return describe_lead(pitched, describe_parts(pitched).traits)


def test_the_lead_is_the_melody_and_a_new_key_keeps_all_but_its_tune():
    song = band_piece(form="ABA")
    lead, higher = lead_of(song), lead_of(replace(song, pitch=song.pitch + 3))
    melody = song.only(np.flatnonzero(song.track == song.track[song.pitch.argmax()]))
    assert np.array_equal(lead.tune, lead_of(melody).tune)
    assert np.allclose(lead.phrasing, higher.phrasing) and np.allclose(lead.shape, higher.shape)
    likeness = lead.tune @ lead.tune.T
    assert likeness.diagonal(16).min() > 0.99 > 0.5 > likeness.diagonal(8).mean()
